package gcp

import (
	"strings"
	"testing"

	"stateaudit/backends/tfstate"
)

const links = "https://www.googleapis.com/compute/v1/projects/p/"

// listed is an asset of the project p, whose number is 1001. Its name may leave the project out, and its data write links with a ~.
func listed(kind, name, data string) asset {
	service, kind, _ := strings.Cut(kind, "/")
	if strings.Contains(name, "/") && !strings.HasPrefix(name, "projects/") {
		name = "projects/p/" + name
	}
	return asset{
		kind: service + ".googleapis.com/" + kind, name: "//" + service + ".googleapis.com/" + name,
		ancestors: []string{"projects/1001"}, data: parse(strings.ReplaceAll(data, "~", links)),
	}
}

var project = listed("cloudresourcemanager/Project", "projects/1001", `{"projectId": "p", "projectNumber": "1001"}`)

func TestWhatGoogleMakesIsSetAsideAndItsLookAlikesAreNot(t *testing.T) {
	const ssh = `"allowed": [{"IPProtocol": "tcp", "ports": ["22"]}], "sourceRanges": ["0.0.0.0/0"]`
	group := listed("compute/InstanceGroupManager", "regions/eu/instanceGroupManagers/web", `{"baseInstanceName": "web"}`)
	vm := listed("compute/Instance", "zones/eu-b/instances/vm", `{"disks": [{"boot": true, "source": "~zones/eu-b/disks/vm"}, {"source": "~zones/eu-b/disks/data"}]}`)
	auto := listed("compute/Network", "global/networks/auto", `{"autoCreateSubnetworks": true, "subnetworks": ["~regions/eu/subnetworks/auto", "~regions/eu/subnetworks/auto-proxy"]}`)
	zone := listed("dns/ManagedZone", "managedZones/77", `{"name": "z", "dnsName": "example.com."}`)
	registry := listed("dns/ResourceRecordSet", "managedZones/77/rrsets/a-app.example.com./TXT", `{"rrdatas": ["\"heritage=external-dns,external-dns/owner=x\""]}`)
	cluster := listed("container/Cluster", "zones/eu-b/clusters/c", `{"nodePools": [{"name": "default-pool"}, {"name": "extra"}]}`)
	autopilot := listed("container/Cluster", "locations/eu/clusters/c", `{"autopilot": {"enabled": true}, "nodePools": [{"name": "pool-1"}]}`)
	function := listed("cloudfunctions/Function", "locations/eu/functions/f", `{"serviceConfig": {"service": "projects/p/locations/eu/services/f"}}`)
	beside := []asset{project, group, vm, auto, zone, registry, cluster, autopilot, function}

	for _, c := range []struct {
		kind, name, data string
		aside            bool
	}{
		{"compute/Network", "global/networks/default", `{"autoCreateSubnetworks": true}`, true},
		{"compute/Network", "global/networks/default", `{}`, false},
		{"compute/Subnetwork", "regions/eu/subnetworks/auto", `{}`, true},
		{"compute/Subnetwork", "regions/eu/subnetworks/auto-proxy", `{}`, false},
		{"compute/Firewall", "global/firewalls/default-allow-ssh", `{"network": "~global/networks/default", ` + ssh + `}`, true},
		{"compute/Firewall", "global/firewalls/default-allow-ssh", `{"network": "~global/networks/prod", ` + ssh + `}`, false},
		{"compute/Firewall", "global/firewalls/default-allow-icmp", `{"network": "~global/networks/default", ` + ssh + `}`, false},
		{"compute/Firewall", "global/firewalls/gke-c-1a2b3c4d-master", `{"allowed": [{"IPProtocol": "tcp"}], "sourceRanges": ["172.16.0.0/28"]}`, true},
		{"compute/Firewall", "global/firewalls/gke-c-1a2b3c4d-master", `{` + ssh + `}`, false},
		{"compute/Firewall", "global/firewalls/gke-allow-all", `{}`, false},
		{"compute/Firewall", "global/firewalls/k8s-fw-l7--0123456789abcdef", `{}`, true},
		{"compute/Firewall", "global/firewalls/k8s-allow-ssh", `{"description": "for kubernetes.io/ nodes"}`, false},
		{"compute/Route", "global/routes/default-route-0123456789abcdef", `{}`, true},
		{"compute/Route", "global/routes/peering-route-1", `{"nextHopPeering": "hub"}`, true},
		{"compute/Route", "global/routes/gke-c-1", `{"description": "k8s-node-route"}`, true},
		{"compute/Route", "global/routes/default-route", `{"nextHopGateway": "~global/gateways/default-internet-gateway"}`, false},
		{"compute/Address", "regions/eu/addresses/nat-auto-ip-1", `{"purpose": "NAT_AUTO"}`, true},
		{"compute/Address", "regions/eu/addresses/nat-ip", `{}`, false},
		{"compute/Instance", "zones/eu-c/instances/web-x7kq", `{}`, true},
		{"compute/Instance", "zones/us-c/instances/web-x7kq", `{}`, false},
		{"compute/Instance", "zones/eu-c/instances/web-debug", `{}`, false},
		{"compute/Instance", "zones/eu-c/instances/worker", `{"labels": {"goog-dataproc-cluster-name": "etl"}}`, true},
		{"compute/Instance", "zones/eu-c/instances/worker", `{"labels": {"goog-ec-src": "vm_add-gcloud"}}`, false},
		{"compute/Disk", "zones/eu-b/disks/vm", `{}`, true},
		{"compute/Disk", "zones/eu-b/disks/data", `{}`, false},
		{"compute/Snapshot", "global/snapshots/s", `{"autoCreated": true}`, true},
		{"compute/Snapshot", "global/snapshots/s", `{}`, false},
		{"container/NodePool", "zones/eu-b/clusters/c/nodePools/default-pool", `{}`, true},
		{"container/NodePool", "zones/eu-b/clusters/c/nodePools/extra", `{}`, false},
		{"container/NodePool", "zones/eu-b/clusters/c/nodePools/nap-1", `{"autoscaling": {"autoprovisioned": true}}`, true},
		{"container/NodePool", "locations/eu/clusters/c/nodePools/pool-1", `{}`, true},
		{"dns/ResourceRecordSet", "managedZones/77/rrsets/example.com./NS", `{}`, true},
		{"dns/ResourceRecordSet", "managedZones/77/rrsets/sub.example.com./NS", `{}`, false},
		{"dns/ResourceRecordSet", "managedZones/77/rrsets/app.example.com./A", `{}`, true},
		{"dns/ResourceRecordSet", "managedZones/77/rrsets/www.example.com./A", `{}`, false},
		{"run/Service", "locations/eu/services/f", `{}`, true},
		{"run/Service", "locations/eu/services/g", `{}`, false},
		{"run/Revision", "locations/eu/revisions/g-00001", `{}`, true},
		{"storage/Bucket", "gcf-v2-sources-1001-eu", `{}`, true},
		{"storage/Bucket", "gcf-notes", `{}`, false},
		{"iam/ServiceAccount", "serviceAccounts/5", `{"uniqueId": "5", "email": "1001-compute@developer.gserviceaccount.com"}`, true},
		{"iam/ServiceAccount", "serviceAccounts/5", `{"uniqueId": "5", "email": "compute@p.iam.gserviceaccount.com"}`, false},
		{"iam/ServiceAccountKey", "serviceAccounts/5/keys/k", `{"keyType": "SYSTEM_MANAGED"}`, true},
		{"iam/ServiceAccountKey", "serviceAccounts/5/keys/k", `{"keyType": "USER_MANAGED"}`, false},
		{"logging/LogSink", "sinks/_Default", `{}`, true},
		{"logging/LogSink", "sinks/default", `{}`, false},
		{"cloudkms/CryptoKey", "locations/eu/keyRings/r/cryptoKeys/k", `{"primary": {"state": "DESTROYED"}}`, true},
		{"cloudkms/CryptoKey", "locations/eu/keyRings/r/cryptoKeys/k", `{"primary": {"state": "ENABLED"}}`, false},
	} {
		objects := objectsOf(join(append(beside, listed(c.kind, c.name, c.data))).Inventory)
		if o := objects[len(objects)-1]; len(objects) != len(beside)+1 || (o.Origin != "") != c.aside || (o.Reason != "") != c.aside {
			t.Errorf("%s %s: origin %q, reason %q", c.name, c.data, o.Origin, o.Reason)
		}
	}
}

func TestAnUnmanagedClusterIsOneStrayWithAllItsParts(t *testing.T) {
	var kept []tfstate.Resource
	for _, r := range resourcesIn("testdata/estate/states/cluster.tfstate", "testdata/estate/states/bootstrap.tfstate") {
		if !strings.HasPrefix(r.Type, "google_container_") {
			kept = append(kept, r)
		}
	}
	strays := join(assetsIn(clean...), kept...).Unclaimed(nil)
	// Its pool, the pool's manager and group, and two nodes with their disks.
	if len(strays) != 1 || strays[0].Type != "google_container_cluster" || len(strays[0].Children) != 7 {
		t.Errorf("strays: %+v", strays)
	}
}

func TestAProjectFoundInAFolderIsOneStrayUnlessStatesUseIt(t *testing.T) {
	folder := asset{kind: hierarchyHost + "/Folder", name: "//" + hierarchyHost + "/folders/9", ancestors: []string{"folders/9"}, data: parse(`{}`)}
	inner := project
	inner.ancestors = []string{"projects/1001", "folders/9"}
	assets := []asset{folder, inner, listed("pubsub/Topic", "topics/a", `{}`), listed("pubsub/Topic", "topics/b", `{}`)}
	want(t, join(assets), "unmanaged //cloudresourcemanager.googleapis.com/projects/p")
	want(t, join(assets, resource("google_pubsub_topic", `{"project": "p", "name": "a"}`)), "unmanaged //pubsub.googleapis.com/projects/p/topics/b")
}

func TestHealth(t *testing.T) {
	for _, c := range []struct{ kind, name, bad, fine string }{
		{"container/Cluster", "locations/eu/clusters/c", `{"status": "DEGRADED"}`, `{"status": "RECONCILING"}`},
		{"container/NodePool", "locations/eu/clusters/c/nodePools/n", `{"status": "RUNNING_WITH_ERROR"}`, `{"status": "PROVISIONING"}`},
		{"sqladmin/Instance", "instances/db", `{"state": "SUSPENDED"}`, `{"state": "MAINTENANCE"}`},
		{"redis/Instance", "locations/eu/instances/r", `{"state": "REPAIRING"}`, `{"state": "UPDATING"}`},
		{"compute/VpnTunnel", "regions/eu/vpnTunnels/t", `{"status": "NEGOTIATION_FAILURE"}`, `{"status": "ESTABLISHED"}`},
		{"compute/SslCertificate", "global/sslCertificates/c", `{"managed": {"status": "RENEWAL_FAILED"}}`, `{"managed": {"status": "PROVISIONING"}}`},
		{"run/Service", "locations/eu/services/s", `{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`, `{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}`},
	} {
		unhealthy := func(data string) string {
			return objectsOf(join([]asset{listed(c.kind, c.name, data)}).Inventory)[0].Unhealthy
		}
		if unhealthy(c.bad) == "" || unhealthy(c.fine) != "" {
			t.Errorf("%s: %q and %q", c.kind, unhealthy(c.bad), unhealthy(c.fine))
		}
	}
}

func TestLabels(t *testing.T) {
	const current = `"labels": {"a": "1"}, "terraform_labels": {"a": "1", "env": "prod"}, "effective_labels": {"a": "1", "env": "prod", "seen": "x"}`
	for _, c := range []struct{ state, cloud, change string }{
		{current, `"a": "1", "env": "prod", "seen": "x", "goog-drz": "y"`, ""},
		{current, `"a": "2", "env": "prod"`, `labels.a: "1" to "2"`},
		{current, `"env": "prod"`, `labels.a: "1" to null`},
		{current, `"a": "1", "env": "prod", "new": "y"`, `labels.new: null to "y"`},
		{current, `"a": "1", "env": "dev"`, `terraform_labels.env: "prod" to "dev"`},
		{`"labels": {"a": "1"}`, `"a": "1", "new": "y"`, `labels.new: null to "y"`},
		{`"labels": null`, ``, ""},
	} {
		m := join([]asset{listed("pubsub/Topic", "topics/t", `{"labels": {`+c.cloud+`}}`)}, resource("google_pubsub_topic", `{"project": "p", "name": "t", `+c.state+`}`))
		if c.change == "" {
			want(t, m)
		} else {
			want(t, m, "changed google_pubsub_topic.this "+c.change)
		}
	}
}

func TestRangesThatGKEAddsToASubnetAreNoChange(t *testing.T) {
	subnet := resource("google_compute_subnetwork", `{"project": "p", "region": "eu", "name": "s", "secondary_ip_range": []}`)
	with := func(name string) []asset {
		return []asset{listed("compute/Subnetwork", "regions/eu/subnetworks/s", `{"secondaryIpRanges": [{"rangeName": "`+name+`"}]}`)}
	}
	want(t, join(with("gke-prod-pods-1a2b3c4d"), subnet))
	want(t, join(with("gke-pods"), subnet), `changed google_compute_subnetwork.this secondary_ip_range: [] to [{"ip_cidr_range": null, "range_name": "gke-pods"}]`)
}

func TestWhatIsDeletedButStillListedIsMissing(t *testing.T) {
	role := resource("google_project_iam_custom_role", `{"project": "p", "role_id": "r"}`)
	want(t, join([]asset{project, listed("iam/Role", "roles/r", `{"deleted": true}`)}, role), "missing //iam.googleapis.com/projects/p/roles/r")
	ending := listed("cloudresourcemanager/Project", "projects/1001", `{"projectId": "p", "lifecycleState": "DELETE_REQUESTED"}`)
	want(t, join([]asset{ending}, resource("google_project", `{"project_id": "p"}`)), "missing "+onProject)
}

func TestAFirstGenerationFunctionIsListedTwiceAndCountedOnce(t *testing.T) {
	want(t, join([]asset{
		listed("cloudfunctions/Function", "locations/eu/functions/f", `{"environment": "GEN_1"}`),
		listed("cloudfunctions/CloudFunction", "locations/eu/functions/f", `{}`),
	}, resource("google_cloudfunctions_function", `{"project": "p", "region": "eu", "name": "f"}`)))
}

func TestATruncatedAssetIsAFailureAndNoChange(t *testing.T) {
	cut := listed("pubsub/Topic", "topics/t", `{}`)
	cut.truncated = true
	m := join([]asset{cut}, resource("google_pubsub_topic", `{"project": "p", "name": "t", "kms_key_name": "k"}`))
	want(t, m)
	if failures := m.Inventory.Failures; len(failures) != 1 || failures[0].Object != holdsOf(m)[0].Key {
		t.Errorf("failures: %v", failures)
	}
}
