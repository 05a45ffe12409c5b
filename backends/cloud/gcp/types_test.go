package gcp

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

var update = flag.Bool("update", false, "write the captured states and the page of types again")

const (
	importedState = "testdata/types/imported.tfstate" // by the real provider, in the lab
	writtenState  = "testdata/types/written.tfstate"  // from the provider's documentation
)

// notImported are the types of writtenState: Bigtable speaks gRPC, and the others have no import, or none that we print.
func notImported(kind string) bool {
	return strings.HasPrefix(kind, "google_bigtable_") || strings.HasPrefix(kind, "google_compute_instance_from_") ||
		slices.Contains([]string{"google_service_account_key", "google_bigquery_dataset_access", "google_storage_bucket_acl", "google_storage_bucket_access_control"}, kind)
}

func want(t *testing.T, m *cloud.Match, lines ...string) {
	t.Helper()
	if diff := gocmp.Diff(lines, outcome(m), cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// byType is the fixture's resources of each type in the catalog.
func byType(t *testing.T) map[string][]tfstate.Resource {
	all := map[string][]tfstate.Resource{}
	for _, r := range resourcesIn(importedState, writtenState) {
		all[r.Type] = append(all[r.Type], r)
	}
	if diff := gocmp.Diff(slices.Sorted(maps.Keys(table().catalog.Types)), slices.Sorted(maps.Keys(all))); diff != "" {
		t.Fatalf("the catalog and the fixture differ; run the lab test with -update:\n%s", diff)
	}
	return all
}

// against joins one resource with an inventory.
func against(inventory *cloud.Inventory, r tfstate.Resource) *cloud.Match {
	return cloud.Join(table().catalog, inventory, claimed([]tfstate.Resource{r}), nil)
}

func TestTheWholeFixtureIsSilent(t *testing.T) {
	want(t, join(assetsIn(everyType...), resourcesIn(importedState, writtenState)...))
}

func TestEachResourceFindsItsObjectAndMissesItOnceItIsGone(t *testing.T) {
	inventory := join(assetsIn(everyType...)).Inventory
	for kind, resources := range byType(t) {
		for _, r := range resources {
			m := against(inventory, r)
			if len(holdsOf(m)) == 0 {
				t.Errorf("%s holds nothing", kind)
			}
			for _, h := range holdsOf(m) {
				if h.Object == nil || len(m.Differences(h)) > 0 {
					t.Fatalf("%s: %s was not found, or differs: %v", kind, h.Name, m.Differences(h))
				}
			}
			without := *inventory
			without.Objects = cloud.Objects{}
			gone := holdsOf(m)[0].Object.Key
			for o := range inventory.Objects.All() {
				if o.Key != gone {
					without.Objects.Add(o)
				}
			}
			// A bucket's grant names no project, but finds it by its bucket.
			if h := holdsOf(against(&without, r))[0]; !h.Gone() {
				t.Errorf("%s: %s is not missing (%s)", kind, h.Name, h.Unchecked)
			}
		}
	}
}

// eachLeaf visits the scalars and maps of an attribute, by their paths without indexes.
func eachLeaf(path string, v *value.Value, visit func(string, *value.Value)) {
	if v.Kind != value.List || len(v.Items) == 0 || v.Items[0].Kind != value.Object {
		visit(path, v)
		return
	}
	for i := range v.Items {
		for j := range v.Items[i].Items {
			eachLeaf(path+"."+v.Items[i].Items[j].Name, &v.Items[i].Items[j], visit)
		}
	}
}

// comparedLeaves tells for each part that a type compares whether the fixture sets it, and a change to it shows.
func comparedLeaves(inventory *cloud.Inventory, resources []tfstate.Resource) map[string]bool {
	proven := map[string]bool{}
	for _, r := range resources {
		m := against(inventory, r)
		h := holdsOf(m)[0]
		live, _ := m.Live(h.By)
		for _, attribute := range h.By.Row.Compared {
			if attribute == defaultLabels {
				continue
			}
			if live.Member(attribute) == nil {
				proven[attribute] = false
				continue
			}
			eachLeaf(attribute, live.Member(attribute), func(path string, _ *value.Value) { proven[path] = proven[path] || showsChange(inventory, r, path) })
		}
	}
	for path := range proven { // a list of blocks that is empty in one object and not in another
		for other := range proven {
			if strings.HasPrefix(other, path+".") {
				delete(proven, path)
			}
		}
	}
	return proven
}

// showsChange clears a part of a resource, which is a difference only if the cloud sets it.
func showsChange(inventory *cloud.Inventory, r tfstate.Resource, path string) bool {
	r.Attributes = r.Attributes.Clone()
	attribute, _, _ := strings.Cut(path, ".")
	eachLeaf(attribute, r.Attributes.Member(attribute), func(at string, v *value.Value) {
		if at == path {
			*v = value.Value{Name: v.Name}
		}
	})
	if seen := r.Attributes.Member("effective_labels"); seen != nil && strings.HasSuffix(path, "labels") {
		*seen = value.Value{Name: seen.Name}
	}
	changed := against(inventory, r)
	return len(changed.Differences(holdsOf(changed)[0])) > 0
}

// A field that the fixture leaves out would be equal on both sides however we misread it.
func TestEachComparedAttributeIsSetInTheFixtureAndAChangeToItShows(t *testing.T) {
	inventory := join(assetsIn(everyType...)).Inventory
	for kind, resources := range byType(t) {
		for path, proven := range comparedLeaves(inventory, resources) {
			if !proven && !strings.HasPrefix(kind, "google_compute_instance_from_") { // these share the row of a plain instance
				t.Errorf("%s: no change to %s shows", kind, path)
			}
		}
	}
}

// The corpus holds real states of providers 2 to 4, whose ids are of several forms.
func TestRealStatesGiveFullNames(t *testing.T) {
	corpus := os.Getenv("STATEAUDIT_CORPUS")
	if corpus == "" {
		t.Skip("STATEAUDIT_CORPUS is not set")
	}
	checked := 0
	for _, path := range must(filepath.Glob(filepath.Join(corpus, "*", "google*.tfstate"))) {
		for m := range join(nil, resourcesIn(path)...).Resources() {
			link := m.Attributes.Get("self_link").Str()
			name := strings.Replace(link, "https://www.googleapis.com/compute/v1/", "//compute.googleapis.com/", 1)
			if got := m.Row.Claims(m.Attributes)[0].Name; link != "" && got != name || link == "" && !strings.Contains(got, cloud.Hidden) {
				t.Errorf("%s: %s is %q", path, m.Address, got)
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("the corpus has no Google resource")
	}
}
