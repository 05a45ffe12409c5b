package gcp

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
)

// estate joins surveys into an Inventory.
type estate struct {
	cloud.Inventory
	request  cloud.Request
	items    packed.List[item, *item]
	policies packed.List[policy, *policy]
	listed   map[string][]string // types by account, under any of its names
	// only, if set, is the accounts whose items count.
	only map[string]bool
	// owned is the projects that are resources of the states.
	owned func() map[cloud.Key]bool
}

func newEstate(request cloud.Request) *estate {
	return &estate{
		Inventory: cloud.Inventory{Aliases: map[string]string{}, Skipped: map[string]int{}},
		request:   request, listed: map[string][]string{},
		owned: sync.OnceValue(func() map[cloud.Key]bool {
			projects := map[cloud.Key]bool{}
			for key, owns := range request.Claimed() {
				if owns && key.Type == "google_project" {
					projects[key] = true
				}
			}
			return projects
		}),
	}
}

func (e *estate) fail(f cloud.Failure) { e.Failures = append(e.Failures, f) }

// asOf notes when a part of the inventory was taken. The whole is as old as its oldest part.
func (e *estate) asOf(taken time.Time) {
	if taken = taken.Add(-usualLag); e.AsOf.IsZero() || taken.Before(e.AsOf) {
		e.AsOf = taken
	}
}

// merge adds a survey that holds every object of the types.
func (e *estate) merge(s *survey, types []string) {
	e.items.Take(&s.items)
	e.policies.Take(&s.policies)
	maps.Copy(e.Aliases, s.aliases)
	for kind, count := range s.skipped {
		e.Skipped[kind] += count
	}
	for account := range s.accounts {
		e.listed[account] = append(e.listed[account], types...)
	}
}

func (e *estate) account(name string) string { return cmp.Or(e.Aliases[name], name) }

// inUse is the accounts of the states' resources.
func (e *estate) inUse() map[string]bool {
	accounts := map[string]bool{}
	for place := range e.request.Places() {
		accounts[e.account(place.Account)] = true
	}
	return accounts
}

// coverage is the types listed in each account. Grants count only with what they are on.
func (e *estate) coverage() map[string]map[string]bool {
	all := map[string]map[string]bool{}
	for account, types := range e.listed {
		if account = e.account(account); all[account] == nil {
			all[account] = map[string]bool{}
		}
		for _, name := range types {
			all[account][name] = true
		}
	}
	for account, types := range all {
		for _, r := range table().rows {
			if len(r.iam) > 0 && !types[r.keyType()] {
				delete(types, r.grantType())
			}
		}
		if len(types) == 0 || account == "" {
			delete(all, account)
		}
	}
	return all
}

func (e *estate) inventory() cloud.Inventory {
	all := e.relations()
	for i := range e.items.Len() {
		it := e.item(i)
		if first, kept := all.byName.First(it.Name); !kept || first != i {
			continue
		}
		all.settle(it)
		if e.Objects.Add(&it.Object); it.truncated {
			e.failTruncated(it)
		}
	}
	for p := range e.policies.All() {
		switch on := all.find(p.on); {
		case on == nil || len(on.row.iam) == 0:
		case p.truncated:
			e.failTruncated(on)
		default:
			for _, grant := range e.grants(on, p.bindings) {
				e.Objects.Add(&grant)
			}
		}
	}
	coverage := e.coverage()
	for _, account := range slices.Sorted(maps.Keys(coverage)) {
		listing := cloud.Listing{Place: placeOf(account)}
		if types := coverage[account]; len(types) < len(table().resourceTypes)+len(table().grantTypes) {
			listing.Types = slices.Sorted(maps.Keys(types))
		}
		e.Listings = append(e.Listings, listing)
	}
	return e.Inventory
}

func (e *estate) failTruncated(it *item) {
	e.fail(cloud.Failure{Place: it.Place, Object: it.Key, Reason: "Cloud Asset Inventory cut short its record of " + it.Name,
		Fix: "Check this resource with terraform plan."})
}

// item unpacks one, with names in place of numbers.
func (e *estate) item(i int) *item {
	it := e.items.At(i)
	it.Account, it.Name = e.account(it.Account), e.Unalias(it.Name)
	it.parts = split(it.Name)
	return it
}
