//go:build lab

package lab

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"stateaudit/audit"
	"stateaudit/audit/rules/ruletest"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// pathCase is one change to a resource, and the ignore_changes to try it under.
type pathCase struct {
	kind, before, after string
	changed             string // its path, with dots between all steps
	ignores             []string
}

var pathCases = []pathCase{
	{"terraform_data", `input = { a = 1, b = 1 }`, `input = { a = 2, b = 1 }`, "input.a",
		[]string{`all`, `[]`, `[input]`, `["input"]`, `[input.a]`, `[input.b]`, `[input["a"]]`, `[input["b"]]`, `[output]`, `[triggers_replace]`}},
	{"terraform_data", `input = tomap({ a = 1, b = 1 })`, `input = tomap({ a = 2, b = 1 })`, "input.a",
		[]string{`[input.a]`, `[input["a"]]`, `["input[\"a\"]"]`, `[input["b"]]`}},
	{"terraform_data", `input = tomap({ b = 1 })`, `input = tomap({ a = 2, b = 1 })`, "input.a", []string{`[input["a"]]`, `[input["b"]]`}},
	{"terraform_data", `input = { a = 1, b = 1 }`, `input = { b = 1 }`, "input.a", []string{`[input.a]`, `[input["a"]]`}},
	{"terraform_data", `input = { o = { a = 1 } }`, `input = { o = { a = 2 } }`, "input.o.a", []string{`[input.o]`, `[input.o.a]`, `[input["o"].a]`, `[input.o["z"]]`}},
	{"terraform_data", `input = tomap({ o = { a = 1 } })`, `input = tomap({ o = { a = 2 } })`, "input.o.a", []string{`[input["o"].a]`, `[input.o.a]`, `[input["o"]]`}},
	{"terraform_data", `input = [{ a = 1 }, { a = 5 }]`, `input = [{ a = 1 }, { a = 6 }]`, "input.1.a",
		[]string{`[input[1]]`, `[input.1.a]`, `[input[0].a]`, `[input[2]]`, `[input["a"]]`}},
	{"terraform_data", `input = [1, 2]`, `input = [1]`, "input.1", []string{`[input[1]]`, `[input]`}},

	{"aws_launch_template", `tags = { a = 1, b = 1 }`, `tags = { a = 2, b = 1 }`, "tags.a",
		[]string{`[tags]`, `[tags["a"]]`, `[tags["b"]]`, `[tags.a]`, `[description]`}},
	{"aws_launch_template", `tags = { b = 1 }`, `tags = { "x/y" = 2, b = 1 }`, "tags.x/y", []string{`[tags["x/y"]]`}},
	{"aws_launch_template", `placement { group_name = "a" }`, `placement { group_name = "b" }`, "placement.0.group_name", []string{
		`[placement]`, `[placement[0]]`, `[placement[0].group_name]`, `[placement.0.group_name]`, `[placement[0].tenancy]`,
		`[placement[1].group_name]`, `[placement["tenancy"]]`,
	}},
	{"aws_launch_template", `placement { group_name = "a" }`, ``, "placement.0.group_name", []string{`[placement]`, `[placement[0].group_name]`}},
}

func (c pathCase) path() (path value.Path) {
	for step := range strings.SplitSeq(c.changed, ".") {
		if step[0] <= '9' {
			path = append(path, value.Elem(int(step[0]-'0')))
		} else {
			path = append(path, value.Attr(step))
		}
	}
	return path
}

func TestAChangeIsIgnoredExactlyWhenThePlanLeavesItAlone(t *testing.T) {
	var before, after strings.Builder
	cases, labels := map[string]pathCase{}, map[string]string{}
	for i, c := range pathCases {
		for j, ignored := range c.ignores {
			const block = "resource %q %q {\n%s\nlifecycle { ignore_changes = %s }\n}\n"
			name := fmt.Sprintf("c%d_%d", i, j)
			fmt.Fprintf(&before, block, c.kind, name, c.before, ignored)
			fmt.Fprintf(&after, block, c.kind, name, c.after, ignored)
			cases[name], labels[name] = c, fmt.Sprintf("%s to %s under %s", c.before, c.after, ignored)
		}
	}
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			l := New(t)
			root := l.Root("app", AWSProvider, before.String())
			root.Program = program
			root.Apply()
			l.Write("app/main.tf", AWSProvider+after.String())
			root.Run("plan", "-refresh=false", "-out="+savedPlan)
			var plan struct {
				ResourceChanges []struct {
					Name   string
					Change struct{ Before, After value.Value }
				} `json:"resource_changes"`
			}
			l.Must(json.Unmarshal([]byte(root.Run("show", "-json", savedPlan)), &plan, json.MatchCaseInsensitiveNames(true)))

			classes := classesIn(t, root.Dir, cases)
			for _, change := range plan.ResourceChanges {
				path := cases[change.Name].path()
				was, planned := change.Change.Before.At(path), change.Change.After.At(path)
				if value.Equal(was, planned) != (classes[change.Name] == audit.ClassIgnored) {
					t.Errorf("%s is %s, but the plan takes %s to %s", labels[change.Name], classes[change.Name], was, planned)
				}
			}
			if len(plan.ResourceChanges) != len(cases) {
				t.Errorf("the plan has %d of %d cases", len(plan.ResourceChanges), len(cases))
			}
		})
	}
}

// classesIn asks the engine, as the drift and plan rules do, for the class of each case in a root with local state.
func classesIn(t *testing.T, dir string, cases map[string]pathCase) map[string]audit.Class {
	classes := map[string]audit.Class{}
	job := ruletest.Job(t, []*audit.Rule{{
		Needs:      audit.NeedResources,
		Attributes: func(*audit.State, *tfstate.Resource) []string { return []string{audit.AllAttributes} },
		Check: func(p *audit.Pass) {
			for r := range p.States[0].Resources.All() {
				classes[r.Name] = p.Declaration(p.States[0], r).Class(cases[r.Name].path(), value.Value{}, value.Value{})
			}
		},
	}}, filepath.Join(dir, "terraform.tfstate"))
	job.Settings.Code = []string{dir}
	ruletest.Want(t, ruletest.Run(t, job))
	return classes
}
