package gcp

import (
	"strings"
	"testing"

	"stateaudit/backends/tfstate"
)

const onProject = "//cloudresourcemanager.googleapis.com/projects/p"

// withPolicy is an asset, and its policy as the other listing gives it.
func withPolicy(a asset, bindings string) []asset {
	return []asset{project, a, {kind: a.kind, name: a.name, ancestors: a.ancestors, policy: parse(`{"bindings": [` + bindings + `]}`)}}
}

func TestTheThreeStylesHoldTheSameGrants(t *testing.T) {
	const binding = `{"role": "roles/viewer", "members": ["user:Ann@example.com", "group:ops@example.com"]}`
	member := func(who string) tfstate.Resource {
		return resource("google_project_iam_member", `{"project": "1001", "role": "roles/viewer", "member": "`+who+`", "condition": []}`)
	}
	for style, resources := range map[string][]tfstate.Resource{
		"member":  {member("user:ann@example.com"), member("group:ops@example.com")},
		"binding": {resource("google_project_iam_binding", `{"project": "p", `+binding[1:])},
		"policy":  {resource("google_project_iam_policy", `{"project": "p", "policy_data": "{\"bindings\": [`+strings.ReplaceAll(binding, `"`, `\"`)+`]}"}`)},
	} {
		t.Run(style, func(t *testing.T) {
			want(t, join(withPolicy(project, binding), resources...))
			want(t, join(withPolicy(project, strings.Replace(binding, "group:ops", "user:eve", 1)), resources...),
				"missing "+onProject+"/iam: roles/viewer to group:ops@example.com", "unmanaged "+onProject+" roles/viewer user:eve@example.com")
		})
	}
}

func TestAConditionIsPartOfAGrant(t *testing.T) {
	held := resource("google_project_iam_member",
		`{"project": "p", "role": "roles/editor", "member": "user:a@example.com", "condition": [{"title": "t", "expression": "a &&\n  b\n"}]}`)
	const binding = `{"role": "roles/editor", "members": ["user:a@example.com"]`
	want(t, join(withPolicy(project, binding+`, "condition": {"title": "t", "expression": "a && b"}}`), held))
	want(t, join(withPolicy(project, binding+`}`), held),
		"missing "+onProject+"/iam: roles/editor if a && b (t) to user:a@example.com", "unmanaged "+onProject+" roles/editor user:a@example.com")
}

func TestAGrantOnAnotherProjectsBucketIsNotMissing(t *testing.T) {
	want(t, join([]asset{project, listed("pubsub/Topic", "topics/t", `{}`)},
		resource("google_pubsub_topic", `{"project": "p", "name": "t"}`),
		resource("google_storage_bucket_iam_member", `{"bucket": "b/theirs", "role": "roles/storage.objectViewer", "member": "allUsers"}`),
	), "unchecked google_storage_bucket_iam_member.this")
}

func TestOnlyGooglesOwnGrantsAreSetAside(t *testing.T) {
	bucket := listed("storage/Bucket", "logs", `{}`)
	for _, c := range []struct {
		on           asset
		role, member string
		aside        bool
	}{
		{project, "container.serviceAgent", "serviceAccount:service-1001@container-engine-robot.iam.gserviceaccount.com", true},
		{project, "pubsub.serviceAgent", "serviceAccount:service-1001@gcp-sa-pubsub.iam.gserviceaccount.com", true},
		{project, "aiplatform.user", "serviceAccount:service-1001@gcp-sa-vertex-shtune.iam.gserviceaccount.com", true},
		{project, "aiplatform.user", "serviceAccount:service-1001@gcp-sa-pubsub.iam.gserviceaccount.com", false},
		{project, "owner", "serviceAccount:service-1001@gcp-sa-pubsub.iam.gserviceaccount.com", false},
		{project, "container.serviceAgent", "serviceAccount:service-2002@container-engine-robot.iam.gserviceaccount.com", false},
		{project, "container.serviceAgent", "serviceAccount:service-1001@outsider.iam.gserviceaccount.com", false},
		{project, "editor", "serviceAccount:1001-compute@developer.gserviceaccount.com", true},
		{project, "editor", "serviceAccount:p@appspot.gserviceaccount.com", true},
		{project, "editor", "serviceAccount:2002-compute@developer.gserviceaccount.com", false},
		{project, "owner", "serviceAccount:1001@cloudbuild.gserviceaccount.com", false},
		{project, "owner", "deleted:user:gone@example.com?uid=1", true},
		{bucket, "storage.legacyBucketOwner", "projectOwner:p", true},
		{bucket, "storage.legacyBucketOwner", "projectViewer:p", false},
		{bucket, "storage.legacyBucketOwner", "projectOwner:other", false},
		{bucket, "storage.legacyObjectReader", "allUsers", false},
		{bucket, "pubsub.serviceAgent", "serviceAccount:service-1001@gcp-sa-pubsub.iam.gserviceaccount.com", false},
	} {
		objects := objectsOf(join(withPolicy(c.on, `{"role": "roles/`+c.role+`", "members": ["`+c.member+`"]}`)).Inventory)
		if o := objects[len(objects)-1]; (o.Origin != "") != c.aside || o.Exposure == "" {
			t.Errorf("%s %s: origin %q, exposure %q", c.role, c.member, o.Origin, o.Exposure)
		}
	}
}

func TestADatasetsCreatorIsSetAsideOnlyWhileItIsTheOneOwner(t *testing.T) {
	dataset, held := listed("bigquery/Dataset", "datasets/d", `{}`), resource("google_bigquery_dataset", `{"project": "p", "dataset_id": "d"}`)
	const stock = `{"role": "roles/bigquery.dataEditor", "members": ["projectEditor:p"]}, {"role": "roles/bigquery.dataViewer", "members": ["projectViewer:p"]},
		{"role": "roles/bigquery.dataOwner", "members": ["projectOwner:p", "user:a@example.com"`
	const stray = "unmanaged //bigquery.googleapis.com/projects/p/datasets/d roles/bigquery.dataOwner user:"
	want(t, join(withPolicy(dataset, stock+`]}`), held))
	want(t, join(withPolicy(dataset, stock+`, "user:b@example.com"]}`), held), stray+"a@example.com", stray+"b@example.com")
}

func TestAProjectsOnlyOwnerIsDoubtedWhereItIsLikelyTheCreator(t *testing.T) {
	const person, robot = `"user:a@example.com"`, `"serviceAccount:tf@seed.iam.gserviceaccount.com"`
	made, used := resource("google_project", `{"project_id": "p"}`), resource("google_project_iam_binding", `{"project": "p", "role": "roles/viewer"}`)
	inOrganization := project
	inOrganization.ancestors = []string{"projects/1001", "organizations/7"}
	for _, c := range []struct {
		on      asset
		held    tfstate.Resource
		owners  string
		doubted bool
	}{
		{project, used, person, true},
		{project, used, person + "," + robot, false},
		{inOrganization, made, robot, true},
		{inOrganization, made, person, false},
		{inOrganization, used, robot, false},
	} {
		strays := join(withPolicy(c.on, `{"role": "roles/owner", "members": [`+c.owners+`]}`)[1:], c.held).Unclaimed(nil)
		if len(strays) == 0 || (strays[0].Doubt != "") != c.doubted {
			t.Errorf("%s of %v with a %s: %+v", c.owners, c.on.ancestors, c.held.Type, strays)
		}
	}
}
