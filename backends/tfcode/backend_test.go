package tfcode

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stateaudit/backends"
	"stateaudit/internal/seeded"
)

func backendBlock(kind string, arguments ...string) string {
	return fmt.Sprintf("terraform {\n backend %q {\n%s\n }\n}\n", kind, strings.Join(arguments, "\n"))
}

// places describes each backend: its root, its name, its default state, and a + if it is complete.
func places(code *Code) (all []string) {
	for _, root := range code.Roots {
		for _, b := range root.Backends {
			line := fmt.Sprintf("%s(%s) %s", root.Dir, b.Name, b.Target(backends.DefaultWorkspace))
			if b.Complete {
				line += " +"
			}
			all = append(all, line)
		}
	}
	return all
}

func TestBackends(t *testing.T) {
	whole := backendBlock("s3", `bucket = "b"`, `key = "k"`)
	for name, c := range map[string]struct {
		files    tree
		mappings []Mapping
		want     []string
	}{
		"literal":             {files: tree{"a/main.tf": whole}, want: []string{"a() s3://b/k +"}},
		"gcs":                 {files: tree{"a/main.tf": backendBlock("gcs", `bucket = "b"`, `prefix = "/p/"`)}, want: []string{"a() gs://b/p/default.tfstate +"}},
		"none":                {files: tree{"a/main.tf": ""}, want: []string{"a() a/terraform.tfstate +"}},
		"empty":               {files: tree{"a/main.tf": backendBlock("s3")}, want: []string{"a() s3://*/*"}},
		"placeholder":         {files: tree{"a/main.tf": backendBlock("gcs", `bucket = "UPDATE_ME"`, `prefix = "p"`)}, want: []string{"a() gs://*/p/default.tfstate"}},
		"template":            {files: tree{"a/main.tf": backendBlock("s3", `bucket = "b"`, `key = "$name/x"`)}, want: []string{"a() s3://b/*"}},
		"example":             {files: tree{"a/main.tf": "", "a/backend.tf.example": whole}, want: []string{"a() s3://b/k"}},
		"unsupported":         {files: tree{"a/main.tf": backendBlock("azurerm", `storage_account_name = "s"`, `container_name = "c"`, `key = "k"`)}, want: []string{"a() azurerm://s/c/k +"}},
		"override":            {files: tree{"a/main.tf": whole, "a/a_override.tf": backendBlock("local")}, want: []string{"a() a/terraform.tfstate +"}},
		"tofu hides tf":       {files: tree{"a/x.tofu": whole, "a/x.tf": "not { code"}, want: []string{"a() s3://b/k +"}},
		"tofu variables":      {files: tree{"a/x.tofu": backendBlock("s3", `bucket = "b"`, `key = local.k`) + `locals { k = "k" }`}, want: []string{"a() s3://b/k +"}},
		"json":                {files: tree{"a/x.tf.json": "\ufeff" + `{"//": "c", "terraform": [{"backend": {"s3": {"bucket": "b", "key": "k"}}}]}`}, want: []string{"a() s3://b/k +"}},
		"as Windows saves":    {files: tree{"a b.c/main.tf": "\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n")}, want: []string{"a b.c() s3://b/k +"}},
		"link":                {files: tree{"shared/b.txt": whole, "a/b.tf": "-> ../shared/b.txt", "a/loop": "-> .."}, want: []string{"a() s3://b/k +"}},
		"modules are no root": {files: tree{"a/main.tf": whole + `module "m" { source = "../m" }`, "m/main.tf": ""}, want: []string{"a() s3://b/k +"}},
		"side files": {
			files: tree{"a/main.tf": backendBlock("s3"), "a/prod.main.backend": "bucket = \"p\"\nkey = \"k\"", "a/env/dev.s3.tfbackend": "bucket = \"d\"\nkey = \"k\""},
			want:  []string{"a(dev) s3://d/k +", "a(prod.main) s3://p/k +"},
		},
		"bucket in an ancestor": {
			files: tree{"x/y/a/main.tf": backendBlock("s3", `key = "k"`), "x/config/backend.tfvars": `bucket = "b"`},
			want:  []string{"x/y/a(config) s3://b/k +"},
		},
		"another root's side file": {
			files: tree{"x/a/main.tf": backendBlock("s3"), "x/backend.hcl": "bucket = \"b\"\nkey = \"k\""},
			want:  []string{"x/a() s3://*/*"},
		},
		"last init": {
			files: tree{"a/main.tf": backendBlock("s3", `key = "new"`), "a/.terraform/terraform.tfstate": `{"backend": {"type": "s3", "config": {"bucket": "b", "key": "old", "profile": null}}}`},
			want:  []string{"a(init) s3://b/new +"},
		},
		"mapped": {
			files:    tree{"a/main.tf": backendBlock("s3"), "a/ci.txt": "bucket = \"c\"\nkey = \"k\""},
			mappings: []Mapping{{Root: "a", State: "s3://b/k"}, {Root: "a", BackendConfig: []string{"ci.txt"}}},
			want:     []string{"a(s3://b/k) s3://b/k", "a(ci.txt) s3://c/k +"},
		},
		"terragrunt": {
			files: tree{
				"terragrunt.hcl":          "locals { env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\")).locals.name }\nremote_state {\n backend = \"s3\"\n config = { bucket = \"b-${local.env}\", key = \"${path_relative_to_include()}/s\" }\n}",
				"prod/env.hcl":            `locals { name = "prod" }`,
				"prod/vpc/terragrunt.hcl": "include { path = find_in_parent_folders() }\nterraform { source = \"../../modules//vpc\" }",
				"modules/vpc/main.tf":     backendBlock("s3"),
			},
			want: []string{"prod/vpc() s3://b-prod/prod/vpc/s +"},
		},
		"terragrunt generates": {
			files: tree{
				"root.hcl":           "generate \"b\" {\n path = \"b.tf\"\n contents = <<EOF\n" + backendBlock("s3", `bucket = "${run_cmd("touch", "ran")}"`, `key = "${path_relative_to_include()}"`) + "EOF\n}",
				"vpc/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }`,
			},
			want: []string{"vpc() s3://*/vpc"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			code := c.files.load(t, c.mappings...)
			same(t, places(code), c.want)
			same(t, reasons(code.Problems), nil)
		})
	}
}

func TestClaims(t *testing.T) {
	code := tree{
		"plain/main.tf":   backendBlock("s3", `bucket = "b"`, `key = "app"`),
		"net/main.tf":     backendBlock("s3", `bucket = "b"`, `key = "s"`, `workspace_key_prefix = "stacks/net"`),
		"cluster/main.tf": backendBlock("s3", `bucket = "b"`, `key = "s"`, `workspace_key_prefix = "stacks/net/cluster"`),
		"open/main.tf":    backendBlock("s3", `key = "app"`),
		"gcs/main.tf":     backendBlock("gcs", `bucket = "b"`, `prefix = "p"`),
		"local/main.tf":   "",
	}.load(t)
	for uri, want := range map[string]string{
		"s3://b/app":                                    "plain default false",
		"s3://b/env:/dev/app":                           "plain dev false",
		"s3://other/app":                                "open default true",
		"s3://b/stacks/net/live/s":                      "net live false",
		"s3://b/stacks/net/cluster/live/s":              "cluster live false",
		"s3://b/env:/a/b/app":                           "",
		"gs://b/p/dev.tfstate":                          "gcs dev false",
		"gs://b/p/q/dev.tfstate":                        "",
		"gcs/../local/terraform.tfstate":                "local default false",
		"local/terraform.tfstate.backup":                "",
		"local/terraform.tfstate.d/x/terraform.tfstate": "local x false",
	} {
		at, _ := backends.ParseLocation(uri)
		var got string
		for _, claim := range code.Claims(at) {
			got += fmt.Sprint(claim.Root.Dir, " ", claim.Workspace, " ", claim.Guessed)
		}
		if got != want {
			t.Errorf("%s is claimed by %q, want %q", uri, got, want)
		}
	}
	same(t, fmt.Sprint(rootAt(t, code, "net").Backends[0].Locations()), "[s3://b/s s3://b/stacks/net/]")
	same(t, fmt.Sprint(rootAt(t, code, "gcs").Backends[0].Locations()), "[gs://b/p/]")
}

func TestWrongMappings(t *testing.T) {
	tree{"a/main.tf": "", "docs/x": ""}.write(t)
	for want, m := range map[string]Mapping{
		"names no folder": {Root: "typo"},
		"holds no code":   {Root: "docs"},
		"does not exist":  {Root: "a", VarFiles: []string{"typo.tfvars"}},
		"not a state":     {Root: "a", State: "s3://bucket"},
		"cannot read":     {Root: "a", Reads: map[string]string{"net": "ftp://x/y"}},
	} {
		if _, err := Load(t.Context(), []string{"."}, Options{Mappings: []Mapping{m}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", m, err, want)
		}
	}
}

func TestPatternsAgreeWithRegexp(t *testing.T) {
	patterns := rapid.StringOfN(rapid.RuneFrom([]rune("ab/"+holes)), 0, 6, -1)
	matches := func(pattern, s string) bool {
		return regexp.MustCompile("^" + strings.NewReplacer(hole, ".*", segmentHole, "[^/]*").Replace(pattern) + "$").MatchString(s)
	}
	seeded.Check(t, func(t *rapid.T) {
		p, q, s := patterns.Draw(t, "p"), patterns.Draw(t, "q"), rapid.StringOfN(rapid.RuneFrom([]rune("ab/")), 0, 5, -1).Draw(t, "s")
		if Pattern(p).Overlaps(Pattern(s)) != matches(p, s) {
			t.Fatalf("%s against %s", Pattern(p), s)
		}
		if overlap := Pattern(p).Overlaps(Pattern(q)); overlap != Pattern(q).Overlaps(Pattern(p)) || matches(p, s) && matches(q, s) && !overlap {
			t.Fatalf("%s against %s, which %s may fit", Pattern(p), Pattern(q), s)
		}
	})
}
