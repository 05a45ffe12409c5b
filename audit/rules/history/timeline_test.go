package history

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"stateaudit/audit"
	"stateaudit/audit/collect"
	"stateaudit/audit/rules/ruletest"
	"stateaudit/backends"
	"stateaudit/backends/tfstate"
	"stateaudit/internal/fake"
)

func (b *bucket) detailed(resource string) *audit.Report {
	job := ruletest.Job(b.t, Rules, b.root.At(key).String())
	job.History = collect.HistoryOptions{Timeline: true, Resource: resource}
	return ruletest.Run(b.t, job)
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// replayCaptured rebuilds a history that Terraform wrote within three seconds.
func replayCaptured(t *testing.T) *bucket {
	b := newBucket(t, backends.S3)
	var listing struct {
		Versions, DeleteMarkers []struct {
			Key          string
			LastModified time.Time
		}
	}
	if err := json.Unmarshal(read(t, "testdata/list-object-versions.json"), &listing); err != nil {
		t.Fatal(err)
	}
	slices.Reverse(listing.Versions)
	slices.Reverse(listing.DeleteMarkers)
	locks := strings.Fields(string(read(t, "testdata/tflock-history.jsonl")))
	for i, lock := range locks {
		b.Put(key+".tflock", []byte(lock), listing.Versions[i].LastModified)
		b.Delete(key+".tflock", listing.DeleteMarkers[i].LastModified)
	}
	files, _ := filepath.Glob("testdata/*.tfstate")
	for i, file := range files {
		b.ids = append(b.ids, b.Put(key, read(t, file), listing.Versions[len(locks)+i].LastModified))
	}
	return b
}

func TestCapturedHistory(t *testing.T) {
	b := replayCaptured(t)
	report := b.detailed("")
	var got []string
	for _, e := range slices.Backward(report.Timelines[0].Versions) {
		got = append(got, fmt.Sprintf("%d %s: %s", e.Serial, e.Summary, strings.TrimSuffix(e.Writer, " by root@ci-runner-7")))
	}
	want := []string{
		"1 holds 3 resources: apply",
		"2 1 removed: state rm",
		"3 1 tainted: taint",
		"4 1 moved: state mv",
		"2 1 added, 1 moved, 1 untainted: state push",
		"2 3 removed: state push",
		"1 3 added: no lock was held",
		"2 3 removed: apply",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	b.want(report, "high rollback v5 good=v4", "high lineage-changed v6 good=v4", "high rollback v7 good=v4", "info emptied v8 good=v7")
}

func TestTwoRunsInOneSecondAreAmbiguous(t *testing.T) {
	b := newBucket(t, backends.S3)
	b.apply(a(1, vpc))
	at := b.tick(time.Hour)
	for i, who := range []string{"one@a", "two@b"} {
		b.Put(key+".tflock", fmt.Appendf(nil, `{"ID":"%d","Operation":"OperationTypeApply","Who":%q}`, i, who), at)
		b.Delete(key+".tflock", at)
	}
	b.Put(key, a(2, vpc, subnet), at)
	if e := b.detailed("").Timelines[0].Versions[0]; e.Who != "" || e.Writer != "ambiguous: apply by one@a or apply by two@b" {
		t.Errorf("got %+v", e)
	}
}

func TestFollowingAResourceThroughMoves(t *testing.T) {
	b := newBucket(t, backends.GCS)
	b.apply(
		a(1, vpc),
		a(2, vpc, "aws_instance.old i-00000001 size=small"),
		a(3, vpc+" note=x", "aws_instance.old i-00000001 size=small"),
		a(4, vpc+" note=x", "aws_instance.new i-00000001 size=small"),
		a(5, vpc+" note=x", "aws_instance.new i-00000001 size=large"),
		a(6, vpc+" note=x", "aws_instance.new i-00000002 size=large"),
	)
	want := []string{
		`6 replaced aws_instance.new id "i-00000001" "i-00000002"`,
		`5 changed aws_instance.new size "small" "large"`,
		`4 moved aws_instance.new`,
		`2 added aws_instance.old id null "i-00000001" size null "small"`,
	}
	for _, address := range []string{"aws_instance.old", "aws_instance.new"} {
		var got []string
		for _, e := range b.detailed(address).Timelines[0].Versions {
			line := fmt.Sprint(e.Serial, " ", e.Changes[0].Action, " ", e.Changes[0].Address)
			for _, part := range e.Changes[0].Attributes {
				line += fmt.Sprintf(" %s %s %s", part.Path, part.Before, part.After)
			}
			got = append(got, line)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", address, diff)
		}
	}
	if report := b.detailed("aws_instance.ne"); len(report.Gaps) != 1 {
		t.Errorf("an address that was never held gave gaps %+v", report.Gaps)
	}
}

func TestAValueThatIsLaterMarkedIsHiddenThroughout(t *testing.T) {
	b := newBucket(t, backends.S3)
	marked := strings.Replace(string(a(3, server+" note=third")), `{"attributes"`, `{"sensitive_attributes":[[{"type":"get_attr","value":"note"}]],"attributes"`, 1)
	b.put(a(1, server+" note=first"), a(2, server+" note=second"), []byte(marked))
	versions := b.detailed("aws_instance.web").Timelines[0].Versions
	if text := fmt.Sprint(versions); len(versions) != 2 || strings.Contains(text, "first") || strings.Contains(text, "second") {
		t.Errorf("got %s", text)
	}
}

func TestOnlyTheWindowIsDownloaded(t *testing.T) {
	for _, kind := range []backends.Kind{backends.S3, backends.GCS} {
		b := newBucket(t, kind)
		const old, recent = 1200, 40
		b.clock = ruletest.Ago(400 * 24 * time.Hour)
		for serial := 1; serial <= old+recent; serial++ {
			if serial == old+1 {
				b.clock = ruletest.Ago(5 * 24 * time.Hour)
			}
			b.apply(a(serial, fmt.Sprint(vpc, " n=", serial)))
		}
		report := b.audit()
		b.want(report)
		want := map[string]int{}
		for _, id := range b.ids[old-1:] {
			want[id] = 1
		}
		if got := b.downloads(key); !maps.Equal(got, want) {
			t.Errorf("%s: want the window and one more version, each once: %s", kind, cmp.Diff(want, got))
		}
		if locks := b.downloads(b.root.At(key).Lock().Key); len(locks) > 0 {
			t.Errorf("%s: read %d lock bodies that nothing needs", kind, len(locks))
		}
		if timeline := report.Timelines[0]; !timeline.Cut || len(timeline.Versions) != compactVersions || timeline.Omitted != recent+1-compactVersions {
			t.Errorf("%s: cut %v, %d listed, %d omitted", kind, timeline.Cut, len(timeline.Versions), timeline.Omitted)
		}
		contains(t, fmt.Sprint(report.Scope.NotChecked), "cut short")
	}
}

func TestBadVersionsAreNamedAndSkipped(t *testing.T) {
	b := newBucket(t, backends.S3)
	b.put(a(5, vpc, subnet), a(6, vpc)[:40], a(7, vpc))
	b.ids = append(b.ids, b.PutObject(fake.Object{Key: key, Body: a(8, vpc), Time: b.tick(time.Hour), StorageClass: "GLACIER"}))
	b.put(a(4, vpc))
	b.cloud.Hook(func(w http.ResponseWriter, r *fake.Request) bool {
		if r.Version == b.ids[2] {
			r.Fail(w, http.StatusNotFound, "NoSuchVersion")
		}
		return r.Version == b.ids[2]
	})
	report := b.audit()
	b.want(report, "high rollback v5 good=v1")
	contains(t, fmt.Sprint(report.Scope.NotChecked), b.ids[1]+": the state is corrupt", b.ids[2]+": expired", b.ids[3]+": the object is archived")
	contains(t, report.Findings[0].Evidence.Get("caution"), "could not be read")
}

func TestDeniedVersionsAreOneGap(t *testing.T) {
	b := newBucket(t, backends.S3)
	for serial := range 60 {
		b.put(a(serial+1, vpc))
	}
	b.cloud.Deny(func(c fake.Call) bool { return c.Op == "GetObject" && c.Version != "" })
	report := b.audit()
	if len(report.Gaps) != 1 || len(report.Findings) > 0 || len(b.downloads(key)) > 20 {
		t.Fatalf("%d downloads, gaps %+v, findings %+v", len(b.downloads(key)), report.Gaps, report.Findings)
	}
	contains(t, report.Gaps[0].Reason, "and 54 more", "GetObjectVersion")
}

func TestACorruptCurrentVersionIsGivenARestore(t *testing.T) {
	b := newBucket(t, backends.S3)
	b.put(a(1, vpc), a(2, vpc)[:50])
	report := b.audit()
	if len(report.Gaps) != 1 || len(report.Findings) > 0 {
		t.Fatalf("gaps %+v, findings %+v", report.Gaps, report.Findings)
	}
	contains(t, report.Timelines[0].Restore, "copy-object", "versionId="+b.ids[0])
}

func TestAnUnversionedBucketSaysSo(t *testing.T) {
	for _, kind := range []backends.Kind{backends.S3, backends.GCS} {
		b := newBucket(t, kind)
		b.Unversioned = true
		b.apply(a(1, vpc), a(2, vpc, subnet))
		report := b.audit()
		b.want(report)
		contains(t, fmt.Sprint(report.Scope.NotChecked), "there is no history")
	}
}

func TestALoneVersionInAVersionedBucketNeedsNoNote(t *testing.T) {
	for _, kind := range []backends.Kind{backends.S3, backends.GCS} {
		b := newBucket(t, kind)
		b.put(a(1, vpc), a(2, vpc))
		b.Put("lone.tfstate", stateOf("z", 7), b.clock)
		if notes := fmt.Sprint(b.audit().Scope.NotChecked); strings.Contains(notes, "no history") {
			t.Errorf("%s: %s", kind, notes)
		}
	}
}

func TestEncryptedVersionsAreJudgedByTheirHeaders(t *testing.T) {
	sealed := func(serial int) []byte {
		return fmt.Appendf(nil, `{"serial":%d,"lineage":"a","meta":{},"encrypted_data":"AAAA","encryption_version":"v0"}`, serial)
	}
	b := newBucket(t, backends.S3)
	b.put(sealed(5), sealed(5), sealed(7), sealed(6))
	report := b.audit()
	report.Gaps = nil // that of the current version
	b.want(report, "high rollback v4 good=v3")
}

func TestFactsForOtherRules(t *testing.T) {
	b := newBucket(t, backends.S3)
	secret := func(body []byte) []byte {
		return []byte(strings.Replace(string(body), `"outputs":{}`, `"outputs":{"pw":{"value":"planted-secret-1","type":"string","sensitive":true}}`, 1))
	}
	b.apply(
		secret(a(1, "aws_instance.old i-00000000 size=nano")),
		secret(a(2, "aws_instance.old i-00000001 size=small", subnet)),
		a(3, "aws_instance.old i-00000001 size=large", subnet),
		a(4, "aws_instance.new i-00000001 size=large note=x"),
	)
	job := ruletest.Job(t, nil, b.root.String())
	job.Needs = audit.NeedHistory | audit.NeedSecrets
	job.Attributes = func(*audit.State, *tfstate.Resource) []string { return []string{"size"} }
	facts, err := collect.Collect(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	state := facts.States[0]
	got := []string{state.Resources.At(0).Attributes.String()}
	for _, edit := range state.History.Edits[state.Resources.At(0).Address] {
		got = append(got, fmt.Sprint(b.name(edit.Version.ID()), " ", edit.Before, edit.After, edit.Version.Writer))
	}
	for version, d := range state.History.Departures() {
		got = append(got, b.name(version.ID())+" dropped "+d.ID)
	}
	for _, past := range state.History.Secrets {
		got = append(got, fmt.Sprint(past.Address, " in ", len(past.Versions), " until ", b.name(past.Versions[0].ID())))
	}
	want := []string{
		`{"size": "large"}`, `v3 {"size": "small"} {"size": "large"} apply by ci@runner`,
		"v4 dropped subnet-00000001", "v2 dropped i-00000000", "output.pw in 2 until v2",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
