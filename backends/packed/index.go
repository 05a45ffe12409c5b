package packed

import (
	"hash/maphash"
	"iter"
)

// Index files values under keys, in half the room of a map, since it keeps only a 64-bit hash of
// each. Among a million keys, two share one in about one run of 40 million. The zero value is empty.
type Index[K comparable, V any] struct {
	buckets []int32 // the newest entry of each, counted from 1
	entries []entry[V]
}

// The entries of a bucket form a ring, so the newest leads to the oldest.
type entry[V any] struct {
	value V
	next  int32
	hash  uint64
}

// Add files a value after any others of its key.
func (x *Index[K, V]) Add(key K, value V) {
	if len(x.entries) == len(x.buckets) {
		x.buckets = make([]int32, max(2*len(x.buckets), 16))
		for at := range x.entries {
			x.link(int32(at))
		}
	}
	x.entries = append(x.entries, entry[V]{value: value, hash: maphash.Comparable(seed, key)})
	x.link(int32(len(x.entries) - 1))
}

func (x *Index[K, V]) link(at int32) {
	e := &x.entries[at]
	bucket := x.bucket(e.hash)
	if e.next = at; *bucket > 0 {
		newest := &x.entries[*bucket-1]
		e.next, newest.next = newest.next, at
	}
	*bucket = at + 1
}

func (x *Index[K, V]) bucket(hash uint64) *int32 { return &x.buckets[hash&uint64(len(x.buckets)-1)] }

// All yields the values of a key, oldest first.
func (x *Index[K, V]) All(key K) iter.Seq[V] {
	return func(yield func(V) bool) {
		if len(x.entries) == 0 {
			return
		}
		hash := maphash.Comparable(seed, key)
		newest := *x.bucket(hash) - 1
		for at, more := newest, newest >= 0; more; more = at != newest {
			if at = x.entries[at].next; x.entries[at].hash == hash && !yield(x.entries[at].value) {
				return
			}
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

// Has reports whether a key has a value.
func (x *Index[K, V]) Has(key K) bool {
	_, found := x.First(key)
	return found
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
type Set[K comparable] struct{ Index[K, struct{}] }

// Add puts a key in, if it is not.
func (s *Set[K]) Add(key K) {
	if !s.Has(key) {
		s.Index.Add(key, struct{}{})
	}
}
