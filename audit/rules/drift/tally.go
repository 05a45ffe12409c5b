package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
)

// tally accounts for every managed resource of the states.
type tally struct {
	verified   map[string]*audit.TypeCoverage // by type
	unverified map[string]*audit.Unverified   // by reason
}

func newTally() tally {
	return tally{map[string]*audit.TypeCoverage{}, map[string]*audit.Unverified{}}
}

// add takes a resource, and why it was not verified, if it was not.
func (t tally) add(r *cloud.Managed, reason string) {
	if reason == "" {
		if t.verified[r.Type] == nil {
			t.verified[r.Type] = &audit.TypeCoverage{Type: r.Type, Compared: slices.Clone(r.Row.Compared)}
		}
		t.verified[r.Type].Verified++
		return
	}
	if t.unverified[reason] == nil {
		t.unverified[reason] = &audit.Unverified{Reason: reason}
	}
	u := t.unverified[reason]
	if u.Count++; !slices.Contains(u.Types, r.Type) {
		u.Types = append(u.Types, r.Type)
	}
	if n := len(u.States); n == 0 || u.States[n-1] != r.State {
		u.States = append(u.States, r.State)
	}
}

// outcome says why a resource was not verified; it is empty if it was.
func outcome(match *cloud.Match, r *cloud.Managed, behind bool) string {
	switch {
	case r.Place.Account != "" && !match.Scanned(r.Place.Account):
		return r.Place.Account + cloud.NotScanned
	case len(match.Inventory.Listings) == 0:
		return "their cloud could not be read"
	case r.Row == nil:
		return "their types are not compared"
	case behind:
		return cloud.Lagging
	case len(r.Holds)+len(r.Lists) == 0:
		return "they name nothing that is listed"
	}
	for _, h := range r.Holds {
		if h.Unchecked != "" {
			return h.Unchecked
		}
	}
	return ""
}

// count completes the tally with the resources of no compared cloud, and puts it in the report.
func (s *survey) count() {
	for _, state := range s.States {
		for r := range state.Resources.All() {
			compared := slices.ContainsFunc(s.Cloud.Matches, func(match *cloud.Match) bool { return match.Catalog.Manages(r) })
			if !compared && !r.Data && !state.Backup() {
				s.tally.add(&cloud.Managed{State: state.URI, Resource: r}, "their providers are not compared with a cloud")
			}
		}
	}
	coverage := &audit.CloudCoverage{}
	for _, match := range s.Cloud.Matches {
		coverage.Objects += match.Inventory.Objects.Len()
	}
	for _, name := range slices.Sorted(maps.Keys(s.tally.verified)) {
		coverage.Types = append(coverage.Types, *s.tally.verified[name])
		coverage.Verified += s.tally.verified[name].Verified
	}
	coverage.Managed = coverage.Verified
	for _, reason := range slices.Sorted(maps.Keys(s.tally.unverified)) {
		u := s.tally.unverified[reason]
		u.Types, u.States = sorted(u.Types), sorted(u.States)
		coverage.Unverified, coverage.Managed = append(coverage.Unverified, *u), coverage.Managed+u.Count
		if strings.HasSuffix(reason, cloud.NotScanned) {
			s.skip(audit.Some(u.States, 5), reason+", so "+audit.Count(u.Count, "resource")+" went unchecked", "Reach it with --profile, --role-arn, --region or --cloud.")
		}
	}
	s.Views.Cloud = coverage
	s.Views.Scope.Checked = append(s.Views.Scope.Checked, fmt.Sprintf("%d of %s against the cloud", coverage.Verified, audit.Count(coverage.Managed, "resource")))
}
