package gcp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

var (
	everyType = []string{"testdata/types/resources.yaml", "testdata/types/policies.yaml"}
	clean     = []string{"testdata/estate/clean/resources.yaml", "testdata/estate/clean/policies.yaml"}
	drifted   = []string{"testdata/estate/drifted/resources.yaml", "testdata/estate/drifted/policies.yaml"}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func parse(text string) value.Value { return must(value.Parse([]byte(text))) }

func assetsIn(paths ...string) (all []asset) {
	for _, path := range paths {
		must(0, decodeExport(strings.NewReader(string(must(os.ReadFile(path)))), func(a asset) error {
			all = append(all, a)
			return nil
		}))
	}
	return all
}

// resourcesIn reads states as an audit does, masking included.
func resourcesIn(paths ...string) (all []tfstate.Resource) {
	for _, path := range paths {
		state := must(tfstate.Read(strings.NewReader(string(must(os.ReadFile(path)))), tfstate.Options{Mask: mask.New()}))
		all = append(all, state.Resources...)
	}
	return all
}

func resource(kind, attributes string) tfstate.Resource {
	return tfstate.Resource{
		Address:  tfstate.Address{Type: kind, Name: "this"},
		Provider: `provider["registry.terraform.io/hashicorp/google"]`, Attributes: parse(attributes),
	}
}

func claimed(resources []tfstate.Resource) []*cloud.Holdings {
	holdings := table().catalog.NewHoldings()
	for _, r := range resources {
		if table().catalog.Manages(&r) {
			holdings.Add(&r)
		}
	}
	holdings.Close("state", time.Time{})
	return []*cloud.Holdings{holdings}
}

func holdsOf(m *cloud.Match) (all []*cloud.Hold) {
	for r := range m.Resources() {
		all = append(all, r.Holds...)
	}
	return all
}

func objectsOf(inventory *cloud.Inventory) []*cloud.Object {
	return slices.Collect(inventory.Objects.All())
}

// join matches resources with assets that were listed in full.
func join(assets []asset, resources ...tfstate.Resource) *cloud.Match {
	managed := claimed(resources)
	e, s := newEstate(cloud.Request{States: managed}), newSurvey()
	for _, a := range assets {
		s.add(a)
	}
	e.merge(s, append(table().resourceTypes, table().grantTypes...))
	inventory := e.inventory()
	return cloud.Join(table().catalog, &inventory, managed, nil)
}

// outcome is a line for each way in which a match is not silent.
func outcome(m *cloud.Match) (lines []string) {
	for _, h := range holdsOf(m) {
		switch {
		case h.Gone():
			lines = append(lines, "missing "+h.Name)
		case h.Object == nil:
			lines = append(lines, "unchecked "+h.By.String())
		case h.Object.Unhealthy != "":
			lines = append(lines, "unhealthy "+h.Name)
		}
		for _, d := range m.Differences(h) {
			lines = append(lines, "changed "+h.By.String()+" "+d.Path.String()+": "+d.State.String()+" to "+d.Live.String())
		}
	}
	strays := m.Unclaimed(nil)
	for _, stray := range strays {
		lines = append(lines, "unmanaged "+stray.Subject())
	}
	return lines
}

var unpacked = gocmp.Transformer("unpacked", func(objects cloud.Objects) []*cloud.Object { return slices.Collect(objects.All()) })
