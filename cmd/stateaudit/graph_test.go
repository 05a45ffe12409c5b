package main

import (
	"fmt"
	"strings"
	"testing"

	"stateaudit/audit/rules/ruletest"
)

func TestGraphCommand(t *testing.T) {
	reads := func(producer, output string) string {
		return fmt.Sprintf(`
data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = %q }
}
output "out" { value = data.terraform_remote_state.up.outputs.%s }`, "../"+producer+"/terraform.tfstate", output)
	}
	t.Chdir(ruletest.Files(t, map[string]string{
		"net/main.tf": `output "vpc" { value = 1 }`, "db/main.tf": reads("net", "vpc"), "dns/main.tf": reads("net", "zone"),
		"app & <b>/main.tf": reads("db", "out"), "modules/unused/main.tf": "",
	}))
	for _, c := range []struct {
		args   string
		status int
		text   string
	}{
		{"", 0, "db\n  reads net\n    vpc\n"},
		{"", 0, "1.  net\n  2.  db, dns\n  3.  app & <b>\n\nDestroy order\n  1.  app & <b>\n"},
		{"--downstream ./db/", 0, "2 stages, 1 link\n"},
		{"--downstream bd", 1, `there is no stage "bd"; the nearest is`},
		{"--format mermaid", 0, `s0["app #38; #60;b#62;"]`},
		{"--format mermaid", 0, `s3 -->|"vpc"| s1`},
		{"--format dot", 0, `s3 -> s1 [label="vpc"];`},
		{"--format mermaid", 0, "s3 -->|\"zone (broken: contract-undeclared-output)\"| s2\n  linkStyle 2 stroke:red"},
		{"--format dot", 0, `s3 -> s2 [label="zone (broken: contract-undeclared-output)", color=red`},
		{"--format json", 0, `"apply_order"`},
		{"--format sarif", 1, "use dot, json, mermaid, text"},
	} {
		got := invoke(t.Context(), strings.Fields("graph --code-only "+c.args)...)
		if got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.text) {
			t.Errorf("graph %s gives %d, want %d and %q in:\n%s%s", c.args, got.status, c.status, c.text, got.stdout, got.stderr)
		}
	}
}
