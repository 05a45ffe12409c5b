package aws

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

var update = flag.Bool("update", false, "rewrite docs/types-aws.md")

func read(t *testing.T, pattern string) (all string) {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all += string(text)
	}
	return all
}

const pageHead = `# AWS resource types

<!-- Generated: go test ./backends/cloud/aws -run TestTypesPage -update -->

` + "`drift`" + ` knows %d Terraform types, and %d more that hold the same objects under another name.
What each holds is checked for being unmanaged or missing, and in the attributes below for having changed; no other attribute
is compared. Of a nested block, only the members that govern access, size or routing are. Inline rules, routes,
policies and bucket settings are compared as the types that they stand for.

Nothing here has met real AWS. *Lab* means that the real aws provider applied the type to moto, the audit was silent,
and each attribute was seen on both sides. *Fake* means that a state and replies written from the API reference were
silent, and then found to differ in some of the attributes. The other names in a row share its code and have no test of their own.

| Type | Compared | Tested |
| --- | --- | --- |
`

// TestTypesPage also fails on a row that no test holds.
func TestTypesPage(t *testing.T) {
	lab, fakes := read(t, "../../../testdata/lab/aws/*.tf"), read(t, "cases_test.go")
	quoted := func(names string) string {
		return strings.Join(pick(strings.Fields(names), func(name string) string { return "`" + name + "`" }), ", ")
	}
	var lines []string
	for _, l := range table {
		for _, r := range l.rows {
			var tested []string
			if regexp.MustCompile(`resource "(` + strings.ReplaceAll(strings.TrimSpace(r.name+" "+r.aliases), " ", "|") + `)"`).MatchString(lab) {
				tested = append(tested, "lab")
			}
			if strings.Contains(fakes, `resource("`+r.name+".") {
				tested = append(tested, "fake")
			}
			if len(tested) == 0 {
				t.Errorf("no test holds an %s", r.name)
			}
			lines = append(lines, fmt.Sprintf("| %s | %s | %s |\n", quoted(r.name+" "+r.aliases), quoted(r.compared), strings.Join(tested, ", ")))
		}
	}
	slices.Sort(lines)
	page := fmt.Sprintf(pageHead, len(lines), len(Catalog().Types)-len(lines)) + strings.Join(lines, "")
	const path = "../../../docs/types-aws.md"
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(strings.ReplaceAll(read(t, path), "\r\n", "\n"), page); diff != "" {
		t.Errorf("%s is out of date; run this test with -update:\n%s", path, diff)
	}
}

// A state can hold anything at all under a type's name.
func TestRowsTakeAnyAttributes(t *testing.T) {
	odd := []value.Value{{}, value.OfString("a/b:c"), value.OfString(""), value.OfInt(1), value.OfString("secret").Mask(), value.OfList(value.OfString("x"), value.Value{}), convert(block(attrs{"k": "v"}))}
	names := regexp.MustCompile(`\b[a-z][a-z0-9_]+\b`).FindAllString(read(t, "../../../testdata/lab/aws/*.tf")+" id arn fqdn resource_id instances tags_all", -1)
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, v := range odd {
		state := value.Value{Kind: value.Object, Items: pick(names, v.Named)}
		for _, row := range Catalog().Types {
			for _, claim := range row.Claims(state) {
				if Catalog().Types[claim.Type] == nil || claim.Parent.Type != "" && Catalog().Types[claim.Parent.Type] == nil {
					t.Errorf("%s claims an unknown type: %+v", row.Name, claim)
				}
			}
			for _, member := range row.View(state, state).Items {
				row.Canonical(member.Name, member)
			}
		}
	}
}

func TestPolicySpellings(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		actions := rapid.SliceOfNDistinct(rapid.StringMatching(`s3:[a-z]{1,4}`), 1, 3, rapid.ID).Draw(t, "actions")
		spell := func(actions []string) value.Value {
			var action any = rapid.Permutation(actions).Draw(t, "order")
			if len(actions) == 1 && rapid.Bool().Draw(t, "bare") {
				action = strings.ToUpper(actions[0])
			}
			principal := rapid.SampledFrom([]any{"123456789012", []string{"arn:aws:iam::123456789012:root"}}).Draw(t, "principal")
			var statement any = attrs{"Effect": "Allow", "Action": action, "Principal": attrs{"AWS": principal}, "Sid": ""}
			if rapid.Bool().Draw(t, "listed") {
				statement = []any{statement}
			}
			return canonicalPolicy(value.OfString(convert(attrs{"Statement": statement}).String()))
		}
		if a, b := spell(actions), spell(actions); !value.Equal(a, b) {
			t.Errorf("%v differs from %v", a, b)
		}
		if a, b := spell(actions), spell(append(slices.Clone(actions), "s3:*")); value.Equal(a, b) {
			t.Errorf("%v equals %v", a, b)
		}
	})
}

func TestPermissionsAreReads(t *testing.T) {
	read := regexp.MustCompile(`^[a-z0-9]+:(Describe|List|Get|GET$)`)
	for _, action := range Permissions() {
		if !read.MatchString(action) || slices.Contains([]string{"secretsmanager:GetSecretValue", "s3:GetObject"}, action) || strings.HasPrefix(action, "ssm:Get") {
			t.Errorf("an inventory must not need %s", action)
		}
	}
}

func TestEveryCallHasItsPermission(t *testing.T) {
	call := regexp.MustCompile(`\b(?:get|pages|items|send)\([\w.]+, [^,]*\.([A-Z]\w+),`)
	needed := map[string]bool{"ec2:DescribeRegions": true}
	for _, found := range call.FindAllStringSubmatch(read(t, "*.go"), -1) {
		granted := false
		for _, l := range table {
			action := permission(l.service, found[1])
			if slices.Contains(l.permissions(), action) && (l.service != "apigateway" || regexp.MustCompile(`Apis|Stages`).MatchString(found[1])) {
				granted, needed[action] = true, true
			}
		}
		if !granted {
			t.Errorf("no listing has the permission for %s", found[1])
		}
	}
	for _, action := range Permissions() {
		if !needed[action] {
			t.Errorf("no call needs %s", action)
		}
	}
}
