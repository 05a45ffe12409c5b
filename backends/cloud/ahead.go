package cloud

import (
	"iter"
	"runtime"
)

const batchSize = 256

// ahead yields the result of work for each of the states' resources, in order. It works on all
// cores, a few batches before they are wanted. wanted, unless it is nil, picks the states.
func ahead[T any](states []*Holdings, wanted func(*Holdings) bool, work func(Ref) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		var queue []chan []T
		// drain leaves that many batches under way.
		drain := func(leave int) bool {
			for ; len(queue) > leave; queue = queue[1:] {
				for _, result := range <-queue[0] {
					if !yield(result) {
						return false
					}
				}
			}
			return true
		}
		for i, state := range states {
			if wanted != nil && !wanted(state) {
				continue
			}
			for from, all := 0, state.resources.Len(); from < all; from += batchSize {
				done := make(chan []T, 1)
				go func() {
					results := make([]T, min(batchSize, all-from))
					for j := range results {
						results[j] = work(Ref{int32(i), int32(from + j)})
					}
					done <- results
				}()
				if queue = append(queue, done); !drain(2 * runtime.GOMAXPROCS(0)) {
					return
				}
			}
		}
		drain(0)
	}
}
