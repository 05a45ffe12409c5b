// Package aws reads the live inventory of AWS accounts through each service's
// own list calls. A resource type is a row of the table in table.go.
package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"golang.org/x/sync/semaphore"

	"stateaudit/backends"
	"stateaudit/backends/awsapi"
	"stateaudit/backends/cloud"
)

// Provider implements cloud.Provider.
type Provider struct {
	Sessions *awsapi.Sessions
	// Identities reach one account each. One with no profile or role is the SDK's own chain.
	Identities []backends.Access
	// Regions default to all that are enabled.
	Regions []string
}

// maxRequests bounds the requests in flight for one account.
const maxRequests = 48

// An account's objects are held unpacked until all of them are read. So only so many accounts
// are read at once, each counting for as many objects as the states have resources in it.
const (
	maxObjectsInFlight = 50_000
	minAccountWeight   = maxObjectsInFlight / 32
)

// Catalog implements cloud.Provider.
func (*Provider) Catalog() *cloud.Catalog { return Catalog() }

// Read implements cloud.Provider. An identity that the user did not name is
// used only if the states may hold something in its account.
func (p *Provider) Read(ctx context.Context, request cloud.Request) (cloud.Inventory, error) {
	r := &run{places: request.Places(), claimed: sync.OnceValue(func() *claimed { return claimedBy(request) })}
	roles := slices.ContainsFunc(p.Identities, func(access backends.Access) bool { return access.RoleARN != "" })
	var (
		seen  sync.Map
		group sync.WaitGroup
	)
	inFlight := semaphore.NewWeighted(maxObjectsInFlight)
	for _, access := range p.Identities {
		group.Go(func() {
			// With roles to assume, the identity that assumes them is only a means.
			named := access.RoleARN != "" || !roles && (request.Named || access.Profile != "")
			a, err := p.signIn(ctx, r, access, !named && slices.Contains(request.ForeignStores, backends.S3))
			if err != nil {
				r.fail(cloud.Failure{Named: named}, err)
				return
			}
			if !named && r.resourcesIn(a.id)+r.resourcesIn("") == 0 {
				return
			}
			weight := min(max(r.resourcesIn(a.id), minAccountWeight), maxObjectsInFlight)
			if _, again := seen.LoadOrStore(a.id, true); !again && inFlight.Acquire(ctx, weight) == nil {
				defer inFlight.Release(weight)
				a.read(p.Regions, named)
			}
		})
	}
	group.Wait()
	slices.Sort(r.inventory.Identities)
	return r.inventory, ctx.Err()
}

// run is the state of one Read.
type run struct {
	places  map[cloud.Place]int
	claimed func() *claimed

	mu        sync.Mutex // guards the inventory, and each account's objects
	inventory cloud.Inventory
}

func (r *run) resourcesIn(account string) (count int64) {
	for at, n := range r.places {
		if at.Account == account {
			count += int64(n)
		}
	}
	return count
}

func (r *run) fail(failure cloud.Failure, err error) {
	failure.Reason = err.Error()
	if problem, ok := errors.AsType[*backends.Problem](err); ok {
		failure.Fix = problem.Fix
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inventory.Failures = append(r.inventory.Failures, failure)
}

// account is the reading of one account.
type account struct {
	*run
	ctx       context.Context
	id        string
	partition string
	config    aws.Config
	slots     chan struct{}
	objects   []*object
}

func (p *Provider) signIn(ctx context.Context, r *run, access backends.Access, foreignStore bool) (*account, error) {
	if access.Region == "" && len(p.Regions) > 0 {
		access.Region = p.Regions[0] // which settles the partition
	}
	config, err := p.Sessions.Config(ctx, access)
	if err != nil {
		return nil, err
	}
	client := sts.NewFromConfig(config)
	if foreignStore && client.Options().BaseEndpoint == nil {
		return nil, &backends.Problem{Reason: "not asked: the states lie in a store that is not AWS's", Fix: "Pass --cloud aws if these credentials are AWS's."}
	}
	caller, err := client.GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, awsapi.Explain(err, "sts:GetCallerIdentity")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inventory.Identities = append(r.inventory.Identities, val(caller.Arn))
	who, _ := arn.Parse(val(caller.Arn))
	return &account{run: r, ctx: ctx, id: val(caller.Account), partition: who.Partition, config: patient(config), slots: make(chan struct{}, maxRequests)}, nil
}

// throttledAttempts lets a throttled call wait for about half a minute.
const throttledAttempts = 32

// patient retries a throttled call for longer than any other: some of these APIs allow five calls a second.
func patient(config aws.Config) aws.Config {
	standard := config.Retryer
	config.Retryer = func() aws.Retryer { return retry.AddWithMaxAttempts(patientRetryer{standard()}, throttledAttempts) }
	return config
}

func (a *account) read(regions []string, asked bool) {
	named := len(regions) > 0
	if !named {
		regions = a.enabledRegions()
	}
	var group sync.WaitGroup
	for _, region := range append(slices.Compact(slices.Sorted(slices.Values(regions))), cloud.Global) {
		at := newRegion(a, region, named)
		for _, l := range table {
			if l.global == (region == cloud.Global) {
				group.Go(func() { at.list(l) })
			}
		}
	}
	group.Wait()
	found := index(a.objects)
	relateMembers(found)
	for _, l := range table {
		if l.relate != nil {
			l.relate(found)
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, o := range a.objects {
		a.inventory.Objects.Add(o.finish())
	}
	if !asked {
		a.inventory.Incidental = append(a.inventory.Incidental, a.id)
	}
}

// enabledRegions falls back on those that the states name.
func (a *account) enabledRegions() (regions []string) {
	reply, err := ec2.NewFromConfig(a.config).DescribeRegions(a.ctx, nil)
	if err == nil {
		for _, region := range reply.Regions {
			if val(region.OptInStatus) != "not-opted-in" {
				regions = append(regions, val(region.RegionName))
			}
		}
		return regions
	}
	problem := &backends.Problem{
		Reason: "only the states' own regions were scanned: " + explain(err).Error(),
		Fix:    "Grant ec2:DescribeRegions to the auditing identity, or pass --region.",
	}
	a.fail(cloud.Failure{Place: cloud.Place{Account: a.id}, Named: true}, problem)
	for at := range a.places {
		if (at.Account == a.id || at.Account == "") && regionName.MatchString(at.Region) {
			regions = append(regions, at.Region)
		}
	}
	return regions
}

// CheckRegions refuses what cannot be a region's name, which would otherwise fail every listing.
func CheckRegions(regions []string) error {
	for _, region := range regions {
		if !regionName.MatchString(region) {
			return fmt.Errorf("%q is no AWS region; spell it like eu-west-1", region)
		}
	}
	return nil
}
