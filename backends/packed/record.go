package packed

import (
	"encoding/binary"
	"hash/maphash"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

// Packable is a pointer to what can be packed.
type Packable[T any] interface {
	*T
	// Fields hands the codec every field, to be written or read.
	Fields(c *Codec)
}

// samples holds the first record of each type, by its hash. The others differ from it in little but their names.
var (
	samples [1 << 11]atomic.Pointer[s2.Dict]
	seed    = maphash.MakeSeed()
)

const maxSample = 8 << 10

// appendRecord writes the number of a sample, then the fields of v, compressed against that sample.
func appendRecord[T any, P Packable[T]](records []byte, v *T) []byte {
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
	return append(binary.BigEndian.AppendUint16(records, uint16(slot)), c.dense...)
}

func unpack[T any, P Packable[T]](record []byte, brief bool) *T {
	c := newCodec()
	defer c.release()
	plain, err := samples[binary.BigEndian.Uint16(record)].Load().Decode(c.plain, record[2:])
	if err != nil {
		panic(err) // only appendRecord makes records
	}
	v := new(T)
	c.plain, c.unread, c.reading, c.brief = plain, string(plain), true, brief
	P(v).Fields(c)
	return v
}
