package packed_test

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

func values(depth int) *rapid.Generator[value.Value] {
	return rapid.Custom(func(t *rapid.T) value.Value {
		v := value.Value{Kind: value.Kind(rapid.IntRange(0, int(value.Unknown)).Draw(t, "kind")), Name: rapid.String().Draw(t, "name")}
		v.Text = strings.Repeat(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")), rapid.SampledFrom([]int{1, 1, 1, 3, 3000}).Draw(t, "times"))
		if depth > 0 {
			v.Items = rapid.SliceOfN(values(depth-1), 0, 3).Draw(t, "items")
		}
		return v
	})
}

// comesBack fills every field by reflection, so it fails for one that Fields leaves out.
func comesBack[T any, P packed.Packable[T]](t *testing.T) {
	times := rapid.Custom(func(t *rapid.T) time.Time {
		return time.Time{}.AddDate(rapid.IntRange(0, 9000).Draw(t, "years"), 0, 0).Add(time.Duration(rapid.Int64Min(0).Draw(t, "more")))
	})
	anyT := rapid.MakeCustom[T](rapid.MakeConfig{Types: map[reflect.Type]*rapid.Generator[any]{
		reflect.TypeFor[value.Value](): values(2).AsAny(), reflect.TypeFor[time.Time](): times.AsAny(),
	}})
	seeded.Check(t, func(t *rapid.T) {
		items := append(rapid.SliceOfN(anyT, 1, 3).Draw(t, "items"), *new(T))
		list := packed.ListOf[T, P](items...)
		for i, item := range items {
			if diff := cmp.Diff(item, *list.At(i), cmpopts.EquateEmpty()); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestAResourceComesBackWhole(t *testing.T) { comesBack[tfstate.Resource](t) }
func TestAnObjectComesBackWhole(t *testing.T)  { comesBack[cloud.Object](t) }

func TestALongListKeepsItsOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var list, more tfstate.Resources
		sizes := rapid.SampledFrom([]int{0, 1, 1023, 1024, 1025, 2048})
		first, all := sizes.Draw(t, "first"), 0
		for ; all < first; all++ {
			list.Add(&tfstate.Resource{ID: strconv.Itoa(all)})
		}
		for range sizes.Draw(t, "more") {
			more.Add(&tfstate.Resource{ID: strconv.Itoa(all)})
			all++
		}
		list.Take(&more)
		list.Edit(func(r *tfstate.Resource) { r.Attributes = value.OfString(r.ID) })
		if list.Len() != all || more.Len() != 0 {
			t.Fatalf("%d of %d are there, and %d were left", list.Len(), all, more.Len())
		}
		for i, r := range slices.Collect(list.All()) {
			if brief := list.Brief(i); r.Attributes.Str() != strconv.Itoa(i) || brief.ID != r.ID || brief.Attributes.Kind != value.Null {
				t.Fatalf("item %d is %v, and in brief %v", i, *r, *brief)
			}
		}
	})
}

func TestAnIndexAgreesWithAMap(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var (
			index packed.Index[byte, int]
			set   packed.Set[byte]
		)
		want := map[byte][]int{}
		for i, key := range rapid.SliceOfN(rapid.ByteMax(40), rapid.IntRange(0, 100).Draw(t, "least"), -1).Draw(t, "keys") {
			index.Add(key, i)
			set.Add(key)
			want[key] = append(want[key], i)
		}
		odd := func(n int) bool { return n%2 == 1 }
		for key := range byte(42) {
			first, found := index.First(key)
			got := slices.Collect(index.All(key))
			if !slices.Equal(got, want[key]) || found != (got != nil) || found && first != got[0] || set.Has(key) != found ||
				index.Any(key, odd) != slices.ContainsFunc(got, odd) {
				t.Fatalf("key %d: %v, first %d, want %v", key, got, first, want[key])
			}
		}
	})
}
