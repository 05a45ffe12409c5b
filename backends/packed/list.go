// Package packed holds millions of resources or cloud objects in a fraction of
// their size, and in a form that the garbage collector need not look into.
package packed

import (
	"iter"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
)

// List is a sequence of T at rest. Items go in and come out as copies. The zero value is empty.
type List[T any, P Packable[T]] struct{ chunks []chunk }

// chunk is up to chunkSize records, end to end. A long list grows without being copied.
type chunk struct {
	records []byte
	starts  []uint32
}

const chunkSize = 1024

// ListOf packs items.
func ListOf[T any, P Packable[T]](items ...T) (l List[T, P]) {
	for i := range items {
		l.Add(&items[i])
	}
	return l
}

// Len is the number of items.
func (l List[T, P]) Len() int {
	if len(l.chunks) == 0 {
		return 0
	}
	return (len(l.chunks)-1)*chunkSize + len(l.chunks[len(l.chunks)-1].starts)
}

// Add puts an item at the end.
func (l *List[T, P]) Add(item *T) {
	if l.Len()%chunkSize == 0 {
		l.chunks = append(l.chunks, chunk{})
	}
	c := &l.chunks[len(l.chunks)-1]
	c.starts, c.records = append(c.starts, uint32(len(c.records))), appendRecord[T, P](c.records, item)
	if len(c.starts) == chunkSize {
		l.Trim()
	}
}

// Trim gives back the room to grow.
func (l List[T, P]) Trim() {
	if len(l.chunks) > 0 {
		c := &l.chunks[len(l.chunks)-1]
		c.starts, c.records = slices.Clone(c.starts), slices.Clone(c.records)
	}
}

// Take moves all the items of another list to the end.
func (l *List[T, P]) Take(other *List[T, P]) {
	if l.Len() == 0 {
		l.chunks, other.chunks = other.chunks, nil
	}
	for item := range other.All() {
		l.Add(item)
	}
	other.chunks = nil
}

// At unpacks an item.
func (l List[T, P]) At(i int) *T { return unpack[T, P](l.record(i), false) }

// Brief is At, but for the fields that come after Codec.Rest.
func (l List[T, P]) Brief(i int) *T { return unpack[T, P](l.record(i), true) }

func (l List[T, P]) record(i int) []byte {
	c, at := l.chunks[i/chunkSize], i%chunkSize
	if at+1 == len(c.starts) {
		return c.records[c.starts[at]:]
	}
	return c.records[c.starts[at]:c.starts[at+1]]
}

// All unpacks each item in turn.
func (l List[T, P]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range l.Len() {
			if !yield(l.At(i)) {
				return
			}
		}
	}
}

// Edit keeps what change does to each item. It changes several at once.
func (l List[T, P]) Edit(change func(*T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range l.chunks {
		group.Go(func() error {
			var edited List[T, P]
			for item := range (List[T, P]{l.chunks[i : i+1]}).All() {
				change(item)
				edited.Add(item)
			}
			l.chunks[i] = edited.chunks[0]
			return nil
		})
	}
	_ = group.Wait() // nothing fails
}

// MarshalJSONTo writes an array.
func (l List[T, P]) MarshalJSONTo(enc *jsontext.Encoder) error {
	return json.MarshalEncode(enc, slices.Collect(l.All()))
}

// UnmarshalJSONFrom reads an array.
func (l *List[T, P]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var items []T
	err := json.UnmarshalDecode(dec, &items)
	*l = ListOf[T, P](items...)
	return err
}
