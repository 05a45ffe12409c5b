package gcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// assetAPI serves assets.list as its reference describes it, in pages far smaller than those asked for.
type assetAPI struct {
	mu       sync.Mutex
	requests []*http.Request
	// refuse may answer the nth request with a status and a body.
	refuse func(n int, r *http.Request) (int, string)
}

func startAPI(t *testing.T, paths ...string) *assetAPI {
	api, assets := &assetAPI{}, entries(paths...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.mu.Lock()
		defer api.mu.Unlock()
		api.requests = append(api.requests, r)
		if r.Method != http.MethodGet || r.Header.Get("Authorization") != "Bearer dummy" {
			t.Errorf("%s %s, as %q", r.Method, r.URL, r.Header.Get("Authorization"))
		}
		status, body := 0, ""
		if api.refuse != nil {
			status, body = api.refuse(len(api.requests), r)
		}
		if status == 0 {
			status, body = pageOf(assets, r)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	t.Setenv(endpointVariable, server.URL)
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "dummy")
	for _, name := range []string{"GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT", "GOOGLE_CLOUD_QUOTA_PROJECT"} {
		t.Setenv(name, "")
	}
	return api
}

func pageOf(assets []string, r *http.Request) (int, string) {
	const size = 20
	query, scope := r.URL.Query(), strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/v1/"), "/assets")
	scope = strings.NewReplacer("acme-platform", "161803398874", "acme-shop", "415926535897").Replace(scope)
	assets = slices.DeleteFunc(slices.Clone(assets), func(entry string) bool { return !slices.Contains(assetOf(parse(entry)).ancestors, scope) })
	if len(assets) == 0 {
		return refusal(403, "The caller does not have permission", "")
	}
	member := map[string]string{"RESOURCE": "resource", "IAM_POLICY": "iamPolicy"}[query.Get("contentType")]
	assets = slices.DeleteFunc(assets, func(entry string) bool { return parse(entry).Member(member) == nil })
	start, _ := strconv.Atoi(query.Get("pageToken"))
	end, next := min(start+size, len(assets)), ""
	if end < len(assets) {
		next = strconv.Itoa(end)
	}
	return http.StatusOK, fmt.Sprintf(`{"readTime": "2027-01-15T12:00:00Z", "assets": [%s], "nextPageToken": %q}`, strings.Join(assets[start:end], ","), next)
}

func refusal(status int, message, reason string) (int, string) {
	details := ""
	if reason != "" {
		details = fmt.Sprintf(`{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "domain": "googleapis.com", "reason": %q,
			"metadata": {"consumer": "projects/42", "service": "cloudasset.googleapis.com"}}`, reason)
	}
	return status, fmt.Sprintf(`{"error": {"code": %d, "message": %q, "details": [%s]}}`, status, message, details)
}

var now = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)

func readAPI(t *testing.T, request cloud.Request) cloud.Inventory {
	return must((&Provider{Now: now}).Read(t.Context(), request))
}

func scoped(scopes ...string) cloud.Request { return cloud.Request{Named: true, Scopes: scopes} }

func TestTheAPIGivesWhatAnExportDoes(t *testing.T) {
	api := startAPI(t, everyType...)
	t.Setenv("GOOGLE_CLOUD_QUOTA_PROJECT", "billed")
	got, expected := readAPI(t, scoped("organizations/314159265358")), readExports(t, cloud.Request{}, everyType...)
	expected.AsOf = now.Add(-usualLag)
	if diff := gocmp.Diff(expected, got, gocmp.Comparer(value.Equal), unpacked); diff != "" {
		t.Error(diff)
	}
	if r := api.requests[0]; len(api.requests) < 4 || r.URL.Query().Get("pageSize") != "1000" || r.Header.Get("X-Goog-User-Project") != "billed" {
		t.Errorf("%d requests, the first %v %v", len(api.requests), r.URL, r.Header)
	}
}

func TestARepeatedTokenEndsAListing(t *testing.T) {
	startAPI(t, clean...).refuse = func(int, *http.Request) (int, string) { return http.StatusOK, `{"nextPageToken": "again"}` }
	if got := readAPI(t, scoped("projects/acme-platform")); len(got.Listings) > 0 || !strings.Contains(got.Failures[0].Reason, "repeated a page token") {
		t.Errorf("listings %v, failures %v", got.Listings, got.Failures)
	}
}

func TestByDefaultEachProjectOfTheStatesIsListedOnce(t *testing.T) {
	api := startAPI(t, slices.Concat(clean, everyType)...)
	anywhere := (&cloud.Catalog{ManyAccounts: true, Place: func(r *tfstate.Resource) cloud.Place { return placeOf(r.ID) }}).NewHoldings()
	for _, account := range []string{"", "161803398874", "acme-platform", "foreign", "organizations/314159265358", "../../v2/x?y", "a b"} {
		anywhere.Add(&tfstate.Resource{ID: account})
	}
	anywhere.Close("state", now)
	got := readAPI(t, cloud.Request{States: []*cloud.Holdings{anywhere}})
	if !gocmp.Equal(got.Listings, []cloud.Listing{{Place: placeOf("acme-platform")}}) || len(got.Failures) != 1 || got.Failures[0].Account != "foreign" || got.Failures[0].Named {
		t.Errorf("listings %v, failures %v", got.Listings, got.Failures)
	}
	for _, r := range api.requests {
		if r.URL.Path != "/v1/projects/acme-platform/assets" && r.URL.Path != "/v1/projects/foreign/assets" {
			t.Errorf("asked for %s", r.URL)
		}
	}
}

func TestEachRefusalComesWithItsCure(t *testing.T) {
	patience := quotaPatience
	quotaPatience = 30 * time.Millisecond
	t.Cleanup(func() { quotaPatience = patience })
	for _, c := range []struct {
		scope                string
		status               int
		message, reason, fix string
	}{
		{"projects/p", 403, "Cloud Asset API has not been used in project 42 before or it is disabled.", "SERVICE_DISABLED", "gcloud services enable cloudasset.googleapis.com --project=42"},
		{"projects/p", 403, "The cloudasset.googleapis.com API requires a quota project, which is not set by default.", "SERVICE_DISABLED", "gcloud auth application-default set-quota-project p"},
		{"projects/p", 403, "", "USER_PROJECT_DENIED", "gcloud projects add-iam-policy-binding 42 --role=roles/serviceusage.serviceUsageConsumer"},
		{"projects/p", 403, "", "IAM_PERMISSION_DENIED", "gcloud projects add-iam-policy-binding p --role=roles/cloudasset.viewer"},
		{"folders/7", 403, "", "", "gcloud resource-manager folders add-iam-policy-binding 7 --role=roles/cloudasset.viewer"},
		{"organizations/8", 403, "", "", "gcloud organizations add-iam-policy-binding 8 --role=roles/cloudasset.viewer"},
		{"projects/p", 403, "", "ACCESS_TOKEN_SCOPE_INSUFFICIENT", "auth/cloud-platform"},
		{"projects/p", 403, "", "SECURITY_POLICY_VIOLATED", "perimeter"},
		{"projects/p", 401, "", "", "gcloud auth application-default login"},
		{"projects/p", 400, "", "", "Check its name"},
		{"projects/p", 429, "", "RATE_LIMIT_EXCEEDED", "ListAssets quota"},
	} {
		startAPI(t).refuse = func(int, *http.Request) (int, string) { return refusal(c.status, c.message, c.reason) }
		got := readAPI(t, scoped(c.scope))
		if len(got.Listings) > 0 || len(got.Failures) != 1 || !got.Failures[0].Named || !strings.Contains(got.Failures[0].Fix, c.fix) {
			t.Errorf("%d %s: %+v", c.status, c.reason, got)
		}
	}
}

func TestAThrottledOrFailingPageIsAskedForAgain(t *testing.T) {
	api := startAPI(t, clean...)
	expected := readAPI(t, scoped("projects/acme-platform"))
	api.requests, api.refuse = nil, func(n int, _ *http.Request) (int, string) {
		return refusal(map[int]int{2: 429, 3: 429, 5: 503}[n], "", "")
	}
	if diff := gocmp.Diff(expected, readAPI(t, scoped("projects/acme-platform")), unpacked); diff != "" || expected.Objects.Len() == 0 {
		t.Error(diff)
	}
}

func TestAListingThatFailsPartWayGivesNothing(t *testing.T) {
	startAPI(t, clean...).refuse = func(n int, _ *http.Request) (int, string) { return refusal(map[int]int{2: 403}[n], "", "") }
	if got := readAPI(t, scoped("projects/acme-platform")); got.Objects.Len() > 0 || len(got.Listings) > 0 || len(got.Failures) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestDeniedPoliciesHideOnlyGrants(t *testing.T) {
	startAPI(t, clean...).refuse = func(_ int, r *http.Request) (int, string) {
		return refusal(map[string]int{"IAM_POLICY": 403}[r.URL.Query().Get("contentType")], "", "")
	}
	managed := claimed(resourcesIn("testdata/estate/states/cluster.tfstate", "testdata/estate/states/bootstrap.tfstate"))
	inventory := readAPI(t, cloud.Request{States: managed})
	want(t, cloud.Join(table().catalog, &inventory, managed, nil), "unchecked google_project_iam_member.nodes",
		"unchecked google_service_account_iam_binding.backups", "unchecked google_storage_bucket_iam_member.backups")
	if f := inventory.Failures; len(f) != 1 || !strings.Contains(f[0].Reason, "cloudasset.assets.listIamPolicy") {
		t.Errorf("%+v", f)
	}
}

func TestWithAStorageEmulatorNothingIsAskedOfGoogleUnlessTheUserSaysSo(t *testing.T) {
	startAPI(t)
	t.Setenv("STORAGE_EMULATOR_HOST", "")
	connects := func(request cloud.Request) bool { // which sends nothing
		_, err := connect(t.Context(), backends.Access{}, request)
		return err == nil
	}
	foreign := cloud.Request{ForeignStores: []backends.Kind{backends.GCS}}
	if !connects(foreign) {
		t.Error("an endpoint of the user's own is not used")
	}
	t.Setenv(endpointVariable, "")
	if connects(foreign) || !connects(cloud.Request{}) {
		t.Error("the states' endpoint does not decide")
	}
	t.Setenv("STORAGE_EMULATOR_HOST", "127.0.0.1:9")
	if connects(cloud.Request{}) || !connects(scoped()) {
		t.Error("the emulator does not decide, or --cloud does not override it")
	}
}

func TestAnInterruptEndsTheWaitForQuota(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	startAPI(t).refuse = func(int, *http.Request) (int, string) {
		cancel()
		return refusal(429, "", "")
	}
	if _, err := (&Provider{}).Read(ctx, scoped("projects/p")); !errors.Is(err, context.Canceled) {
		t.Errorf("error: %v", err)
	}
}

func TestAnUnreachableServiceIsOneWaitAndAFailureOfEachScope(t *testing.T) {
	startAPI(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	t.Setenv(endpointVariable, closed.URL)
	var scopes []string
	for i := range 5 * listings {
		scopes = append(scopes, fmt.Sprint("folders/", i))
	}
	got := readAPI(t, scoped(scopes...))
	if len(got.Failures) != len(scopes) || slices.ContainsFunc(got.Failures, func(f cloud.Failure) bool { return !strings.Contains(f.Reason, "could not be reached") }) {
		t.Errorf("%+v", got)
	}
}

func TestAskingForGoogleCloudWithNoProjectIsAGap(t *testing.T) {
	api := startAPI(t)
	if got := readAPI(t, scoped()); len(got.Failures) != 1 || !got.Failures[0].Named || len(api.requests) > 0 {
		t.Errorf("%+v", got)
	}
}
