package packed

import (
	"encoding/binary"
	"sync"
	"time"
)

// Codec writes the fields that it is handed, or reads them, so that a type lists them only once.
type Codec struct {
	reading, brief bool
	plain, dense   []byte
	unread         string // which the texts that are read share
	typeName       string
}

var codecs = sync.Pool{New: func() any { return new(Codec) }}

func newCodec() *Codec { return codecs.Get().(*Codec) }

func (c *Codec) release() {
	*c = Codec{plain: c.plain[:0], dense: c.dense[:0]}
	codecs.Put(c)
}

// Type takes the text that tells which records are much alike.
func (c *Codec) Type(name *string) {
	c.Text(name)
	c.typeName = *name
}

// Rest reports whether the remaining fields are wanted, as they are unless the item is unpacked in Brief.
func (c *Codec) Rest() bool { return !c.brief }

// Text takes strings.
func (c *Codec) Text(texts ...*string) {
	for _, text := range texts {
		if n := c.count(len(*text)); c.reading {
			*text, c.unread = c.unread[:n], c.unread[n:]
		} else {
			c.plain = append(c.plain, *text...)
		}
	}
}

// Flag takes a bool.
func (c *Codec) Flag(flag *bool) {
	var n int
	if *flag {
		n = 1
	}
	if n = c.count(n); c.reading {
		*flag = n == 1
	}
}

// Time takes an instant, which comes back in UTC.
func (c *Codec) Time(t *time.Time) {
	seconds, nanoseconds := t.Unix()-time.Time{}.Unix(), t.Nanosecond()
	Number(c, &seconds)
	if Number(c, &nanoseconds); c.reading {
		*t = time.Unix(seconds+time.Time{}.Unix(), int64(nanoseconds)).UTC()
	}
}

// Number takes an integer.
func Number[N ~uint8 | ~int | ~int64](c *Codec, n *N) {
	if read := c.number(uint64(*n)); c.reading {
		*n = N(read)
	}
}

// Slice takes the length of a slice, and gives it back for its elements to be handed over.
func Slice[E any](c *Codec, slice *[]E) []E {
	if n := c.count(len(*slice)); c.reading && n > 0 {
		*slice = make([]E, n)
	}
	return *slice
}

func (c *Codec) count(n int) int { return int(c.number(uint64(n))) }

func (c *Codec) number(n uint64) uint64 {
	if !c.reading {
		c.plain = binary.AppendUvarint(c.plain, n)
		return n
	}
	n, size := uint64(c.unread[0]), 1
	if n >= 0x80 {
		n, size = binary.Uvarint(c.plain[len(c.plain)-len(c.unread):])
	}
	c.unread = c.unread[size:]
	return n
}
