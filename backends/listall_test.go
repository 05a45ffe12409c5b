package backends

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"stateaudit/internal/seeded"

	gocmp "github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// pagerOver serves entries in the order given, so many to a page.
func pagerOver(entries []Object, size int, requests *atomic.Int64) Pager {
	return func(_ context.Context, q Query) (page Page, _ error) {
		requests.Add(1)
		from, _ := strconv.Atoi(q.Token)
		if q.Token == "" && q.After != "" { // as moto does, whether or not the marker is a key
			from, _ = slices.BinarySearchFunc(entries, Object{Key: q.After}, byKey)
			from++
		}
		for i := from; i < len(entries); i++ {
			rest, under := strings.CutPrefix(entries[i].Key, q.Prefix)
			folder, _, nested := strings.Cut(rest, "/")
			switch {
			case !under || entries[i].Key <= q.After:
			case len(page.Objects)+len(page.Folders) == cmp.Or(q.Size, size):
				page.Next = strconv.Itoa(i)
				return page, nil
			case nested && q.Delimiter != "":
				page.Folders = slices.Compact(append(page.Folders, q.Prefix+folder+"/"))
			default:
				page.Objects = append(page.Objects, entries[i])
			}
		}
		return page, nil
	}
}

func TestListAllGivesEveryVersionOnceAndInOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		counts := rapid.MapOfN(rapid.StringMatching(`[a-d0-3/.é]{1,5}`), rapid.IntRange(1, 4), 0, 300).Draw(t, "versions of each key")
		prefix := rapid.SampledFrom([]string{"", "", "a", "a/"}).Draw(t, "prefix")
		var entries []Object
		want, got := map[string][]int64{}, map[string][]int64{}
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			for version := range int64(counts[key]) {
				if entries = append(entries, Object{Key: key, Size: version}); strings.HasPrefix(key, prefix) {
					want[key] = append(want[key], version)
				}
			}
		}
		pager := pagerOver(entries, rapid.IntRange(1, 20).Draw(t, "page size"), new(atomic.Int64))
		err := ListAll(t.Context(), pager, prefix, func(objects []Object) {
			for _, o := range objects {
				got[o.Key] = append(got[o.Key], o.Size)
			}
		})
		if diff := gocmp.Diff(want, got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func TestListAllSpendsFewRequestsOnBadGuesses(t *testing.T) {
	const keys, size = 20_000, 1000
	for _, layout := range []string{"app-%05[1]d", "app-%[1]d/state", "%08[2]x", "log/%08[2]X.gz"} {
		entries := make([]Object, keys)
		for i := range entries {
			entries[i].Key = fmt.Sprintf(layout, i, uint32(i)*2654435761)
		}
		slices.SortFunc(entries, byKey)
		var requests atomic.Int64
		seen := 0
		err := ListAll(t.Context(), pagerOver(entries, size, &requests), "", func(objects []Object) { seen += len(objects) })
		if err != nil || seen != keys || requests.Load() > 4*keys/size {
			t.Errorf("%s: %d keys in %d requests, and %v", layout, seen, requests.Load(), err)
		}
	}
}

func TestListAllDoesNotCutAListingInNoOrder(t *testing.T) {
	var entries []Object
	for i := range 100 {
		entries = append(entries, Object{Key: fmt.Sprintf("%d/%d", i*7%10, i)})
	}
	var got []Object
	err := ListAll(t.Context(), pagerOver(entries, 10, new(atomic.Int64)), "", func(objects []Object) { got = append(got, objects...) })
	if diff := gocmp.Diff(entries, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
