// Package packed holds millions of resources or cloud objects in a fraction of
// their size, and in a form that the garbage collector need not look into.
package packed

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/s2"
)

// Packable is a pointer to what can be packed.
type Packable[T any] interface {
	*T
	// Fields hands the codec every field, to be written or read.
	Fields(c *Codec)
}

// Record is one T at rest: the number of a sample, then its fields, compressed against that sample.
type Record[T any, P Packable[T]] string

// samples holds the first record of each type, by its hash. The others differ from it in little but their names.
var (
	samples [1 << 11]atomic.Pointer[s2.Dict]
	seed    = maphash.MakeSeed()
)

const maxSample = 8 << 10

// Pack copies all that v points to.
func Pack[T any, P Packable[T]](v *T) Record[T, P] {
	c := newCodec()
	defer c.release()
	P(v).Fields(c)
	type kind struct {
		reflect.Type
		name string
	}
	slot := maphash.Comparable(seed, kind{reflect.TypeFor[T](), c.typeName}) % uint64(len(samples))
	if samples[slot].Load() == nil {
		sample := slices.Concat(c.plain[:min(len(c.plain), maxSample)], make([]byte, s2.MinDictSize))
		samples[slot].CompareAndSwap(nil, s2.MakeDict(sample, nil))
	}
	c.dense = samples[slot].Load().Encode(c.dense, c.plain)
	c.plain = append(binary.BigEndian.AppendUint16(c.plain[:0], uint16(slot)), c.dense...)
	return Record[T, P](c.plain)
}

// Unpack makes a new T.
func (r Record[T, P]) Unpack() *T {
	c := newCodec()
	defer c.release()
	c.dense = append(c.dense[:0], r...)
	plain, err := samples[binary.BigEndian.Uint16(c.dense)].Load().Decode(c.plain, c.dense[2:])
	if err != nil {
		panic(err) // only Pack makes records
	}
	v := new(T)
	c.plain, c.unread, c.reading = plain, string(plain), true
	P(v).Fields(c)
	return v
}

// MarshalJSONTo writes the T.
func (r Record[T, P]) MarshalJSONTo(enc *jsontext.Encoder) error {
	return json.MarshalEncode(enc, r.Unpack())
}

// UnmarshalJSONFrom reads a T.
func (r *Record[T, P]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var v T
	err := json.UnmarshalDecode(dec, &v)
	*r = Pack[T, P](&v)
	return err
}

// List is a slice of records.
type List[T any, P Packable[T]] []Record[T, P]

// ListOf packs items.
func ListOf[T any, P Packable[T]](items ...T) (l List[T, P]) {
	l.Add(items...)
	return l
}

// Add packs items onto the end.
func (l *List[T, P]) Add(items ...T) {
	for i := range items {
		*l = append(*l, Pack[T, P](&items[i]))
	}
}

// All unpacks each item in turn.
func (l List[T, P]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, record := range l {
			if !yield(record.Unpack()) {
				return
			}
		}
	}
}

// Edit keeps what change does to each item.
func (l List[T, P]) Edit(change func(*T)) {
	for i, record := range l {
		item := record.Unpack()
		change(item)
		l[i] = Pack[T, P](item)
	}
}
