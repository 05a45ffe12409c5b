package packed

import (
	"hash/maphash"
	"iter"
)

// Index files values under keys, of which it keeps only a 64-bit hash. Among a
// million keys, two share one in about one run of 40 million. The zero value is ready for use.
type Index[K comparable, V any] struct {
	last    map[uint64]int32
	entries []entry[V]
}

// The entries of one key form a ring, so the last leads to the first.
type entry[V any] struct {
	value V
	next  int32
}

// Add files a value after any others of its key.
func (x *Index[K, V]) Add(key K, value V) {
	if x.last == nil {
		x.last = map[uint64]int32{}
	}
	hash, at := maphash.Comparable(seed, key), int32(len(x.entries))
	x.entries = append(x.entries, entry[V]{value, at})
	if last, found := x.last[hash]; found {
		x.entries[at].next, x.entries[last].next = x.entries[last].next, at
	}
	x.last[hash] = at
}

// All yields the values of a key, oldest first.
func (x *Index[K, V]) All(key K) iter.Seq[V] {
	return func(yield func(V) bool) {
		last, more := x.last[maphash.Comparable(seed, key)]
		for at := last; more; more = yield(x.entries[at].value) && at != last {
			at = x.entries[at].next
		}
	}
}

// First is the oldest value of a key.
func (x *Index[K, V]) First(key K) (value V, found bool) {
	for value := range x.All(key) {
		return value, true
	}
	return value, false
}

// Any reports whether some value of a key passes a test.
func (x *Index[K, V]) Any(key K, test func(V) bool) bool {
	for value := range x.All(key) {
		if test(value) {
			return true
		}
	}
	return false
}

// Set is an Index of keys alone.
type Set[K comparable] struct{ hashes map[uint64]struct{} }

// Add puts a key in.
func (s *Set[K]) Add(key K) {
	if s.hashes == nil {
		s.hashes = map[uint64]struct{}{}
	}
	s.hashes[maphash.Comparable(seed, key)] = struct{}{}
}

// Has reports whether a key was put in.
func (s *Set[K]) Has(key K) bool {
	_, found := s.hashes[maphash.Comparable(seed, key)]
	return found
}
