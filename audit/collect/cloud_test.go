package collect_test

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"stateaudit/audit"
	"stateaudit/audit/collect"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
	"stateaudit/internal/fake"
)

// emptyCloud knows one type, and holds nothing.
type emptyCloud struct{}

func (emptyCloud) Catalog() *cloud.Catalog {
	return &cloud.Catalog{
		Providers: []string{"x"}, Types: map[string]*cloud.Type{"x_disk": {Claims: func(value.Value) []cloud.Claim { return nil }}},
		Place: func(*tfstate.Resource) cloud.Place { return cloud.Place{} },
	}
}

func (emptyCloud) Read(context.Context, cloud.Request) (cloud.Inventory, error) {
	return cloud.Inventory{Listings: []cloud.Listing{{}}}, nil
}

func TestADownloadThatBrokeOffLeavesNoResourceBehind(t *testing.T) {
	const disk = `{"mode":"managed","type":"x_disk","name":"d","provider":"provider.x","instances":[{"attributes":{"size":8}}]}`
	state := []byte(`{"version":4,"serial":1,"lineage":"l","resources":[` + disk + "," + strings.Replace(disk, `"d"`, `"e"`, 1) + `]}`)
	server := startCloud(t)
	server.S3("b").Put("a.tfstate", state, then)
	var downloads atomic.Int32
	server.Hook(func(w http.ResponseWriter, r *fake.Request) bool {
		if r.Op != "GetObject" || downloads.Add(1) > 1 {
			return false
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(state)))
		_, _ = w.Write(state[:len(state)-20])
		return true
	})
	job := statesJob(t, "s3://b")
	job.Needs, job.Clouds = audit.NeedCloud, collect.Clouds{{Provider: emptyCloud{}}}
	facts, err := collect.Collect(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	kept, held := facts.States[0].Resources, slices.Collect(facts.Cloud.Matches[0].Resources())
	if downloads.Load() != 2 || kept.Len() != 2 || len(held) != 2 {
		t.Fatalf("%d downloads left %d resources, and %d for the cloud", downloads.Load(), kept.Len(), len(held))
	}
	if forRules, forCloud := kept.At(0).Attributes.String(), held[0].Attributes.String(); forRules != "null" || forCloud != `{"size": 8}` {
		t.Errorf("rules that select nothing get %s, and the cloud %s", forRules, forCloud)
	}
}
