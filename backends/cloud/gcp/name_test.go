package gcp

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

func TestEverySpellingOfAReferenceGivesOneName(t *testing.T) {
	const (
		key     = "//cloudkms.googleapis.com/projects/p/locations/eu/keyRings/r/cryptoKeys/k"
		pool    = "//container.googleapis.com/projects/p/locations/eu-b/clusters/c/nodePools/n"
		account = "//iam.googleapis.com/projects/p/serviceAccounts/a@p.iam.gserviceaccount.com"
		subnet  = "//compute.googleapis.com/projects/p/regions/eu/subnetworks/s"
	)
	for _, c := range []struct{ kind, attributes, name string }{
		{"google_compute_subnetwork", `{"project": "p", "region": "eu", "name": "s"}`, subnet},
		{"google_compute_subnetwork", `{"id": "eu/s", "self_link": "https://www.googleapis.com/compute/beta/projects/p/regions/eu/subnetworks/s"}`, subnet},
		{"google_compute_subnetwork", `{"name": "s", "region": "https://www.googleapis.com/compute/v1/projects/p/regions/eu"}`, subnet},
		{"google_compute_subnetwork", `{"project": "example.com:p", "region": "eu", "name": "s"}`, strings.Replace(subnet, "/p/", "/example.com:p/", 1)},
		{"google_compute_subnetwork", `{"region": "eu", "name": "s"}`, strings.Replace(subnet, "/p/", "/"+cloud.Hidden+"/", 1)},
		{"google_container_node_pool", `{"project": "p", "location": "eu-b", "cluster": "c", "name": "n"}`, pool},
		{"google_container_node_pool", `{"project": "other", "cluster": "projects/p/zones/eu-b/clusters/c", "name": "n"}`, pool},
		{"google_kms_crypto_key", `{"key_ring": "p/eu/r", "name": "k"}`, key},
		{"google_kms_crypto_key", `{"key_ring": "eu/r", "name": "k", "id": "projects/p/locations/eu/keyRings/r/cryptoKeys/k"}`, key},
		{"google_kms_crypto_key_iam_policy", `{"crypto_key_id": "p/eu/r/k"}`, key + "/iam: "},
		{"google_service_account_iam_policy", `{"service_account_id": "projects/-/serviceAccounts/a@p.iam.gserviceaccount.com"}`, account + "/iam: "},
		{"google_storage_bucket_iam_policy", `{"bucket": "b/logs"}`, "//storage.googleapis.com/logs/iam: "},
		{"google_folder_iam_policy", `{"folder": "12"}`, "//cloudresourcemanager.googleapis.com/folders/12/iam: "},
		{"google_project_iam_policy", `{"project": "projects/p"}`, "//cloudresourcemanager.googleapis.com/projects/p/iam: "},
		// No pattern fits a name with a slash in it, so it must match nothing rather than be missing.
		{"google_dns_record_set", `{"project": "p", "managed_zone": "z", "name": "0/25.2.0.192.in-addr.arpa.", "type": "NS"}`,
			"//dns.googleapis.com/projects/p/managedZones/z/rrsets/" + cloud.Hidden + "/NS"},
	} {
		if got := table().catalog.Types[c.kind].Claims(parse(c.attributes))[0].Name; got != c.name {
			t.Errorf("%s %s:\n got %q\nwant %q", c.kind, c.attributes, got, c.name)
		}
	}
}

func TestAnAssetAndItsResourceHaveOneKeyWhateverTheirNames(t *testing.T) {
	// Words of the patterns themselves are the names most likely to be mistaken.
	segment := rapid.OneOf(rapid.StringMatching(`[a-z][a-z0-9._@-]{0,12}`), rapid.SampledFrom([]string{"projects", "zones", "global", "locations", "b"}))
	seeded.Check(t, func(t *rapid.T) {
		r := table().rows[rapid.IntRange(0, len(table().rows)-1).Draw(t, "row")]
		if r.terraform == "" || r.asset == "" {
			return
		}
		parts, attributes := make([]string, len(r.pattern)), map[string]value.Value{}
		for i, part := range r.pattern {
			if attribute, ok := variable(part); ok {
				part = segment.Draw(t, attribute)
				attributes[attribute] = value.OfString(part)
			}
			parts[i] = part
		}
		found, read := rowOf(asset{kind: r.asset, name: "//" + r.host + "/" + strings.Join(parts, "/")})
		if key := r.claim(value.OfMap(attributes))[0].Key; found != r || found.key(read) != key {
			t.Fatalf("%v is claimed as %v", parts, key)
		}
	})
}

func TestOnlyGoogleProvidersAndManagedResourcesClaim(t *testing.T) {
	const topic = `{"project": "p", "name": "t"}`
	beta, data, other := resource("google_pubsub_topic", topic), resource("google_pubsub_topic", topic), resource("google_pubsub_topic", topic)
	beta.Provider, data.Data, other.Provider = `provider["registry.opentofu.org/hashicorp/google-beta"].eu`, true, `provider["registry.terraform.io/acme/other"]`
	if got := slices.Collect(join(nil, beta, data, other).Resources()); len(got) != 1 || got[0].Provider != beta.Provider || got[0].Place.Account != "p" {
		t.Errorf("claimed %v", got)
	}
}

func TestBrief(t *testing.T) {
	for name, want := range map[string]string{
		"logs":                               "logs",
		"projects/p":                         "p",
		"projects/p/global/firewalls/ssh":    "ssh",
		"projects/p/zones/eu-b/instances/vm": "vm",
		"projects/p/topics/t":                "t",
		"projects/p/locations/eu/clusters/c/nodePools/n":  "c/n",
		"projects/p/managedZones/z/rrsets/example.com./A": "z/example.com./A",
		"projects/p/iam: roles/viewer to user:a@b.c":      "roles/viewer to user:a@b.c",
		"logs/iam: roles/storage.admin to allUsers":       "roles/storage.admin to allUsers on logs",
	} {
		if got := brief("//x.googleapis.com/" + name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
