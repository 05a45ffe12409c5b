package drift_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"stateaudit/audit"
	"stateaudit/audit/collect"
	"stateaudit/audit/rules/ruletest"
	"stateaudit/backends/cloud"
	"stateaudit/internal/fake"
)

func origin(o cloud.Object, origin cloud.Origin, parent string) cloud.Object {
	o.Origin, o.Reason = origin, "made "+string(origin)
	if parent != "" {
		o.Parent = box(parent, "").Key
	}
	return o
}

func TestFindings(t *testing.T) {
	plain, sized := resource("toy_box.a", `"id":"a"`), resource("toy_box.a", `"id":"a","size":1,"count":2,"note":null,"tags":{"k":"v"}`)
	inline, apart := resource("toy_box.a", `"id":"a","peers":["office"]`), resource("toy_rule.r", `"box":"a","peer":"office"`)
	code := func(body string) string { return "resource \"toy_box\" \"a\" {\n" + body + "\n}\n" }
	ignoring := func(name string) string { return "\nlifecycle {\nignore_changes = [" + name + "]\n}" }
	a, office, world := box("a", ""), rule("a", "office"), rule("a", "world")
	sick, ended := a, a
	sick.Unhealthy, ended.Ended = "is down", true
	type objects = []cloud.Object
	for _, c := range []struct {
		name, state, code, driftignore string
		cloud                          objects
		want                           string
	}{
		{name: "equal but for spelling", state: sized, cloud: objects{box("a", `"size":"1","note":"","tags":{"k":"v"}`)}},
		{name: "changed twice", state: sized, cloud: objects{box("a", `"size":2,"tags":{}`)}, want: "medium drift-changed toy_box.a"},
		{name: "changed under ignore_changes", state: sized, code: code("size = 1" + ignoring("size")), cloud: objects{box("a", `"size":2`)}},
		{name: "changed beside ignore_changes", state: sized, code: code(ignoring("note")), cloud: objects{box("a", `"size":2`)}, want: "medium drift-changed toy_box.a"},
		{name: "scaled", state: sized, cloud: objects{box("a", `"count":9`)}, want: "low drift-changed toy_box.a"},
		{name: "scaled where the code is silent", state: sized, code: code(""), cloud: objects{box("a", `"count":9`)}},
		{name: "an attribute that the provider lacks", state: plain, cloud: objects{box("a", `"size":2`)}},
		{name: "gone with its rule", state: plain + "," + apart, want: "high drift-missing toy_box.a"},
		{name: "being deleted", state: plain, cloud: objects{origin(ended, cloud.Controlled, "")}, want: "high drift-missing toy_box.a"},
		{name: "rule gone", state: inline + "," + apart, cloud: objects{a}, want: "high drift-missing toy_rule.r"},
		{name: "inline rule gone", state: inline, cloud: objects{a}, want: "medium drift-changed toy_box.a"},
		{name: "old copy of a rule gone", state: inline, code: code(""), cloud: objects{a}},
		{name: "inline rule replaced", state: inline, cloud: objects{a, world}, want: "high drift-changed toy_box.a"},
		{name: "stray rule", state: inline + "," + apart, cloud: objects{a, office, world}, want: "high drift-unmanaged a/world"},
		{name: "stray rule that a refresh copied", state: inline, code: code(""), cloud: objects{a, office}, want: "medium drift-unmanaged a/office"},
		{name: "stray rule under ignore_changes", state: inline, code: code(`peers = ["office"]` + ignoring("peers")), cloud: objects{a, office, world}},
		{name: "data source", state: plain + "," + resource("data.toy_box.b", `"id":"b"`), cloud: objects{a, box("b", "")}, want: "medium drift-unmanaged b"},
		{name: "children", state: plain, cloud: objects{a, box("b", ""), rule("b", "world"), origin(box("c", ""), cloud.Implied, "b")}, want: "high drift-unmanaged b"},
		{name: "implied", state: plain, cloud: objects{a, origin(box("c", ""), cloud.Implied, "a")}},
		{name: "added to a default", state: plain, cloud: objects{a, origin(box("d", ""), cloud.Default, ""), rule("d", "office")}, want: "medium drift-unmanaged d/office"},
		{name: "under a controller", state: plain, cloud: objects{a, origin(box("d", ""), cloud.Controlled, ""), rule("d", "world")}},
		{name: "unhealthy", state: plain, cloud: objects{sick}, want: "medium drift-unhealthy toy_box.a"},
		{name: ".driftignore", state: sized, driftignore: "\uFEFF# ours\r\ntoy_box.*\r\n!toy_box.c\r\n", cloud: objects{box("a", `"size":2`), box("b", ""), box("c", "")}, want: "medium drift-unmanaged c"},
		{name: ".driftignore of an attribute", state: sized, driftignore: "toy_box.a.Tags.k", cloud: objects{box("a", `"tags":{}`)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{"terraform.tfstate": state(1, c.state), "main.tf": c.code, ".driftignore": c.driftignore}
			files["terraform.tfstate.backup"] = state(0, resource("toy_box.old", `"id":"old"`))
			ruletest.Want(t, run(t, files, holding(c.cloud...)), strings.FieldsFunc(c.want, func(r rune) bool { return r == ';' })...)
		})
	}
}

func TestSecretsStayHidden(t *testing.T) {
	marked := strings.Replace(resource("toy_box.a", `"id":"a","note":"old-marker-1234","peers":["vpn"]`), `"attributes"`,
		`"sensitive_attributes":[[{"type":"get_attr","value":"note"}],[{"type":"get_attr","value":"peers"}]],"attributes"`, 1)
	open := rule("a", "0.0.0.0/0")
	open.Exposure = "opens the box"
	inventory := holding(box("a", `"note":"new-marker-5678"`), rule("a", "vpn"), open)
	report := run(t, map[string]string{"a.tfstate": state(1, marked)}, inventory)
	ruletest.Want(t, report, "medium drift-changed toy_box.a", "low drift-unmanaged a/0.0.0.0/0")
	if text := fmt.Sprint(report.Findings, report.SetAside); strings.Contains(text, "marker") || strings.Contains(text, "vpn") {
		t.Errorf("a secret shows in %s", text)
	}
}

func TestImportBlockKeepsTextAsText(t *testing.T) {
	report := run(t, map[string]string{"a.tfstate": state(1, resource("toy_box.a", `"id":"a"`))}, holding(box("a", ""), box("9 ${x}\"\n]", "")))
	contains(t, report.Findings[0].Fix, "to = toy_box.imported_9_x\n", `id = "9 $${x}\"\n]"`)
}

func TestImportBlocksTakeWholeNamesAndFreeAddresses(t *testing.T) {
	long := strings.Repeat("word-", 20) + "end"
	report := run(t, map[string]string{"a.tfstate": state(1, resource("toy_box.b", `"id":"a"`), resource("toy_box.b_2", `"id":"c"`))},
		holding(box("a", ""), box("c", ""), box("b", ""), box("B", ""), box(long, ""), box("arn:aws:sns:north:111:alerts", "")))
	contains(t, fmt.Sprint(report.Findings), "toy_box.b_3\n", "toy_box.b_4\n", "toy_box.alerts\n", "toy_box."+strings.ReplaceAll(long, "-", "_")+"\n")
}

func TestASecondChangeIsANewIncident(t *testing.T) {
	fingerprint := func(attributes string, rules ...cloud.Object) string {
		held := resource("toy_box.a", `"id":"a","size":1,"count":1,"note":["x"],"peers":["office","vpn"]`)
		return run(t, map[string]string{"a.tfstate": state(1, held)}, holding(append(rules, box("a", attributes))...)).Findings[0].Incident
	}
	office, vpn := rule("a", "office"), rule("a", "vpn")
	for _, c := range []struct {
		first, second string
		same          bool
	}{
		{`"size":2`, `"size":3`, false},
		{`"count":2`, `"count":3`, true},
		{`"note":["y","z"]`, `"note":["z","y"]`, true},
	} {
		if same := fingerprint(c.first, office, vpn) == fingerprint(c.second, office, vpn); same != c.same {
			t.Errorf("%s, then %s: the same incident is %v", c.first, c.second, same)
		}
	}
	if fingerprint("", office) == fingerprint("", vpn) {
		t.Error("the loss of another rule is the same incident")
	}
}

func TestAStrayUnderIgnoreChangesIsReportedWhereTheIgnoreRuleCannotSeeIt(t *testing.T) {
	held := resource("toy_box.a", `"id":"a"`)
	files := map[string]string{"terraform.tfstate": state(1, held), "main.tf": "resource \"toy_box\" \"a\" {\nlifecycle { ignore_changes = [peers] }\n}\n"}
	inventory := holding(box("a", ""), rule("a", "world"))
	ruletest.Want(t, run(t, files, inventory))

	lagging := inventory
	lagging.AsOf = time.Now().Add(-time.Hour)
	ruletest.Want(t, run(t, files, lagging), "low drift-unmanaged a/world")
	files["terraform.tfstate"] = state(1, strings.Replace(held, `"attributes"`, `"status":"tainted","attributes"`, 1))
	ruletest.Want(t, run(t, files, inventory), "high drift-unmanaged a/world")
}

func TestNothingRestsOnWhatWasNotRead(t *testing.T) {
	a := resource("toy_box.a", `"id":"a"`)
	t.Run("a denied listing", func(t *testing.T) {
		report := run(t, map[string]string{"a.tfstate": state(1, a)}, cloud.Inventory{
			Listings: []cloud.Listing{{Place: here, Types: []string{"toy_rule"}}},
			Failures: []cloud.Failure{
				{Place: here, Types: []string{"toy_box"}, Reason: "toy:List was denied"},
				{Place: cloud.Place{Account: "111", Region: "barred"}, Types: []string{"toy_box"}, Reason: "toy:List was denied"},
			},
		})
		if len(report.Findings) != 0 || len(report.Gaps) != 1 || report.Cloud.Verified != 0 {
			t.Fatalf("findings %v, gaps %v, coverage %v", report.Findings, report.Gaps, report.Cloud)
		}
		contains(t, fmt.Sprint(report.Gaps), "north", "toy:List", "toy_box")
		contains(t, fmt.Sprint(report.Scope.NotChecked), "barred")
	})
	t.Run("another account", func(t *testing.T) {
		report := run(t, map[string]string{"a.tfstate": state(1, a), "b.tfstate": state(1, resource("toy_box.b", `"id":"b","owner_id":"222"`))}, holding(box("a", ""), box("b", "")))
		ruletest.Want(t, report, "medium drift-unmanaged b")
		contains(t, fmt.Sprint(report.Scope.NotChecked), "b.tfstate", "222 was not scanned")
	})
	t.Run("an unread state", func(t *testing.T) {
		report := run(t, map[string]string{"a.tfstate": state(1, a), "b.tfstate": `{"version":4,`}, holding(box("a", ""), box("b", "")))
		if f := report.Findings; len(f) != 1 || f[0].Severity != audit.Low || f[0].Evidence.Get("unconfirmed") == "" {
			t.Errorf("findings: %v", f)
		}
	})
	t.Run("an inventory that lags", func(t *testing.T) {
		inventory := holding(box("b", `"size":2`))
		inventory.AsOf = time.Now().Add(-time.Hour)
		report := run(t, map[string]string{"a.tfstate": state(1, a, resource("toy_box.b", `"id":"b","size":1`))}, inventory)
		ruletest.Want(t, report)
		contains(t, fmt.Sprint(report.Cloud.Unverified), cloud.Lagging+" 2 ")
	})
}

func TestWrongTarget(t *testing.T) {
	dir := ruletest.Files(t, map[string]string{"a.tfstate": state(1, resource("toy_box.a", `"id":"a","owner_id":"222"`))})
	for command, gaps := range map[string]int{"drift": 1, "scan": 0} {
		j := job(t, dir, func() cloud.Inventory { return holding(box("b", "")) })
		facts, err := collect.Collect(context.Background(), j)
		if err != nil {
			t.Fatal(err)
		}
		facts.Scope.Command = command
		report := audit.Evaluate(facts, j.Rules, j.Settings, j.Now)
		if strings.Count(fmt.Sprint(report.Gaps), toyCatalog.Reach) != gaps || len(report.Gaps) != gaps || len(report.Findings) != 0 {
			t.Errorf("%s: gaps %v, findings %v", command, report.Gaps, report.Findings)
		}
		contains(t, fmt.Sprint(report.Scope.Notices), "No cloud was compared")
	}
}

func TestDroppedFromAState(t *testing.T) {
	c := fake.Start(t)
	c.Setenv(t)
	a, bucket := resource("toy_box.a", `"id":"a"`), c.S3("states")
	bucket.Put("app.tfstate", []byte(state(1, a, resource("toy_box.lost", `"id":"b"`))), ruletest.Ago(48*time.Hour))
	version := bucket.Put("app.tfstate", []byte(state(2, a)), ruletest.Ago(24*time.Hour))
	report := ruletest.Run(t, job(t, "s3://states", func() cloud.Inventory { return holding(box("a", ""), box("b", "")) }))
	ruletest.Want(t, report, "medium drift-unmanaged b")
	contains(t, report.Findings[0].Message+report.Findings[0].Fix, "version "+version, "to = toy_box.lost")
}

func TestWhichDropIsNamedAndWhereItIsImported(t *testing.T) {
	a := resource("toy_box.a", `"id":"a"`)
	keyed := strings.Replace(resource("toy_box.lost", `"id":"b"`), `"attributes"`, `"index_key":1,"attributes"`, 1)
	for name, c := range map[string]struct {
		lost, later, code, want string
		named                   bool
	}{
		"a namesake in another account": {lost: resource("toy_box.lost", `"id":"b","arn":"arn:toy:box:north:222:b"`), want: "toy_box.b\n"},
		"its address is in use again":   {lost: resource("toy_box.lost", `"id":"b"`), later: "," + resource("toy_box.lost", `"id":"a"`), want: "toy_box.b\n", named: true},
		"an instance with no code":      {lost: keyed, want: "toy_box.b\n", named: true},
		"an instance whose block stays": {lost: keyed, code: `resource "toy_box" "lost" { count = 2 }`, want: "terraform plan:\n  import {\n    to = toy_box.lost[1]\n", named: true},
	} {
		t.Run(name, func(t *testing.T) {
			service := fake.Start(t)
			service.Setenv(t)
			for i, resources := range []string{a + "," + c.lost, a, a + c.later} {
				service.S3("states").Put("app.tfstate", []byte(state(i+1, resources)), ruletest.Ago(time.Duration(9-i)*time.Hour))
			}
			j := job(t, "s3://states", func() cloud.Inventory { return holding(box("a", ""), box("b", "")) })
			const backend = "terraform {\nbackend \"s3\" {\nbucket = \"states\"\nkey = \"app.tfstate\"\nregion = \"us-east-1\"\n}\n}\n"
			j.Settings.Code = []string{ruletest.Files(t, map[string]string{"main.tf": backend + c.code})}
			f := ruletest.Run(t, j).Findings[0]
			if contains(t, f.Fix, c.want); strings.Contains(f.Message, "dropped it") != c.named {
				t.Error(f.Message)
			}
		})
	}
}

func TestRacesWithAnApply(t *testing.T) {
	a, b := resource("toy_box.a", `"id":"a"`), resource("toy_box.b", `"id":"b"`)
	const lock = `{"ID":"x","Operation":"OperationTypeApply","Who":"ci","Created":"2027-01-01T00:00:00Z"}`
	for name, c := range map[string]struct {
		before, during func(bucket *fake.Bucket, reads int)
		want           []string
	}{
		"replaced while the cloud is read": {during: func(bucket *fake.Bucket, reads int) {
			if reads == 1 {
				bucket.Put("app.tfstate", []byte(state(2, b)), ruletest.Now)
			}
		}},
		"written again and again": {
			during: func(bucket *fake.Bucket, reads int) {
				bucket.Put("app.tfstate", []byte(state(1+reads, a)), ruletest.Now.Add(time.Duration(reads)*time.Second))
			},
			want: []string{"info drift-missing toy_box.a", "low drift-unmanaged b"},
		},
		"locked while the cloud is read": {
			during: func(bucket *fake.Bucket, _ int) { bucket.Put("app.tfstate.tflock", []byte(lock), ruletest.Now) },
			want:   []string{"info drift-missing toy_box.a", "low drift-unmanaged b"},
		},
		"locked": {
			before: func(bucket *fake.Bucket, _ int) {
				bucket.Put("app.tfstate.tflock", []byte(lock), ruletest.Ago(time.Minute))
			},
			want: []string{"info drift-missing toy_box.a", "low drift-unmanaged b"},
		},
		"locked by a plan": {
			before: func(bucket *fake.Bucket, _ int) {
				bucket.Put("app.tfstate.tflock", []byte(strings.Replace(lock, "Apply", "Plan", 1)), ruletest.Ago(time.Minute))
			},
			want: []string{"info drift-missing toy_box.a", "medium drift-unmanaged b"},
		},
		"another account's state is locked": {
			before: func(bucket *fake.Bucket, _ int) {
				bucket.Put("other.tfstate", []byte(state(1, resource("toy_box.c", `"id":"c","owner_id":"222"`))), ruletest.Ago(time.Hour))
				bucket.Put("other.tfstate.tflock", []byte(lock), ruletest.Ago(time.Minute))
			},
			want: []string{"high drift-missing toy_box.a", "medium drift-unmanaged b"},
		},
		"a first apply": {
			before: func(bucket *fake.Bucket, _ int) {
				bucket.Put("new.tfstate.tflock", []byte(lock), ruletest.Ago(time.Minute))
			},
			want: []string{"high drift-missing toy_box.a", "low drift-unmanaged b"},
		},
		"locked long ago": {
			before: func(bucket *fake.Bucket, _ int) {
				bucket.Put("app.tfstate.tflock", []byte(lock), ruletest.Ago(72*time.Hour))
			},
			want: []string{"high drift-missing toy_box.a", "medium drift-unmanaged b"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			service := fake.Start(t)
			service.Setenv(t)
			bucket, reads := service.S3("states"), 0
			bucket.Put("app.tfstate", []byte(state(1, a)), ruletest.Ago(100*time.Hour))
			if c.before != nil {
				c.before(bucket, 0)
			}
			report := ruletest.Run(t, job(t, "s3://states", func() cloud.Inventory {
				if reads++; c.during != nil {
					c.during(bucket, reads)
				}
				return holding(box("b", ""))
			}))
			ruletest.Want(t, report, slices.Clone(c.want)...)
		})
	}
}
