package drift

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
)

// cover tells what was compared and what was not.
func (s *survey) cover() {
	scope, compared, managed := &s.Views.Scope, false, false
	for _, match := range s.Cloud.Matches {
		scope.Identities = append(scope.Identities, match.Inventory.Identities...)
		for _, listing := range match.Inventory.Listings {
			if scope.Accounts = append(scope.Accounts, listing.Account); listing.Region != cloud.Global {
				scope.Regions = append(scope.Regions, listing.Region)
			}
		}
		s.failures(match)
		for _, name := range slices.Sorted(maps.Keys(match.Inventory.Skipped)) {
			s.skip(name, audit.Count(match.Inventory.Skipped[name], "object")+" of a type that is not compared", "")
		}
		compared = compared || match.Reached() || len(match.States) == 0 && len(match.Inventory.Listings) > 0
		managed = managed || len(match.States) > 0
	}
	if len(s.Cloud.Matches) > 0 {
		s.count()
	}
	if compared || len(s.States) == 0 {
		return
	}
	why := "the states hold nothing of AWS or Google Cloud"
	switch {
	case s.Cloud.Off:
		why = "--cloud none was given"
	case managed && (scope.Command == "drift" || s.Cloud.Named):
		s.wrongTarget()
		fallthrough
	case managed || s.Cloud.Named:
		why = "none of the states' accounts or projects could be read"
	}
	scope.Notices = append(scope.Notices, "No cloud was compared: "+why+".")
}

func (s *survey) wrongTarget() {
	accounts := map[string]bool{}
	var ways []string
	for _, match := range s.Cloud.Matches {
		if slices.ContainsFunc(match.Inventory.Failures, func(f cloud.Failure) bool { return f.Named && f.Account == "" }) {
			return // that gap gives the true cause
		}
		for _, at := range match.Places() {
			accounts[at.Account] = true
		}
		if len(match.States) > 0 {
			ways = append(ways, match.Catalog.Reach)
		}
	}
	delete(accounts, "")
	reason := "wrong target: none of the states' accounts (" + cmp.Or(audit.Some(slices.Sorted(maps.Keys(accounts)), 5), "unnamed") + ") could be read"
	if who := s.Views.Scope.Identities; len(who) > 0 {
		reason += " by " + strings.Join(who, ", ")
	}
	s.Views.Gaps = append(s.Views.Gaps, audit.Gap{
		Source: "cloud", Reason: reason,
		Fix: strings.Join(append(ways, "To compare only code, states and history, pass --cloud none."), " "),
	})
}

func (s *survey) skip(subject, reason, fix string) {
	s.Views.Scope.NotChecked = append(s.Views.Scope.NotChecked, audit.Skipped{Subject: subject, Reason: reason, Fix: fix})
}

// failures makes a gap of each failed read that was asked for or lies where something
// is managed. The rest were tried in passing, and are told once for each place.
func (s *survey) failures(match *cloud.Match) {
	managed := map[cloud.Place]bool{}
	for _, at := range match.Places() {
		managed[at], managed[cloud.Place{Account: at.Account, Region: cloud.Global}] = true, true
	}
	type cause struct{ account, reason, fix string }
	gaps, passing := map[cause][]string{}, map[string][]string{}
	for _, f := range match.Inventory.Failures {
		where := strings.TrimSpace(match.Catalog.Name + " " + f.Place.String())
		at := cloud.Place{Account: match.Account(f.Account), Region: cmp.Or(f.Region, cloud.Global)}
		switch about := s.Mask.Text(f.Object.Name); {
		case about != "" && match.Misses(f.Object):
			gaps[cause{where, f.Reason, f.Fix}] = append(gaps[cause{where, f.Reason, f.Fix}], about)
		case about != "":
			s.skip(where+" "+about, f.Reason, f.Fix)
		case f.Named || f.Account != "" && managed[at]:
			gaps[cause{where, f.Reason, f.Fix}] = append(gaps[cause{where, f.Reason, f.Fix}], f.Types...)
		case len(f.Types) == 0:
			s.skip(where, f.Reason, f.Fix)
		default:
			passing[where] = append(passing[where], f.Reason)
		}
	}
	for c, hidden := range gaps {
		gap := audit.Gap{Source: c.account, Reason: c.reason, Fix: c.fix}
		if len(hidden) > 0 {
			gap.Reason += ", so these were not checked: " + audit.Some(sorted(hidden), 8)
		}
		s.Views.Gaps = append(s.Views.Gaps, gap)
	}
	for where, reasons := range passing {
		s.skip(where, "nothing is managed there, and "+audit.Some(sorted(reasons), 2), "Pass --region to choose the regions.")
	}
}

func sorted(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
