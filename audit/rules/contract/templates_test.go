package contract

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestAStacksTemplatesAreNoStages(t *testing.T) {
	const copies = "live/.terragrunt-stack/db live/.terragrunt-stack/vpc"
	unit := func(key, producer string) string {
		text := fmt.Sprintf("remote_state {\nbackend = \"s3\"\nconfig = { bucket = \"b\", key = %q }\n}\n", key)
		if producer != "" {
			text += fmt.Sprintf("dependency \"up\" { config_path = %q }\ninputs = { x = dependency.up.outputs.id }\n", producer)
		}
		return text
	}
	stack := func(source string) string {
		return fmt.Sprintf("unit \"vpc\" {\nsource = \"%s/vpc\"\npath = \"vpc\"\n}\nunit \"db\" {\nsource = \"%[1]s/db\"\npath = \"db\"\n}", source)
	}
	const applied = `{"version":4,"serial":1,"lineage":"l","outputs":{"id":{"value":"x","type":"string"}}}`
	for name, c := range map[string]struct {
		code, states files
		stages       string
		want         []string
	}{
		"copied":             {stages: copies},
		"copied and applied": {states: files{"live/vpc": applied, "live/db": applied}, stages: copies},
		"from elsewhere":     {code: files{"live/terragrunt.stack.hcl": stack("git::https://example.com/units")}, stages: copies + " units/db units/vpc"},
		"also run in place":  {states: files{"live/vpc": applied, "units/vpc": applied}, stages: copies + " units/vpc"},
		"read by a stage":    {code: files{"app/terragrunt.hcl": unit("app", "../units/db")}, stages: "app " + copies + " units/db units/vpc"},
		"run in place, with no producer": {
			states: files{"live/vpc": applied, "units/db": applied}, stages: copies + " units/db units/vpc",
			want: findings("high contract-producer-missing dependency.up"),
		},
		"in a cycle": {
			code: files{"units/vpc/terragrunt.hcl": unit("units/vpc", "../db")}, stages: copies + " units/db units/vpc",
			want: findings("medium contract-cycle units/db, units/vpc"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			code := files{"live/terragrunt.stack.hcl": stack("../units")}
			for dir, prefix := range map[string]string{"units/": "units/", "live/.terragrunt-stack/": "live/"} {
				code[dir+"vpc/terragrunt.hcl"], code[dir+"db/terragrunt.hcl"] = unit(prefix+"vpc", ""), unit(prefix+"db", "../vpc")
				code[dir+"vpc/main.tf"], code[dir+"db/main.tf"] = outputs("id"), outputs("id")
			}
			maps.Copy(code, c.code)
			var stages []string
			for _, stage := range (scenario{code: code, states: c.states, want: c.want}).check(t).Graph.Stages {
				stages = append(stages, stage.Name)
			}
			if got := strings.Join(stages, " "); got != c.stages {
				t.Errorf("got %s", got)
			}
		})
	}
}
