package drift_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"stateaudit/audit"
	"stateaudit/audit/collect"
	"stateaudit/audit/rules/drift"
	"stateaudit/audit/rules/ruletest"
	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// The rules are tested on a toy cloud of boxes, which hold rules inline or as resources of their own.
var toyCatalog = &cloud.Catalog{
	Name: "toy", Providers: []string{"toy"}, Reach: "Wind it up.",
	Place: func(r *tfstate.Resource) cloud.Place {
		return cloud.Place{Account: r.Attributes.Get("owner_id").Str(), Region: r.Attributes.Get("region").Str()}
	},
	Types: map[string]*cloud.Type{
		"toy_box": {Name: "toy_box", Compared: []string{"size", "count", "note", "tags"}, Volatile: []string{"count"}, Claims: boxClaims},
		"toy_rule": {Name: "toy_rule", Claims: func(a value.Value) []cloud.Claim {
			return []cloud.Claim{ruleClaim(a.Get("box"), a.Get("peer"))}
		}},
	},
}

func ruleClaim(box, peer value.Value) cloud.Claim {
	return cloud.Claim{Key: cloud.Key{Type: "toy_rule", Name: box.Str() + "/" + cloud.Text(peer)}, Parent: cloud.Key{Type: "toy_box", Name: box.Str()}}
}

func boxClaims(a value.Value) []cloud.Claim {
	box := cloud.Key{Type: "toy_box", Name: a.Get("id").Str()}
	claims := []cloud.Claim{{Key: box}, {Key: cloud.Key{Type: "toy_rule"}, Parent: box, Role: cloud.Lists, Attribute: "peers", Mirror: true}}
	for _, peer := range cloud.Each(a.Get("peers")) {
		claim := ruleClaim(a.Get("id"), peer)
		claim.Role, claim.Attribute, claim.Mirror = cloud.Inline, "peers", true
		claims = append(claims, claim)
	}
	return claims
}

var here = cloud.Place{Account: "111", Region: "north"}

// toy is a provider that gives what its function returns.
type toy func() cloud.Inventory

func (toy) Catalog() *cloud.Catalog { return toyCatalog }

func (t toy) Read(context.Context, cloud.Request) (cloud.Inventory, error) { return t(), nil }

func holding(objects ...cloud.Object) cloud.Inventory {
	return cloud.Inventory{Listings: []cloud.Listing{{Place: here}}, Objects: packed.ListOf(objects...)}
}

func box(id, attributes string) cloud.Object {
	parsed, err := value.Parse([]byte("{" + attributes + "}"))
	if err != nil {
		panic(err)
	}
	return cloud.Object{Key: cloud.Key{Type: "toy_box", Place: here, Name: id}, ImportID: id, Attributes: parsed}
}

func rule(boxID, peer string) cloud.Object {
	o := cloud.Object{Key: cloud.Key{Type: "toy_rule", Place: here, Name: boxID + "/" + peer}, Parent: box(boxID, "").Key, Element: value.OfString(peer)}
	if peer == "world" {
		o.Exposure = "opens the box"
	}
	return o
}

// resource is one in a state, in the place here unless its attributes say otherwise.
func resource(address, attributes string) string {
	mode := "managed"
	if rest, isData := strings.CutPrefix(address, "data."); isData {
		mode, address = "data", rest
	}
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{"mode":%q,"type":%q,"name":%q,"provider":"provider[\"example.com/x/toy\"]",
		"instances":[{"attributes":{%s,"owner_id":"111","region":"north"}}]}`, mode, kind, name, attributes)
}

func state(serial int, resources ...string) string {
	return fmt.Sprintf(`{"version":4,"terraform_version":"1.15.5","serial":%d,"lineage":"l","outputs":{},"resources":[%s]}`, serial, strings.Join(resources, ","))
}

func job(t *testing.T, source string, provider toy) collect.Job {
	t.Helper()
	job := ruletest.Job(t, drift.Rules, source)
	job.Clouds = collect.Clouds{{Provider: provider}}
	return job
}

// run audits a folder of files; if it has main.tf, that is the code.
func run(t *testing.T, files map[string]string, inventory cloud.Inventory) *audit.Report {
	t.Helper()
	dir := ruletest.Files(t, files)
	t.Chdir(dir)
	j := job(t, dir, func() cloud.Inventory { return inventory })
	if files["main.tf"] != "" {
		j.Settings.Code = []string{dir}
	}
	return ruletest.Run(t, j)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}
