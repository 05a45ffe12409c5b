package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Evaluate runs the rules over the facts and gives the finished report.
func Evaluate(facts *Facts, rules []*Rule, settings *Settings, now time.Time) *Report {
	report := &Report{Schema: Schema, Scope: facts.Scope, Gaps: slices.Clone(facts.Gaps)}
	report.Scope.Time = now.UTC().Truncate(time.Second)
	for _, state := range facts.States {
		report.States = append(report.States, entryOf(state))
	}
	pass := &Pass{Facts: facts, Settings: settings, Now: now, Views: report, analyses: map[any]any{}}
	for _, pass.rule = range rules {
		report.Scope.Rules = append(report.Scope.Rules, pass.rule.ID)
		pass.rule.Check(pass)
	}
	facts.Mask.Scrub(report, facts.PublicNames(report.Scope.Rules...))
	report.sort()
	report.fingerprint()
	settings.apply(report, now)
	report.sort()
	return report
}

func entryOf(s *State) StateEntry {
	return StateEntry{
		URI: s.URI, Status: s.Status, Workspace: s.Workspace, Root: s.Root(),
		Format: s.Format, TerraformVersion: s.TerraformVersion, Serial: s.Serial, Lineage: s.Lineage,
		Managed: s.Managed, Data: s.Data, Outputs: len(s.Outputs),
		Encrypted: s.Encrypted, Size: s.Object.Size, Modified: s.Object.Modified.UTC(),
	}
}

// PublicNames lists the names of states and roots, which are no secrets even
// where a state marks the same text sensitive: commands must keep them whole.
func (f *Facts) PublicNames(more ...string) []string {
	names := slices.Concat(more, f.Scope.Sources)
	for _, state := range f.States {
		names = append(names, state.URI)
	}
	for _, lock := range f.Locks {
		names = append(names, lock.URI)
	}
	if f.Code != nil {
		for _, root := range f.Code.Roots {
			names = append(names, root.Dir)
		}
	}
	return names
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		if a.Severity != b.Severity {
			return cmp.Compare(b.Severity, a.Severity)
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.State, b.State), strings.Compare(a.Subject, b.Subject),
			strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Incident, b.Incident))
	})
	slices.SortFunc(r.Gaps, func(a, b Gap) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Reason, b.Reason))
	})
	r.Gaps = slices.Compact(r.Gaps)
	slices.SortFunc(r.Scope.NotChecked, func(a, b Skipped) int {
		return cmp.Or(strings.Compare(a.Subject, b.Subject), strings.Compare(a.Reason, b.Reason))
	})
	r.Scope.NotChecked = slices.Compact(r.Scope.NotChecked)
	slices.SortFunc(r.SetAside, func(a, b SetAside) int {
		return slices.Compare([]string{a.Type, a.Account, a.Region, a.ID, a.Reason}, []string{b.Type, b.Account, b.Region, b.ID, b.Reason})
	})
	for _, list := range []*[]string{&r.Scope.Identities, &r.Scope.Accounts, &r.Scope.Regions, &r.Scope.Checked} {
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
}

// fingerprint runs after masking, so that none is the hash of a secret.
// Findings that are otherwise alike are told apart by their order.
func (r *Report) fingerprint() {
	seen := map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		identity := fmt.Sprintf("%q", []string{f.Rule, cmp.Or(f.State, f.File), f.Subject, f.Incident})
		seen[identity]++
		sum := sha256.Sum256(fmt.Append(nil, identity, seen[identity]))
		f.Fingerprint = hex.EncodeToString(sum[:12])
	}
}
