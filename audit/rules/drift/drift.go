// Package drift judges the states against the live inventory of any cloud.
package drift

import (
	"embed"
	"slices"
	"strings"
	"time"
	"unique"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
)

//go:embed pages
var pages embed.FS

// Rules is the family.
var Rules = audit.Documented(pages, unmanaged, missing, changed, unhealthy)

const needs = audit.NeedCloud | audit.NeedLocks

// survey is every difference, each given to the one rule that answers for it.
type survey struct {
	*audit.Pass
	states    map[string]*audit.State
	busy      map[string]run // by state
	lastWrite time.Time      // of any state

	strays  []stray
	losses  []*loss
	changes []*change
	ailing  []audit.Finding

	changeOf map[cloud.Ref]*change // in the match being surveyed
	tally    tally
}

var surveyed = &audit.Analysis[*survey]{Run: func(p *audit.Pass) *survey {
	s := &survey{
		Pass: p, states: p.StatesByURI(), busy: busyStates(p),
		tally: newTally(),
	}
	for _, state := range p.States {
		if state.Object.Modified.After(s.lastWrite) {
			s.lastWrite = state.Object.Modified
		}
	}
	for _, match := range p.Cloud.Matches {
		s.changeOf = map[cloud.Ref]*change{}
		var lost []*loss
		for r := range match.Resources() {
			if l := s.findLoss(match, r); l != nil {
				lost = append(lost, l)
			}
			behind := s.findChanges(match, r)
			s.tally.add(r, outcome(match, r, behind))
		}
		s.groupLosses(lost)
		s.findStrays(match)
	}
	s.cover()
	return s
}}

// run is what holds a state.
type run int

const (
	planning run = iota + 1
	applying     // or anything else that may write
)

// busyStates leaves out a lock that has gone stale, which would hide its state's drift for ever.
func busyStates(p *audit.Pass) map[string]run {
	busy := map[string]run{}
	for uri := range p.Cloud.Moving {
		busy[uri] = applying
	}
	for _, lock := range p.Locks {
		signs := []time.Time{lock.Info.Created, lock.Written}
		if lock.File != nil {
			signs = append(signs, lock.File.Modified)
		}
		switch {
		case p.Now.Sub(slices.MaxFunc(signs, time.Time.Compare)) > time.Duration(p.Settings.StaleAfter):
		case lock.Info.Command() == "plan":
			busy[lock.URI] = max(busy[lock.URI], planning)
		default:
			busy[lock.URI] = applying
		}
	}
	return busy
}

func (s *survey) declaration(m *cloud.Managed) *audit.Declaration {
	if s.states[m.State] == nil { // it was made while the cloud was read
		return &audit.Declaration{}
	}
	return s.Declaration(s.states[m.State], m.Resource)
}

// about starts a finding on a resource, pointing at its block if the code has one.
func (s *survey) about(m *cloud.Managed) audit.Finding {
	finding := audit.Finding{State: m.State, Subject: m.Address.String(), Class: audit.ClassUnknown}
	d := s.declaration(m)
	if d.Block != nil {
		finding.File, finding.Line = d.Block.File, d.Block.Line
	}
	if d.Block != nil || d.Removed {
		finding.Class = audit.ClassNotIgnored
	}
	return finding
}

// report lowers a finding on a state that a run may be changing.
func (s *survey) report(finding audit.Finding) {
	if s.busy[finding.State] != 0 {
		finding.Severity = audit.Info
		finding.Message += " A run holds or has just changed this state, so this may pass."
	}
	s.Report(finding)
}

// driftignored reports whether .driftignore covers a resource's part, and if so counts it.
func (s *survey) driftignored(h *cloud.Hold, path value.Path) bool {
	if !s.Cloud.Driftignore.Ignores(h.By.Type, []string{h.By.ID, h.By.ARN, h.Name}, path) {
		return false
	}
	s.setAside(cloud.Key{Type: h.By.Type, Place: h.Place}, h.By.Address.String(), byDriftignore)
	return true
}

const byDriftignore = "listed in .driftignore"

// setAside copies its texts, each of which would keep a whole unpacked object in memory.
func (s *survey) setAside(key cloud.Key, id, reason string) {
	shared := func(text string) string { return unique.Make(text).Value() }
	s.Views.SetAside = append(s.Views.SetAside, audit.SetAside{
		Type: shared(key.Type), ID: strings.Clone(s.Mask.Text(id)), Account: shared(key.Account), Region: shared(key.Region), Reason: shared(reason),
	})
}

func (s *survey) secret(text string) bool { return s.Mask.Text(text) != text }

// brief is what a sentence calls an object. A name that holds a secret is not cut, which could let a part of it show.
func (s *survey) brief(match *cloud.Match, o *cloud.Object) string {
	if match.Catalog.Brief == nil || s.secret(o.Name) {
		return s.Mask.Text(o.Subject())
	}
	return match.Catalog.Brief(o.Name)
}

// describe is an object in a few words.
func (s *survey) describe(match *cloud.Match, o *cloud.Object) string {
	text := typeOf(o) + " " + s.brief(match, o)
	if o.Label != "" {
		text += " (" + s.Mask.Text(o.Label) + ")"
	}
	return text
}

func placed(evidence audit.Evidence, at cloud.Place) audit.Evidence {
	if evidence = evidence.With("account", at.Account); at.Region == cloud.Global {
		return evidence
	}
	return evidence.With("region", at.Region)
}

// maxListed bounds each list in a finding.
const maxListed = 25

func first(list []string) []string {
	if len(list) <= maxListed {
		return list
	}
	return append(list[:maxListed:maxListed], "and "+audit.Count(len(list)-maxListed, "other"))
}
