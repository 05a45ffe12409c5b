package audit

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/internal/seeded"
)

func diffStates(t rapid.TB, before, after string) *Diff {
	t.Helper()
	masker, snapshots := mask.New(), [2]Snapshot{}
	for i, text := range []string{before, after} {
		state, err := tfstate.Read(strings.NewReader(text), tfstate.Options{Mask: masker})
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		snapshots[i].State = *state
	}
	return DiffOf(masker, &snapshots[0], &snapshots[1])
}

func changeLines(changes []Change) (lines []string) {
	for _, c := range changes {
		line := strings.TrimSpace(fmt.Sprint(c.Action, " ", c.Address, " ", c.PreviousAddress))
		if c.Tainted != nil {
			line += fmt.Sprint(" tainted=", *c.Tainted)
		}
		if c.Provider != nil {
			line += " provider"
		}
		for _, part := range c.Attributes {
			line += fmt.Sprintf(" %s:%s>%s", part.Path, part.Before, part.After)
		}
		lines = append(lines, line)
	}
	return lines
}

func stateWith(outputs string, resources ...string) string {
	return `{"version":4,"serial":1,"lineage":"l","outputs":{` + outputs + `},"resources":[` + strings.Join(resources, ",") + `]}`
}

func block(name, instance string) string {
	return `{"mode":"managed","type":"aws_x","name":"` + name + `","provider":"provider[\"registry.terraform.io/hashicorp/aws\"]","instances":[{` + instance + `}]}`
}

func TestDiffActions(t *testing.T) {
	diff := diffStates(t, stateWith(
		`"list":{"value":[1,2],"type":["list","number"]},"set":{"value":[1,2],"type":["set","number"]},"gone":{"value":1,"type":"number"}`,
		block("gone", `"attributes":{"id":"1"}`), block("old", `"attributes":{"id":"2"}`), block("swap", `"attributes":{"id":"3"}`),
		block("edit", `"attributes":{"id":"4","tags":null,"command":["a","b"]}`), block("taint", `"attributes":{"id":"5"}`),
		block("west", `"attributes":{"id":"6"}`), block("calm", `"attributes":{"id":"7","tags":null}`),
		block("marked", `"attributes":{"id":"8","note":"old"}`),
	), stateWith(
		`"list":{"value":[2,1],"type":["list","number"]},"set":{"value":[2,1],"type":["set","number"]}`,
		block("new", `"attributes":{"id":"2"}`), block("swap", `"attributes":{"id":"9"}`), block("come", `"attributes":{"id":"10"}`),
		block("edit", `"attributes":{"id":"4","tags":{"a":"b"},"command":["b","a"]}`), block("taint", `"status":"tainted","attributes":{"id":"5"}`),
		strings.Replace(block("west", `"attributes":{"id":"6"}`), `\"]"`, `\"].west"`, 1), block("calm", `"attributes":{"id":"7","tags":{}}`),
		block("marked", `"attributes":{"id":"8","note":"new"},"sensitive_attributes":[[{"type":"get_attr","value":"note"}]]`),
	))
	want := []string{
		`added aws_x.come id:null>"10"`,
		`changed aws_x.edit command:["a", "b"]>["b", "a"] tags.a:null>"b"`,
		`removed aws_x.gone id:"1">null`,
		`changed aws_x.marked note:(sensitive)>(sensitive)`,
		`moved aws_x.new aws_x.old`,
		`replaced aws_x.swap id:"3">"9"`,
		`changed aws_x.taint tainted=true`,
		`changed aws_x.west provider`,
		`removed output.gone value:1>null`,
		`changed output.list value:[1, 2]>[2, 1]`,
	}
	if got := cmp.Diff(want, changeLines(diff.Changes)); got != "" {
		t.Error(got)
	}
	if got := diff.Counts.String(); got != "1 added, 3 changed, 1 replaced, 1 moved, 1 removed, 1 tainted, 2 outputs" {
		t.Error(got)
	}
}

func TestDiffOfAMereReordering(t *testing.T) {
	state := func(list string) string {
		document, _ := json.Marshal(list)
		return stateWith(
			`"keys":{"value":`+list+`,"type":["list","string"],"sensitive":true},"set":{"value":`+list+`,"type":["set","string"],"sensitive":true}`,
			block("a", `"attributes":{"id":"1","args":`+list+`,"values":`+list+`,"zones":`+list+`,"ring":`+string(document)+`,"same":["x","y"]},
				"sensitive_attributes":[[{"type":"get_attr","value":"args"}],[{"type":"get_attr","value":"ring"}],[{"type":"get_attr","value":"same"}]]`))
	}
	diff := diffStates(t, state(`["a","b"]`), state(`["b","a"]`))
	want := []string{`changed aws_x.a args:(sensitive)>(sensitive) values:["a", "b"]>["b", "a"]`, `changed output.keys value:(sensitive)>(sensitive)`}
	if got := cmp.Diff(want, changeLines(diff.Changes)) + cmp.Diff([]string{"aws_x.a.ring", "aws_x.a.zones"}, diff.Reordered); got != "" {
		t.Error(got)
	}
	if diff := diffStates(t, state(`["a","b"]`), state(`[ "a", "b" ]`)); len(diff.Changes)+len(diff.Reordered) > 0 {
		t.Errorf("other spacing gave %q and %q", changeLines(diff.Changes), diff.Reordered)
	}
}

func TestDiffOfObjectsThatShareAnID(t *testing.T) {
	of := func(kind, name, attributes string) string {
		return strings.Replace(block(name, `"attributes":{`+attributes+`}`), "aws_x", kind, 1)
	}
	password := func(name, result string) string {
		return of("random_password", name, `"id":"none","result":"`+result+`"`)
	}
	task := func(revision string) string {
		return of("aws_ecs_task_definition", "t", `"id":"web","arn":"arn:aws:ecs:::task-definition/web:`+revision+`"`)
	}
	table := func(created string) string {
		return of("google_bigquery_table", "t", `"id":"d/t","creation_time":`+created)
	}
	diff := diffStates(t,
		stateWith("", task("1"), table("1"), password("gone", "p1"), password("old", "p2"), password("rotated", "p3")),
		stateWith("", task("2"), table("2"), password("come", "p4"), password("new", "p2"), password("rotated", "p5")))
	if got := diff.Counts.String(); got != "1 added, 3 replaced, 1 moved, 1 removed" {
		t.Errorf("%s: %q", got, changeLines(diff.Changes))
	}
}

func TestDiffAcrossFormats(t *testing.T) {
	legacy := `{"version":3,"serial":1,"lineage":"l","modules":[{"path":["root"],"outputs":{"o":{"type":"string","value":"80"}},"resources":{
		"aws_x.a":{"type":"aws_x","provider":"provider.aws","primary":{"id":"1","attributes":
			{"id":"1","on":"true","size":"2","tags.%":"1","tags.a.b":"c","rule.#":"1","rule.2541437006.port":"443","none.#":"0"}}}}}]}`
	current := stateWith(`"o":{"value":80,"type":"number"}`, block("a", `"attributes":{"id":"1","on":true,"size":3,"tags":{"a.b":"c"},"rule":[{"port":443,"note":""}]}`))
	if got := cmp.Diff([]string{`changed aws_x.a size:"2">3`}, changeLines(diffStates(t, legacy, current).Changes)); got != "" {
		t.Error(got)
	}
}

func TestDiffWithRepeatedNamesIsValidJSON(t *testing.T) {
	diff := diffStates(t, stateWith(""), stateWith("", block("a",
		`"attributes":{"users":[{"a":1,"a":2,"unset":""}]}`)))
	text, err := jsonv2.Marshal(diff)
	if err != nil || !strings.Contains(string(text), `[{"a":1,"a (2)":2}]`) {
		t.Errorf("%v: %s", err, text)
	}
}

// shuffled writes JSON with every object's members, and every array, in a drawn order.
func shuffled(t *rapid.T, v any) string {
	var parts []string
	brackets := "[]"
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, shuffled(t, item))
		}
	case map[string]any:
		brackets = "{}"
		for _, name := range slices.Sorted(maps.Keys(v)) {
			text, _ := json.Marshal(v[name])
			if name != "type" && name != "sensitive_attributes" && name != "outputs" { // their order has meaning
				text = []byte(shuffled(t, v[name]))
			}
			parts = append(parts, fmt.Sprintf("%q:%s", name, text))
		}
	default:
		text, _ := json.Marshal(v)
		return string(text)
	}
	return brackets[:1] + strings.Join(rapid.Permutation(parts).Draw(t, "order"), ",") + brackets[1:]
}

func drawValue(t *rapid.T, depth int, leaf *rapid.Generator[any]) any {
	n := rapid.IntRange(0, 3).Draw(t, "size")
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return leaf.Draw(t, "leaf")
	case kind == 1:
		list := make([]any, n)
		for i := range list {
			list[i] = drawValue(t, depth-1, leaf)
		}
		return list
	case kind == 2:
		text, _ := json.Marshal(map[string]any{"doc": drawValue(t, depth-1, leaf)})
		return string(text)
	default:
		object := map[string]any{}
		for _, name := range []string{"name", "b", "c"}[:n] {
			object[name] = drawValue(t, depth-1, leaf)
		}
		return object
	}
}

func drawResources(t *rapid.T, leaves ...any) (resources []string) {
	for i := range rapid.IntRange(1, 4).Draw(t, "resources") {
		attributes, _ := json.Marshal(map[string]any{"id": rapid.SampledFrom([]string{"", "x", "y"}).Draw(t, "id"), "v": drawValue(t, 3, rapid.SampledFrom(leaves))})
		resources = append(resources, block(fmt.Sprint("r", i), `"attributes":`+string(attributes)))
	}
	return resources
}

func TestAReorderingOfAStateIsNoDiff(t *testing.T) {
	captured, err := os.ReadFile("../backends/tfstate/testdata/aws-20-resources.tfstate")
	if err != nil {
		t.Fatal(err)
	}
	seeded.Check(t, func(t *rapid.T) {
		text := stateWith("", drawResources(t, nil, "", "a", "b", 1, true)...)
		if rapid.IntRange(0, 9).Draw(t, "captured") == 0 {
			text = string(captured)
		}
		var tree any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&tree); err != nil {
			t.Fatal(err)
		}
		for _, other := range []string{text, shuffled(t, tree)} {
			if diff := diffStates(t, text, other); diff.Counts != (Counts{}) || len(diff.Changes)+len(diff.DataSources) > 0 {
				t.Fatalf("got %q", changeLines(diff.Changes))
			}
		}
	})
}

func TestAPlantedSecretIsInNoDiff(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z0-9&<"\\]{0,6}`).Draw(t, "start") + "Pl4nted-Secr3t"
		quoted, _ := json.Marshal(secret)
		leaves := []any{nil, "a", 1, secret, "user:" + secret + "@host"}
		sides := [2][]string{drawResources(t, leaves...), drawResources(t, leaves...)}
		// Only one side knows that it is a secret, and the other may be read first.
		knows := rapid.IntRange(0, 1).Draw(t, "side")
		sides[knows] = append(sides[knows], block("owner", `"attributes":{"id":"o","note":`+string(quoted)+`},"sensitive_attributes":[[{"type":"get_attr","value":"note"}]]`))
		output := `"o":{"value":{` + string(quoted) + `:` + string(quoted) + `},"type":"dynamic"}`
		diff := diffStates(t, stateWith(output, sides[0]...), stateWith("", sides[1]...))
		if text := fmt.Sprint(changeLines(diff.Changes)); strings.Contains(text, "Pl4nted") {
			t.Fatalf("leaked in %s", text)
		}
	})
}
