package gcp

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

func readExports(t *testing.T, request cloud.Request, paths ...string) cloud.Inventory {
	return must((&Provider{Exports: paths}).Read(t.Context(), request))
}

// entries are the assets of YAML files, each as JSON.
func entries(paths ...string) (all []string) {
	for _, path := range paths {
		must(0, decodeYAML(bytes.NewReader(must(os.ReadFile(path))), func(v value.Value) error {
			all = append(all, v.String())
			return nil
		}))
	}
	return all
}

func TestEveryFormOfAnExportGivesOneInventory(t *testing.T) {
	assets := entries(drifted...)
	array, lines := "[\n"+strings.Join(assets, ",\n")+"\n]\n", strings.Join(assets, "\n")+"\n"
	var blockYAML string
	for _, entry := range assets {
		var document map[string]any
		must(0, yaml.Unmarshal([]byte(entry), &document))
		blockYAML += "---\n" + string(must(yaml.Marshal(document)))
	}
	snake := regexp.MustCompile(`"[a-z]+([A-Z][a-z]+)+":`).ReplaceAllStringFunc(lines, func(name string) string {
		return strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(name, "_$0"))
	})
	expected := readExports(t, cloud.Request{}, drifted...)
	for form, content := range map[string]string{
		"JSON": array, "JSON lines": lines, "snake case": snake, "gcloud's YAML": blockYAML,
		"floats":          regexp.MustCompile(`(": \d+)([,}])`).ReplaceAllString(lines, "$1.0$2"),
		"CRLF and a mark": "\uFEFF" + strings.ReplaceAll(blockYAML, "\n", "\r\n"),
		"UTF-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(array)),
		"pages":           `{"assets": [` + assets[0] + `], "nextPageToken": "x"} {"assets": [` + strings.Join(assets[1:], ",") + `]} {"readTime": "x"}`,
	} {
		got := readExports(t, cloud.Request{}, write(t, "export", content))
		got.AsOf = expected.AsOf
		if diff := gocmp.Diff(expected, got, gocmp.Comparer(value.Equal), unpacked); diff != "" {
			t.Errorf("%s:\n%s", form, diff)
		}
	}
	if len(expected.Failures) > 0 || len(expected.Listings) != 1 || expected.Skipped["k8s.io/Node"] != 2 {
		t.Errorf("failures %v, listings %v, skipped %v", expected.Failures, expected.Listings, expected.Skipped)
	}
}

func TestABadExportIsAGapThatNamesItsCauseAndListsNothing(t *testing.T) {
	const topic = `{"name": "//pubsub.googleapis.com/projects/p/topics/t", "assetType": "pubsub.googleapis.com/Topic"`
	const whole = topic + `, "resource": {"data": {}}, "updateTime": "2027-01-01T00:00:00Z"}`
	for path, reason := range map[string]string{
		write(t, "names", "["+topic+"}]"):                                         "made without --content-type=resource or --content-type=iam-policy",
		write(t, "policies", topic+`, "iamPolicy": {}}`):                          "one made with --content-type=resource is needed",
		write(t, "empty", ""):                                                     "holds no asset",
		write(t, "none", "[]\n"):                                                  "holds no asset",
		write(t, "cut", "["+whole+`, {"name": "hunter2`):                          "is cut short, at entry 2",
		write(t, "unclosed", "["+whole):                                           "is cut short",
		write(t, "cut.yaml", "---\n"+whole+"\n---\n"+topic+"}\n"):                 "is cut short, at entry 2",
		write(t, "state", `{"version": 4, "outputs": {"hunter2": {}}}`):           "entry 1 has no name or no assetType",
		write(t, "table", "NAME  TYPE\nhunter2  x\n"):                             "is not a list of assets",
		write(t, "alias", "a: &hunter2 [x]\nb: *hunter2\n"):                       "is not valid JSON or YAML",
		write(t, "deep", "a: "+strings.Repeat("[", 300)+strings.Repeat("]", 300)): "is not valid JSON or YAML",
		t.TempDir():             "is a folder",
		t.TempDir() + "/absent": "cannot be read",
	} {
		got := readExports(t, cloud.Request{}, path)
		if len(got.Failures) != 1 || len(got.Listings) > 0 || got.Objects.Len() > 0 {
			t.Fatalf("%s: %+v", path, got)
		}
		if f := got.Failures[0]; !f.Named || !strings.Contains(f.Reason, reason) || strings.Contains(f.Reason, "hunter2") || !strings.Contains(f.Fix, "gcloud asset list") {
			t.Errorf("%s: %+v", path, f)
		}
	}
}

func TestWhatAnExportLeavesOutIsNeverMissing(t *testing.T) {
	managed := claimed(resourcesIn("testdata/estate/states/cluster.tfstate", "testdata/estate/states/bootstrap.tfstate"))
	only := func(path, kind string) string {
		kept := slices.DeleteFunc(entries(path), func(entry string) bool { return !strings.Contains(entry, kind+`"`) })
		return write(t, "export", strings.Join(kept, "\n"))
	}
	for _, c := range []struct {
		paths          []string
		hidden, reason string
	}{
		{clean[:1], "google_project_iam_member", "none was made with --content-type=iam-policy"},
		{[]string{clean[0], only(clean[1], projectAsset)}, "google_storage_bucket_iam_member", "no IAM policy of some asset types"},
		{[]string{only(clean[0], "/Firewall"), clean[1]}, "google_compute_subnetwork", "--asset-types"},
	} {
		inventory := readExports(t, cloud.Request{States: managed}, c.paths...)
		for _, line := range outcome(cloud.Join(table().catalog, &inventory, managed, nil)) {
			if !strings.HasPrefix(line, "unchecked ") {
				t.Errorf("%s: %s", c.hidden, line)
			}
		}
		if f := inventory.Failures; len(f) != 1 || !slices.Contains(f[0].Types, c.hidden) || !strings.Contains(f[0].Reason, c.reason) {
			t.Errorf("%s: %+v", c.hidden, f)
		}
	}
}

func TestAWholeExportIsNoGapAndOneWithoutPoliciesSaysSo(t *testing.T) {
	request := cloud.Request{States: claimed(resourcesIn("testdata/estate/states/bootstrap.tfstate"))}
	if f := readExports(t, request, clean...).Failures; len(f) > 0 {
		t.Errorf("%#v", f)
	}
	if f := readExports(t, cloud.Request{}, clean[0]).Failures; len(f) != 1 || f[0].Named || !strings.Contains(f[0].Reason, policyContent.flag) {
		t.Errorf("%#v", f)
	}
}

func TestScopesNarrowExports(t *testing.T) {
	for scope, accounts := range map[string]string{
		"projects/acme-shop":         "acme-shop",
		"projects/161803398874":      "acme-platform",
		"folders/271828182845":       "acme-shop folders/271828182845",
		"organizations/314159265358": "acme-platform acme-shop folders/271828182845 organizations/314159265358",
		"projects/absent":            "",
	} {
		got := readExports(t, cloud.Request{Scopes: []string{scope}}, slices.Concat(clean, everyType)...)
		var listed []string
		for _, listing := range got.Listings {
			listed = append(listed, listing.Account)
		}
		outside := slices.ContainsFunc(objectsOf(&got), func(o *cloud.Object) bool { return !slices.Contains(listed, o.Account) })
		if strings.Join(listed, " ") != accounts || outside || (len(got.Failures) > 0) != (accounts == "") {
			t.Errorf("%s: listed %v, failures %v", scope, listed, got.Failures)
		}
	}
}

func TestAnInventoryIsAsOldAsItsOldestExport(t *testing.T) {
	saved := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	old := write(t, "old", string(must(os.ReadFile(clean[1]))))
	must(0, os.Chtimes(old, saved, saved))
	if got := readExports(t, cloud.Request{}, write(t, "new", string(must(os.ReadFile(clean[0])))), old).AsOf; got.After(saved.Add(-usualLag)) {
		t.Errorf("as of %v", got)
	}
}

func TestTheOrderOfAssetsDoesNotMatter(t *testing.T) {
	assets, resources := assetsIn(drifted...), resourcesIn("testdata/estate/states/cluster.tfstate")
	expected := outcome(join(assets, resources...))
	seeded.Check(t, func(t *rapid.T) {
		if diff := gocmp.Diff(expected, outcome(join(rapid.Permutation(assets).Draw(t, "assets"), resources...))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func FuzzExport(f *testing.F) {
	for _, entry := range entries(everyType...) {
		f.Add(entry)
	}
	f.Add("---\nname: //storage.googleapis.com/b\nassetType: storage.googleapis.com/Bucket\nresource:\n  data: {labels: {a: 0x1}}\n")
	f.Fuzz(func(t *testing.T, content string) {
		var assets []asset
		_ = decodeExport(strings.NewReader(content), func(a asset) error {
			assets = append(assets, a)
			return nil
		})
		for _, o := range objectsOf(join(assets).Inventory) {
			if !strings.HasPrefix(o.Name, "//") || o.Type == "" {
				t.Errorf("%+v", o)
			}
		}
	})
}

func BenchmarkAnExportOfAHundredThousandAssets(b *testing.B) {
	estate := entries(clean...)
	var export strings.Builder
	for i := range 100_000 / len(estate) {
		project := strings.NewReplacer("acme-platform", fmt.Sprint("project-", i), "161803398874", fmt.Sprint(1e11+int64(i)), "11235813", fmt.Sprint(1e7+i))
		export.WriteString(project.Replace(strings.Join(estate, "\n") + "\n"))
	}
	provider := &Provider{Exports: []string{write(b, "export", export.String())}}
	b.SetBytes(int64(export.Len()))
	for b.Loop() {
		must(provider.Read(b.Context(), cloud.Request{}))
	}
}
