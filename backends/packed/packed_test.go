package packed_test

import (
	"reflect"
	"slices"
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
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(anyT, 1, 3).Draw(t, "items")
		for i, record := range packed.ListOf[T, P](append(items, *new(T))...) {
			if diff := cmp.Diff(append(items, *new(T))[i], *record.Unpack(), cmpopts.EquateEmpty()); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestAResourceComesBackWhole(t *testing.T) { comesBack[tfstate.Resource](t) }
func TestAnObjectComesBackWhole(t *testing.T)  { comesBack[cloud.Object](t) }

func TestRecordsOfOneTypeKeepLittleButWhatDiffers(t *testing.T) {
	queue := func(name string) tfstate.Resource {
		arn := "arn:aws:sqs:eu-west-1:123456789012:" + name
		return tfstate.Resource{
			Address: tfstate.Address{Type: "aws_sqs_queue", Name: name}, Provider: `provider["registry.terraform.io/hashicorp/aws"]`, ARN: arn,
			Attributes: value.OfMap(map[string]value.Value{"arn": value.OfString(arn), "message_retention_seconds": value.OfInt(345600)}),
		}
	}
	if size := len(packed.ListOf(queue("orders"), queue("invoices"))[1]); size > 80 {
		t.Errorf("the second takes %d bytes", size)
	}
}

func TestAnIndexAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			index packed.Index[byte, int]
			set   packed.Set[byte]
		)
		want := map[byte][]int{}
		for i, key := range rapid.SliceOf(rapid.ByteMax(6)).Draw(t, "keys") {
			index.Add(key, i)
			set.Add(key)
			want[key] = append(want[key], i)
		}
		odd := func(n int) bool { return n%2 == 1 }
		for key := range byte(8) {
			first, found := index.First(key)
			got := slices.Collect(index.All(key))
			if !slices.Equal(got, want[key]) || found != (got != nil) || found && first != got[0] || set.Has(key) != found ||
				index.Any(key, odd) != slices.ContainsFunc(got, odd) {
				t.Fatalf("key %d: %v, first %d, want %v", key, got, first, want[key])
			}
		}
	})
}
