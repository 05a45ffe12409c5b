package aws

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"

	"stateaudit/backends/cloud"
)

// region is the reading of one region, or of an account's global services.
type region struct {
	*account
	place  cloud.Place
	named  bool
	config aws.Config
	vpcs   func() ([]vpc, error) // several listings need to know the default VPC
}

func newRegion(a *account, name string, named bool) *region {
	r := &region{account: a, place: cloud.Place{Account: a.id, Region: name}, named: named, config: a.config}
	if name != cloud.Global {
		r.config.Region = name
	}
	r.vpcs = sync.OnceValues(r.describeVPCs)
	return r
}

// scan is one listing under way in one region. Its calls record their own
// failures, so that a listing is written as if none could fail.
type scan struct {
	*region
	*outcome
	about  *object // set while one object's details are read
	faulty bool    // one of those could not be
}

type outcome struct {
	service string
	guard   sync.Mutex
	found   []*object
	err     error
}

// list keeps nothing of a listing that failed: its objects may be misjudged.
func (r *region) list(l *listing) {
	if l.onlyIfClaimed && !r.claimed().mayLieIn(l.rows[0].name, r.place.Region) {
		return
	}
	s := &scan{region: r, outcome: &outcome{service: l.service}}
	if l.read(s); s.err != nil {
		r.run.fail(cloud.Failure{Place: r.place, Types: l.types(), Named: r.named}, s.err)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.objects = append(r.objects, s.found...)
	r.inventory.Listings = append(r.inventory.Listings, cloud.Listing{Place: r.place, Types: l.types()})
}

func (s *scan) fail(err error) {
	if s.about != nil {
		s.faulty = true
		s.run.fail(cloud.Failure{Place: s.place, Object: s.about.Key}, err)
		return
	}
	s.guard.Lock()
	defer s.guard.Unlock()
	if s.err == nil {
		s.err = err
	}
}

// maxDetails is how many of one listing's objects are asked after at once.
const maxDetails = 8

// each reads the items side by side.
func each[Item any](all []Item, read func(Item)) {
	var group errgroup.Group
	group.SetLimit(maxDetails)
	for _, item := range all {
		group.Go(func() error { read(item); return nil })
	}
	_ = group.Wait() // failures are the scan's
}

// found is an account's objects, for listings that relate to others.
type found struct {
	all   []*object
	byKey map[cloud.Key]*object
}

func index(all []*object) found {
	f := found{all, make(map[cloud.Key]*object, len(all))}
	for _, o := range all {
		f.byKey[o.Key] = o
	}
	return f
}

func (f found) of(typeName string) (some []*object) {
	for _, o := range f.all {
		if o.Type == typeName {
			some = append(some, o)
		}
	}
	return some
}

// beside finds an object in the region of another; it is nil if there is none.
func (f found) beside(o *object, typeName, name string) *object {
	return f.byKey[cloud.Key{Type: typeName, Place: o.Place, Name: name}]
}

// relateMembers puts under each object those that it names as its members.
func relateMembers(all found) {
	for _, o := range all.all {
		for _, key := range o.members {
			if member := all.beside(o, key.Type, key.Name); member != nil {
				member.under(o.Type, o.Name).aside(true, cloud.Implied, "part of an "+o.Type)
			}
		}
	}
}
