package cloud

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

func parse(t testing.TB, text string) value.Value {
	t.Helper()
	v, err := value.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

var (
	here    = Place{"111", "north"}
	catalog = &Catalog{
		Providers: []string{"toy"},
		Place: func(r *tfstate.Resource) Place {
			return Place{r.Attributes.Get("account").Str(), r.Attributes.Get("region").Str()}
		},
		Types: map[string]*Type{
			"toy_box": {Compared: []string{"x"}, Claims: func(a value.Value) []Claim {
				box := Key{Type: "toy_box", Name: Text(a.Get("id"))}
				return []Claim{{Key: box}, {Key: Key{Type: "toy_rule"}, Role: Lists, Parent: box, Attribute: "rules"}}
			}},
			"toy_rule": {Claims: func(a value.Value) []Claim { return []Claim{{Key: Key{Type: "toy_rule", Name: Text(a.Get("id"))}}} }},
			"toy_link": {Claims: func(a value.Value) []Claim { return []Claim{{Key: Key{"toy_link", here, Text(a.Get("id"))}}} }},
			"toy_setting": {Compared: []string{"x"}, Claims: func(a value.Value) []Claim {
				return []Claim{{Key: Key{Type: "toy_box", Name: Text(a.Get("id"))}, Role: Configures}}
			}},
		},
	}
)

// join takes pairs of a type and its attributes, all in one state.
func join(t testing.TB, objects []Object, pairs ...string) *Match {
	holdings := catalog.NewHoldings()
	for i := 0; i < len(pairs); i += 2 {
		holdings.Add(&tfstate.Resource{Address: tfstate.Address{Type: pairs[i], Name: fmt.Sprint(i / 2)}, Attributes: parse(t, pairs[i+1])})
	}
	holdings.Close("s", time.Time{})
	return Join(catalog, &Inventory{Listings: []Listing{{Place: here}}, Objects: packed.ListOf(objects...)}, []*Holdings{holdings}, nil)
}

func nth(m *Match, n int) *Managed { return slices.Collect(m.Resources())[n] }

func TestDifferences(t *testing.T) {
	for _, c := range []struct{ state, live, want string }{
		{`null`, `false`, "[]"},
		{`[]`, `[{"on":false}]`, "[]"},
		{`[1,2]`, `["2","1"]`, "[]"},
		{`[{"a":1,"unread":2},{"a":2,"unread":3}]`, `[{"a":2},{"a":1}]`, "[]"},
		{`true`, `false`, "[x]"},
		{`[0]`, `[]`, "[x]"},
		{`[{"a":1}]`, `[]`, "[x]"},
		{`[{"a":1,"b":1}]`, `[{"a":2,"b":1}]`, "[x[0].a]"},
		{`{"k":"false","same":1}`, `{"new":"0","same":1}`, "[x.k x.new]"},
	} {
		m := join(t, []Object{{Key: Key{"toy_box", here, "a"}, Attributes: parse(t, `{"x":`+c.live+`}`)}}, "toy_box", `{"id":"a","x":`+c.state+`}`)
		var paths []value.Path
		for _, d := range m.Differences(nth(m, 0).Holds[0]) {
			paths = append(paths, d.Path)
		}
		if got := fmt.Sprint(paths); got != c.want {
			t.Errorf("%s against %s: got %s, want %s", c.state, c.live, got, c.want)
		}
	}
}

func TestSettingAnswersForItsAttribute(t *testing.T) {
	m := join(t, []Object{{Key: Key{"toy_box", here, "a"}, Attributes: parse(t, `{"x":3}`)}}, "toy_box", `{"id":"a","x":1}`, "toy_setting", `{"id":"a","x":2}`)
	if owner, setting := m.Differences(nth(m, 0).Holds[0]), m.Differences(nth(m, 1).Holds[0]); len(owner) != 0 || len(setting) != 1 {
		t.Errorf("owner %v, setting %v", owner, setting)
	}
}

func TestPlacing(t *testing.T) {
	found := []Object{{Key: Key{"toy_box", here, "a"}}}
	const unplaced = `{"id":"b","region":"north"}`
	for name, c := range map[string]struct {
		sibling string
		gone    bool
	}{
		"by a sibling's account":         {`{"id":"z","account":"111"}`, true},
		"by where a sibling was found":   {`{"id":"a"}`, true},
		"not by a sibling that was not":  {`{"id":"z"}`, false},
		"not in an account that was not": {`{"id":"a","account":"222"}`, false},
	} {
		if r := nth(join(t, found, "toy_box", unplaced, "toy_box", c.sibling), 0); slices.ContainsFunc(r.Holds, (*Hold).Gone) != c.gone {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestLiveLeavesOutOthersChildren(t *testing.T) {
	box := Key{"toy_box", here, "a"}
	child := func(name string) Object {
		return Object{Key: Key{"toy_rule", here, name}, Parent: box, Element: value.OfString(name)}
	}
	m := join(t, []Object{{Key: box}, child("stray"), child("apart")}, "toy_box", `{"id":"a","account":"111","region":"north"}`, "toy_rule", `{"id":"apart"}`)
	r := m.Find("s", tfstate.Address{Type: "toy_box", Name: "0"})
	live, _ := m.Live(r)
	if state := m.Comparable(r, "rules", parse(t, `["apart","own"]`)); live.String() != `{"rules": ["stray"]}` || state.String() != `["own"]` {
		t.Errorf("live %v, state %v", live, state)
	}
}

func TestIdentity(t *testing.T) {
	identity := func(kind, id, arn string) string {
		return Identity(&tfstate.Resource{Address: tfstate.Address{Type: kind}, ID: id, ARN: arn})
	}
	if identity("aws_lb", "1", "arn:x") != identity("aws_alb", "2", "arn:x") || identity("aws_sns_topic", "", "arn:x") == identity("aws_sns_topic_policy", "", "arn:x") {
		t.Error("an alias must equal its type, and a setting must not")
	}
	if got := identity("aws_iam_role_policy", "app:read", ""); got != "" {
		t.Errorf("a name that any account can use gave %q", got)
	}
}

func BenchmarkJoin(b *testing.B) {
	var objects []Object
	var pairs []string
	for i := range 100_000 {
		objects = append(objects, Object{Key: Key{"toy_box", here, fmt.Sprint(i)}})
		pairs = append(pairs, "toy_box", fmt.Sprintf(`{"id":"%d","account":"111","region":"north"}`, i))
	}
	for b.Loop() {
		join(b, objects, pairs...).Unclaimed(nil)
	}
}

func TestAnIncidentalAccountHasNoStrays(t *testing.T) {
	for account, want := range map[string]int{"111": 1, "222": 0} {
		m := join(t, []Object{{Key: Key{"toy_box", here, "stray"}}}, "toy_box", `{"id":"a","account":"`+account+`"}`)
		m.Inventory.Incidental = []string{"111"}
		if strays := m.Unclaimed(nil); len(strays) != want {
			t.Errorf("with a resource in %s: %v", account, strays)
		}
	}
}

func TestAResourceOfAnAccountThatWasNotScannedMayHoldAnObjectInOneThatWas(t *testing.T) {
	m := join(t, []Object{{Key: Key{"toy_link", here, "held"}}, {Key: Key{"toy_link", here, "stray"}}}, "toy_link", `{"id":"held","account":"222"}`)
	if strays := m.Unclaimed(nil); len(strays) != 1 || strays[0].Name != "stray" {
		t.Errorf("strays: %v", strays)
	}
}

func TestStraysShareOneCopyOfWhatListsThem(t *testing.T) {
	var objects []Object
	for _, name := range []string{"a", "b"} {
		box := Key{"toy_box", here, name}
		objects = append(objects, Object{Key: box}, Object{Key: Key{"toy_rule", here, "1" + name}, Parent: box}, Object{Key: Key{"toy_rule", here, "2" + name}, Parent: box})
	}
	m, parents := join(t, objects, "toy_box", `{"id":"a","account":"111","region":"north"}`, "toy_box", `{"id":"b"}`), map[*Managed]int{}
	for _, stray := range m.Unclaimed(nil) {
		parents[m.Holder(stray.Parent).By]++
		parents[m.ListedBy(stray.Object)[0].By]++
	}
	if counts := slices.Collect(maps.Values(parents)); !slices.Equal(counts, []int{4, 4}) {
		t.Errorf("the uses of each copy: %v", counts)
	}
}

func TestManyResourcesComeInOrder(t *testing.T) {
	var pairs []string
	for range 10*batchSize + 1 {
		pairs = append(pairs, "toy_box", `{"id":"a"}`)
	}
	n := 0
	for r := range join(t, nil, pairs...).Resources() {
		if r.Name != fmt.Sprint(n) {
			t.Fatalf("resource %d is %s", n, r.Name)
		}
		n++
	}
	if n != len(pairs)/2 {
		t.Errorf("%d of %d came", n, len(pairs)/2)
	}
}
