// Package gcp reads Google Cloud from Cloud Asset Inventory, through its API or
// from a saved export, and says what the google provider's resources hold in it.
package gcp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
)

// Role is the predefined role that allows the listings.
const Role = "roles/cloudasset.viewer"

// Permissions are all that Read needs. The last is checked on the quota project.
var Permissions = []string{resourceContent.permission, policyContent.permission, "serviceusage.services.use"}

// How far the inventory trails the cloud, as Google's list of asset types gives it.
const (
	usualLag    = 10 * time.Minute
	syncedLag   = 7 * time.Hour
	policyLag   = 36 * time.Hour
	identityLag = 7 * 24 * time.Hour
)

// Provider implements cloud.Provider.
type Provider struct {
	Exports []string // files of gcloud asset list, read in place of the API
	Access  backends.Access
	Now     time.Time
}

var _ cloud.Provider = (*Provider)(nil)

// Catalog implements cloud.Provider.
func (*Provider) Catalog() *cloud.Catalog { return table().catalog }

// Read implements cloud.Provider.
func (p *Provider) Read(ctx context.Context, request cloud.Request) (cloud.Inventory, error) {
	e := newEstate(request)
	if len(p.Exports) > 0 {
		e.readExports(ctx, p.Exports)
	} else {
		e.readAPI(ctx, p.Access)
		e.asOf(p.Now)
	}
	return e.inventory(), ctx.Err()
}

var scopeName = regexp.MustCompile(`^(projects/([a-z0-9][a-z0-9.-]*:)?[a-z0-9][a-z0-9-]*|(folders|organizations)/[0-9]+)$`)

// CheckScope refuses what cannot be listed.
func CheckScope(scope string) error {
	if !scopeName.MatchString(scope) {
		return fmt.Errorf("%q is not projects/ID, folders/NUMBER or organizations/NUMBER", scope)
	}
	return nil
}

// failure tells of an error in the words of its Problem.
func failure(err error, account string, named bool) cloud.Failure {
	f := cloud.Failure{Named: named, Reason: err.Error()}
	if problem, ok := errors.AsType[*backends.Problem](err); ok {
		f.Fix = problem.Fix
	}
	if account != "" {
		f.Place = placeOf(account)
	}
	return f
}
