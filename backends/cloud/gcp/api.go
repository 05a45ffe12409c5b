package gcp

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"
	"golang.org/x/sync/errgroup"
	"google.golang.org/api/cloudasset/v1"
	"google.golang.org/api/option"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
	"stateaudit/backends/gcpapi"
	"stateaudit/backends/value"
)

// endpointVariable is gcloud's own.
const endpointVariable = "CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDASSET"

const (
	pageSize = 1000 // the most that the API allows
	listings = 8    // at once
)

// quotaPatience outlasts the minute by which the API counts requests.
var quotaPatience = 90 * time.Second

// content is one of the things that a listing can say of each asset.
type content struct {
	name, flag, permission string
}

var (
	resourceContent = content{"RESOURCE", "--content-type=resource", "cloudasset.assets.listResource"}
	policyContent   = content{"IAM_POLICY", "--content-type=iam-policy", "cloudasset.assets.listIamPolicy"}
)

// readAPI lists the named scopes, or else the projects of the states' resources.
func (e *estate) readAPI(ctx context.Context, access backends.Access) {
	if len(e.request.Scopes) == 0 && len(e.projects()) == 0 {
		e.fail(cloud.Failure{Named: e.request.Named, Reason: "no state names a Google Cloud project",
			Fix: "Name what to compare: --cloud gcp:projects/ID, gcp:folders/NUMBER or gcp:organizations/NUMBER."})
		return
	}
	service, err := connect(ctx, access, e.request)
	if err != nil {
		e.fail(failure(err, "", e.request.Named))
		return
	}
	if len(e.request.Scopes) > 0 {
		e.listAll(ctx, service, e.request.Scopes)
		return
	}
	// Ids go first, so that a project which is also known by its number is listed once.
	for _, numbers := range []bool{false, true} {
		e.listAll(ctx, service, slices.DeleteFunc(e.projects(), func(scope string) bool {
			return isNumber(accountOf(scope)) != numbers || e.Aliases[accountOf(scope)] != ""
		}))
	}
}

// projects are the scopes that the states name. A state's word goes into no URL unchecked.
func (e *estate) projects() (scopes []string) {
	for place := range e.request.Places() {
		if scope := "projects/" + place.Account; CheckScope(scope) == nil {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

func connect(ctx context.Context, access backends.Access, request cloud.Request) (*cloudasset.Service, error) {
	endpoint := os.Getenv(endpointVariable)
	emulated := slices.Contains(request.ForeignStores, backends.GCS) || os.Getenv("STORAGE_EMULATOR_HOST") != ""
	if emulated && endpoint == "" && !request.Named {
		return nil, &backends.Problem{
			Reason: "Google Cloud was not asked, since its storage is an emulator or another endpoint",
			Fix:    "Pass --cloud gcp or --inventory, or set " + endpointVariable + ".",
		}
	}
	client, err := gcpapi.Client(ctx, access)
	if err != nil {
		return nil, err
	}
	options := []option.ClientOption{option.WithHTTPClient(client)}
	if endpoint != "" {
		if !strings.HasPrefix(endpoint, "https://") && !strings.HasPrefix(endpoint, "http://") {
			return nil, &backends.Problem{Reason: endpointVariable + " is not a URL", Fix: "Start it with https://, or unset it."}
		}
		options = append(options, option.WithEndpoint(strings.TrimSuffix(endpoint, "/")+"/"))
	}
	return cloudasset.NewService(ctx, options...)
}

func (e *estate) listAll(ctx context.Context, service *cloudasset.Service, scopes []string) {
	type result struct {
		resources, policies    *survey
		resourceErr, policyErr error
	}
	scopes = slices.Compact(slices.Sorted(slices.Values(scopes)))
	results := make([]result, len(scopes))
	// A service that does not answer for one scope is not waited for again for each of the others.
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var group errgroup.Group
	group.SetLimit(listings)
	for i, scope := range scopes {
		group.Go(func() error {
			r := &results[i]
			if r.resources, r.resourceErr = list(ctx, service, scope, resourceContent); r.resourceErr == nil {
				r.policies, r.policyErr = list(ctx, service, scope, policyContent)
			}
			if _, unreachable := errors.AsType[*net.OpError](r.resourceErr); unreachable {
				giveUp(r.resourceErr)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in the results
	for i, r := range results {
		if err := cmp.Or(r.resourceErr, r.policyErr); err != nil {
			f := failure(err, accountOf(scopes[i]), len(e.request.Scopes) > 0)
			if r.resourceErr == nil {
				f.Types = table().grantTypes
			}
			e.fail(f)
		}
		if r.resourceErr != nil {
			continue
		}
		r.resources.accounts[accountOf(scopes[i])] = true
		e.merge(r.resources, table().resourceTypes)
		if r.policyErr == nil {
			r.policies.accounts = r.resources.accounts // a project with no policy has no grant
			e.merge(r.policies, table().grantTypes)
		}
	}
}

// list gives nothing of use with an error: half a listing would part nodes from their cluster.
func list(ctx context.Context, service *cloudasset.Service, scope string, of content) (*survey, error) {
	s := newSurvey()
	call := service.Assets.List(scope).ContentType(of.name).PageSize(pageSize).Context(ctx)
	return s, backends.Pages(func(token string) (string, error) {
		if token != "" {
			call.PageToken(token)
		}
		page, err := patiently(ctx, call)
		if err != nil {
			return "", cmp.Or(context.Cause(ctx), explain(err, scope, of))
		}
		for _, listed := range page.Assets {
			a, err := fromAPI(listed)
			if err != nil {
				return "", &backends.Problem{Reason: "Cloud Asset Inventory sent an asset that cannot be read", Fix: "Check the endpoint, then run again."}
			}
			s.add(a)
		}
		return page.NextPageToken, nil
	})
}

// patiently retries a page, which this client library does not do by itself.
func patiently(ctx context.Context, call *cloudasset.AssetsListCall) (*cloudasset.ListAssetsResponse, error) {
	quota := gax.Backoff{Initial: 4 * backends.FirstBackoff, Max: quotaPatience / 6}
	fault := gax.Backoff{Initial: backends.FirstBackoff, Max: backends.MaxBackoff}
	start, faults := time.Now(), 0
	for {
		page, err := call.Do()
		var pause time.Duration
		switch status := gcpapi.Status(err); {
		case err == nil:
			return page, nil
		case overQuota(err) && time.Since(start) < quotaPatience:
			pause = quota.Pause()
		case (status == 0 || status >= http.StatusInternalServerError) && faults+1 < backends.MaxAttempts:
			pause, faults = fault.Pause(), faults+1
		default:
			return nil, err
		}
		if err := gax.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func fromAPI(listed *cloudasset.Asset) (asset, error) {
	encoded, err := listed.MarshalJSON()
	if err != nil {
		return asset{}, err
	}
	v, err := value.Parse(encoded)
	return assetOf(v), err
}
