package value

import (
	"errors"
	"strings"
	"testing"

	"stateaudit/internal/seeded"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"
)

func mustParse(t *testing.T, text string) Value {
	t.Helper()
	v, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEqualIgnoresSpellingOnly(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"tags":null,"a":1}`, `{"a":"1","tags":{},"list":[],"text":""}`, true},
		{`[1,[2,3]]`, `[[3,2],1]`, true},
		{`"{\"a\": 1, \"b\": [2]}"`, `" {\"b\":[2],\"a\":1}"`, true},
		{`[1,1,2]`, `[1,2,2]`, false},
		{`{"a":1,"b":2}`, `{"a":2,"b":1}`, false},
		{`false`, `null`, false},
		{`0`, `null`, false},
		{`[{}]`, `[]`, false},
		{`9007199254740993`, `9007199254740992`, false},
	} {
		a, b := mustParse(t, c.a), mustParse(t, c.b)
		if Equal(a, b) != c.want || Equal(a.Mask(), b) != c.want {
			t.Errorf("%s against %s: want %v", c.a, c.b, c.want)
		}
	}
}

func TestASecretShowsNothingOfItself(t *testing.T) {
	v := OfMap(map[string]Value{"key": OfString("hunter2hunter2").Mask(), "n": OfInt(1)})
	encoded, err := json.Marshal(v)
	if v.String() != `{"key": (sensitive), "n": 1}` || string(encoded) != `{"key":"(sensitive)","n":1}` || v.Get("key").Str() != "" {
		t.Errorf("got %s and %s, %v", v, encoded, err)
	}
	if part := v.At(Path{Attr("key"), Elem(3)}); part.Kind != Masked {
		t.Errorf("a part of a secret is %s", part)
	}
}

func TestPathSpelling(t *testing.T) {
	if got := (Path{Attr("a"), Elem(0), Attr("b-c"), Attr("example.com/id")}).String(); got != `a[0].b-c["example.com/id"]` {
		t.Error(got)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	nested := func(n int) []byte { return []byte(strings.Repeat("[", n) + strings.Repeat("]", n)) }
	if _, err := Parse(nested(MaxDepth)); err != nil {
		t.Error(err)
	}
	if _, err := Parse(nested(MaxDepth + 1)); !errors.Is(err, ErrTooDeep) {
		t.Error(err)
	}
}

func anyValue(depth int) *rapid.Generator[Value] {
	scalars := rapid.OneOf(rapid.Just(Value{}), rapid.Map(rapid.Bool(), OfBool), rapid.Map(rapid.Int64(), OfInt), rapid.Map(rapid.String(), OfString))
	if depth == 0 {
		return scalars
	}
	return rapid.OneOf(scalars,
		rapid.Map(rapid.SliceOfN(anyValue(depth-1), 0, 4), func(items []Value) Value { return OfList(items...) }),
		rapid.Map(rapid.MapOfN(rapid.String(), anyValue(depth-1), 0, 4), OfMap))
}

func shuffle(t *rapid.T, v Value) Value {
	v.Items = rapid.Permutation(v.Items).Draw(t, "order")
	for i, item := range v.Items {
		v.Items[i] = shuffle(t, item)
	}
	return v
}

func TestAValueSurvivesJSONAndShuffling(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		v := anyValue(3).Draw(t, "value")
		if back, err := Parse([]byte(v.String())); err != nil || !Identical(v, back) {
			t.Fatalf("%s came back as %s, %v", v, back, err)
		}
		if other := shuffle(t, v.Clone()); !Equal(v, other) || Equal(OfList(v), OfList(other, v)) {
			t.Fatalf("%s against %s", v, other)
		}
	})
}
