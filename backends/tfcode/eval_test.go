package tfcode

import (
	"fmt"
	"strings"
	"testing"

	"stateaudit/internal/seeded"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"pgregory.net/rapid"
)

// spell writes a value compactly: ? is unknown, ! marks a sensitive value and ~ an assumed one.
func spell(v cty.Value) string {
	var prefix string
	if v.HasMark(Sensitive) {
		prefix += "!"
	}
	if v.HasMark(Assumed) {
		prefix += "~"
	}
	switch v, _ = v.Unmark(); {
	case !v.IsKnown():
		return prefix + "?"
	case v.IsNull():
		return prefix + "null"
	case v.Type() == cty.String:
		return prefix + "'" + v.AsString() + "'"
	case v.Type().IsPrimitiveType():
		spelling, _ := convert.Convert(v, cty.String)
		return prefix + spelling.AsString()
	}
	var parts []string
	for key, element := range v.Elements() {
		if key.Type() == cty.String {
			parts = append(parts, key.AsString()+"="+spell(element))
		} else {
			parts = append(parts, spell(element))
		}
	}
	return prefix + "[" + strings.Join(parts, " ") + "]"
}

func attribute(t *testing.T, claim Claim, address, name string) string {
	t.Helper()
	v, ok := claim.Evaluate().Attribute(address, name)
	if !ok {
		return "no instance"
	}
	return spell(v)
}

func TestExpressions(t *testing.T) {
	cases := [][2]string{
		{`"${var.given}-${local.twice}"`, `'a-aa'`},
		{`var.defaulted + 1`, `~3`},
		{`"x${var.secret}"`, `!'xs'`},
		{`[var.secret, "b"]`, `[!'s' 'b']`},
		{`length(var.secret)`, `!1`},
		{`var.unset`, `?`},
		{`var.unset ? "a" : "b"`, `?`},
		{`var.unset && false`, `false`},
		{`"a${var.unset}" == "b"`, `?`},
		{`upper("a${var.unset}")`, `?`},
		{`format("%.1s", var.unset)`, `?`},
		{`{ a = aws_vpc.x.id, b = 1 }`, `[a=? b=1]`},
		{`merge({ a = 1 }, { a = 2, b = var.unset }, null)`, `[a=2 b=?]`},
		{`merge({ a = 1 }, var.unset).a`, `?`},
		{`lookup({ a = 1 }, "b", 2)`, `2`},
		{`lookup(var.unset, "b", 2)`, `?`},
		{`try(local.object.missing, "fallback")`, `'fallback'`},
		{`try(var.unset.x, "fallback")`, `?`},
		{`[can(local.object.a), can(local.object.z), can(var.unset.x)]`, `[true false ?]`},
		{`[for x in [1, 2, 3] : x * 2 if x != 2]`, `[2 6]`},
		{`[for x in [1, 2] : x if var.unset]`, `?`},
		{`{ for x in ["a", "b", "a"] : x => 1... }`, `[a=[1 1] b=[1]]`},
		{`[{ a = 1 }, { a = 2 }][*].a`, `[1 2]`},
		{`"%{for x in ["a", "b"]}${x},%{endfor}"`, `'a,b,'`},
		{`toset(["b", "a", "b"])`, `['a' 'b']`},
		{`flatten([[1], [[2]], 3])`, `[1 2 3]`},
		{`coalesce("", var.given)`, `'a'`},
		{`var.typed`, `[[name='1' port=80 tags=null]]`},
		{`cidrsubnet("10.0.0.0/16", 8, 3)`, `'10.0.3.0/24'`},
		{`cidrhost("10.0.0.0/24", 300)`, `?`},
		{`yamldecode(file("${path.module}/config.yaml")).sizes[1]`, `2`},
		{`templatefile("greeting.tpl", { name = "x" })`, `'hi x'`},
		{`fileset(".", "**/*.yaml")`, `['config.yaml']`},
		{`replace(join("-", sort(["b", "a"])), "/^a/", "z")`, `'z-b'`},
		{`terraform.workspace`, `'blue'`},
		{`local.loop`, `?`},
		{`timestamp()`, `?`},
		{`1e999999999`, `?`},
	}
	var resources strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&resources, "resource \"x\" \"r%d\" {\n v = %s\n}\n", i, c[0])
	}
	code := tree{
		"resources.tf":     resources.String(),
		"config.yaml":      "sizes: [1, 2]",
		"greeting.tpl":     "hi ${name}",
		"terraform.tfvars": "given = \"overridden\"\nsecret = \"s\"\ntyped = [{ name = 1 }]",
		"a.auto.tfvars":    `given = "a"`,
		"main.tf": `
variable "given" {}
variable "unset" {}
variable "defaulted" { default = 2 }
variable "secret" { sensitive = true }
variable "typed" { type = list(object({ name = string, port = optional(number, 80), tags = optional(map(string)) })) }
locals {
  twice  = "${var.given}${var.given}"
  object = { a = 1 }
  loop   = "${local.loop}x"
}`}.load(t)
	same(t, code.Problems, nil)
	for i, c := range cases {
		if got := attribute(t, Claim{Root: code.Roots[0], Workspace: "blue"}, fmt.Sprint("x.r", i), "v"); got != c[1] {
			t.Errorf("%s is %s, want %s", c[0], got, c[1])
		}
	}
}

func TestInstancesThroughModules(t *testing.T) {
	code := tree{
		"live/prod/config.yaml": "services:\n  api: {size: 2, ports: [80, 443]}\n  web: {size: 1, ports: []}\n",
		"live/prod/main.tf": `
locals { config = yamldecode(file("config.yaml")) }
module "service" {
  source   = "../../modules/service"
  for_each = local.config.services
  size     = each.value.size
  ports    = each.value.ports
}
resource "x" "total" { v = sum([for s in module.service : s.size]) }`,
		"modules/service/main.tf": `
variable "size" {}
variable "ports" {}
variable "zone" { default = "a" }
output "size" { value = var.size }
resource "x" "node" {
  count = var.size
  name  = "${var.zone}-${count.index}"
  rule { port = 22 }
  dynamic "rule" {
    for_each = var.ports
    iterator = p
    content { port = p.value }
  }
}`}.load(t)
	same(t, len(code.Roots), 1)
	for _, c := range [][3]string{
		{`module.service["api"].x.node[1]`, "name", `'a-1'`},
		{`module.service["api"].x.node[0]`, "rule", `[[port=22] [port=80] [port=443]]`},
		{`module.service["web"].x.node[0]`, "rule", `[[port=22]]`},
		{`module.service["web"].x.node[0]`, "absent", `null`},
		{`module.service["web"].x.node[1]`, "name", "no instance"},
		{`module.service["db"].x.node[0]`, "name", "no instance"},
		{`x.total`, "v", `3`},
	} {
		same(t, attribute(t, Claim{Root: code.Roots[0]}, c[0], c[1]), c[2])
	}
}

func TestFileIsConfined(t *testing.T) {
	tree{
		"outside.txt":           "secret",
		"repo/.git/config":      "secret",
		"repo/shared.txt":       "shared",
		"repo/app/link.txt":     "-> ../../outside.txt",
		"repo/app/up":           "-> ../..",
		"repo/app/x.tfstate":    "secret",
		"repo/app/main.tf":      `resource "x" "r" { v = [for f in ["../shared.txt", "../../outside.txt", "link.txt", "up/outside.txt", "../.git/config", "x.tfstate", "/dev/zero"] : file(f)] }`,
		"repo/app/sets.tf":      `resource "x" "s" { v = [fileset("up", "*"), fileset(".", "../../*"), fileexists("../../outside.txt")] }`,
		"repo/app/other.tfvars": "",
	}.write(t)
	claim := Claim{Root: loadDir(t, "repo/app").Roots[0]}
	same(t, attribute(t, claim, "x.r", "v"), `['shared' ? ? ? ? ? ?]`)
	same(t, attribute(t, claim, "x.s", "v"), `[? ? ?]`)
}

func TestHugeExpansionsStop(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "s%d = \"${local.s%d}${local.s%[2]d}\"\nl%[1]d = [local.l%[2]d, local.l%[2]d]\n", i+1, i)
	}
	laughs := "a0: &a0 [x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for expr, limit := range map[string]string{
		`local.s60`:             "a string passes the limit",
		`jsonencode(local.l60)`: "steps",
		`flatten(local.l60)`:    "steps",
		`local.l60`:             "",
		`[for a in range(999) : [for b in range(999) : [for c in range(999) : c]]]`: "steps",
		`setproduct(range(999), range(999), range(999))`:                            "a function's result",
		`format("%999999999s", "a")`:                                                "a function's result",
		`indent(999999999, "a\nb")`:                                                 "a function's result",
		`split("", local.s21)`:                                                      "a function's result",
		`fileset(".", "` + strings.Repeat("{a,b}", 40) + `")`:                       "",
		`yamldecode(file("laughs.yaml"))`:                                           "",
		`templatefile("self.tpl", {})`:                                              "nest deeper",
	} {
		t.Run(expr, func(t *testing.T) {
			code := tree{
				"main.tf":     fmt.Sprintf("locals {\ns0 = \"ab\"\nl0 = 1\n%s}\nresource \"x\" \"r\" { v = %s }", &doubling, expr),
				"laughs.yaml": laughs,
				"self.tpl":    `${templatefile("self.tpl", {})}`,
			}.load(t)
			e := Claim{Root: code.Roots[0]}.Evaluate()
			v, _ := e.Attribute("x.r", "v")
			if problems := fmt.Sprintf("%+v", reasons(e.Problems())); v.IsWhollyKnown() || !strings.Contains(problems, limit) {
				t.Errorf("known: %v; problems: %s", v.IsWhollyKnown(), problems)
			}
		})
	}
}

func reasons(problems []Problem) []string {
	var all []string
	for _, p := range problems {
		all = append(all, fmt.Sprintf("%s gap=%t %s", p.Pos, p.Gap, p.Reason))
	}
	return all
}

// expressions generates well-typed code in which the variables s, n, b and l may appear.
func expressions(kind string, depth int) *rapid.Generator[string] {
	forms := map[string][]string{
		"S": {`"a"`, `""`, `s`, `"x${S}y${N}"`, `(B ? S : S)`, `L[N]`, `{ a = S, b = S }[B ? "a" : "b"]`, `{ (S) = S }.a`},
		"N": {`0`, `1`, `n`, `(N + N)`, `(B ? N : N)`},
		"B": {`true`, `false`, `b`, `(B && B)`, `(B || B)`, `(S == S)`, `(N < N)`, `!B`},
		"L": {`["a", "b"]`, `["c"]`, `l`, `[S, S]`, `[for x in L : "${x}${S}" if B]`, `[{ k = S }][*].k`},
	}[kind]
	return rapid.Custom(func(t *rapid.T) string {
		choices := forms
		if depth == 0 {
			choices = forms[:3]
		}
		var code strings.Builder
		for _, r := range rapid.SampledFrom(choices).Draw(t, "form") {
			if strings.ContainsRune("SNBL", r) {
				code.WriteString(expressions(string(r), depth-1).Draw(t, "part"))
			} else {
				code.WriteRune(r)
			}
		}
		return code.String()
	})
}

// With all variables known the result is HCL's own. With some hidden, what is still claimed is true.
func TestAgreesWithHCL(t *testing.T) {
	variables := map[string]cty.Value{"s": cty.StringVal("a"), "n": cty.NumberIntVal(1), "b": cty.True, "l": cty.TupleVal([]cty.Value{cty.StringVal("p"), cty.StringVal("q")})}
	seeded.Check(t, func(t *rapid.T) {
		code := expressions("S", 4).Draw(t, "code")
		expr, _ := hclsyntax.ParseExpression([]byte(code), "", hcl.InitialPos)
		want, diags := expr.Value(&hcl.EvalContext{Variables: variables})
		if diags.HasErrors() {
			return
		}
		open, hidden := frame{Evaluation: &Evaluation{}}, frame{Evaluation: &Evaluation{}}
		for _, name := range sortedKeys(variables) {
			if open = open.bind(name, fromCty(variables[name])); rapid.Bool().Draw(t, name) {
				hidden = hidden.bind(name, fromCty(variables[name]))
			}
		}
		if got := open.eval(expr).toCty(false); !got.RawEquals(want) {
			t.Fatalf("%s is %#v, want %#v", code, got, want)
		}
		for _, pattern := range hidden.eval(expr).patterns() {
			if pattern.Overlaps(Pattern(want.AsString())) {
				return
			}
		}
		t.Fatalf("%s is %q, which %q rules out", code, want.AsString(), hidden.eval(expr).patterns())
	})
}
