//go:build lab

package gcp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
)

const providerCode = `
terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}
provider "google" {
  project = "acme-other"
  region  = "us-east1"
}
`

// importsOf are our own import ids, under every type that can hold each object of the fixture.
func importsOf(objects []*cloud.Object) (imports [][2]string) {
	rows, done := map[string]*row{}, map[string]bool{}
	for _, r := range table().rows {
		if rows[r.keyType()] = r; len(r.iam) > 0 {
			rows[r.grantType()] = r
		}
	}
	for _, o := range objects {
		r, words := rows[o.Type], strings.Fields(o.ImportID)
		if o.Type == r.keyType() {
			imports = append(imports, [2]string{o.Type, o.ImportID})
			for _, other := range r.aliases {
				imports = append(imports, [2]string{other.terraform, aliasID(other.terraform, o.ImportID)})
			}
			continue
		}
		for _, family := range r.iam {
			imports = append(imports, [2]string{family.prefix + "_member", o.ImportID},
				[2]string{family.prefix + "_binding", strings.Join(slices.Delete(slices.Clone(words), 2, 3), " ")},
				[2]string{family.prefix + "_policy", words[0]})
		}
	}
	return slices.DeleteFunc(imports, func(i [2]string) bool {
		repeated := done[i[0]+i[1]]
		done[i[0]+i[1]] = true
		return repeated || i[1] == "" || notImported(i[0])
	})
}

// The real provider reads the fixture through its own code, so the state that
// it writes owes nothing to ours. With -update, that state is kept for the unit tests.
func TestTheProviderImportsEveryTypeAndTheAuditIsSilent(t *testing.T) {
	t.Parallel()
	assets := assetsIn(everyType...)
	imports := importsOf(objectsOf(join(assets).Inventory))
	code := providerCode
	for i, each := range imports {
		code += fmt.Sprintf("import {\n  to = %s.n%d\n  id = %q\n  provider = google\n}\n", each[0], i, each[1])
	}
	r := newRoot(t, newGoogle(assets), "")
	r.write("main.tf", code)
	state, log := r.imported()
	resources := resourcesIn(write(t, "imported.tfstate", state))
	if len(resources) != len(imports) {
		t.Fatalf("%d of %d were imported:\n%s", len(resources), len(imports), log)
	}
	if *update {
		must(0, os.WriteFile(importedState, []byte(compactState(state)), 0o600))
	}
	want(t, join(assets, append(resources, resourcesIn(writtenState)...)...))
}

// compactState puts each resource on one line, without what only Terraform reads.
func compactState(state string) string {
	var lines []string
	for _, r := range parse(state).Get("resources").Items {
		instance := r.Get("instances").Index(0).Only(func(name string) bool { return strings.HasSuffix(name, "attributes") })
		lines = append(lines, replaced(r, "instances", value.OfList(instance)).String())
	}
	return `{"version": 4, "serial": 1, "lineage": "imported", "resources": [` + "\n" + strings.Join(lines, ",\n") + "\n]}\n"
}

// aliasID is the import id of the one alias that does not take its row's.
func aliasID(kind, id string) string {
	if parts := strings.Split(id, "/"); kind == "google_cloud_run_service" {
		return parts[3] + "/" + parts[1] + "/" + parts[5]
	}
	return id
}
