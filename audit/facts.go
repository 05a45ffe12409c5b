// Package audit is the vocabulary of an audit: the facts that were collected,
// the rules that judge them and the report that results.
package audit

import (
	"errors"
	"slices"
	"strings"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
)

// Facts is all that was read. Only what the chosen rules need is filled in.
type Facts struct {
	Sources   []Source
	States    []*State     // sorted by URI
	Locks     []Lock       // sorted by state
	Digests   []Digest     // those that do not match their state
	Code      *tfcode.Code // nil if none was given
	Blocks    *Blocks      // its resource blocks, indexed
	Shortcuts []tfcode.Shortcut
	Cloud     Cloud
	Buckets   []Bucket
	Plan      *Plan

	Scope Scope
	Gaps  []Gap
	// Mask shows values without their secrets. Every value reaches a report through it.
	Mask *mask.Masker
}

// Source is a place that was searched for states.
type Source struct {
	backends.Location
	backends.Route
	Listed bool // to its end, so what it lacks does not exist
	// Wanted, if set, picks the states that were read: those that the code names.
	Wanted func(backends.Location) bool
	// LeftOut lists the *.tfstate objects that Wanted turned down.
	LeftOut []backends.Location
	// Digests holds the digest rows of its states, by key.
	Digests map[string][]backends.Row
	// Within, if set, is the only parts of the source that could be listed.
	Within []backends.Location
}

// Covers reports whether a state at this location would have been found.
func (f *Facts) Covers(state backends.Location) bool {
	return slices.ContainsFunc(f.Sources, func(s Source) bool { return s.Covers(state) })
}

// Covers reports whether a state at this location would have been found in this source.
func (s *Source) Covers(state backends.Location) bool {
	within := s.Within == nil || slices.ContainsFunc(s.Within, func(part backends.Location) bool { return part.Contains(state) })
	return s.Listed && within && s.Wants(state)
}

// Wants reports whether a state at this location belongs to the source.
func (s *Source) Wants(state backends.Location) bool {
	return s.Contains(state) && (s.Wanted == nil || s.Wanted(state))
}

// DigestRows lists a state's rows in lock tables, which a restore by hand leaves stale.
func (f *Facts) DigestRows(state backends.Location) []backends.Row {
	return f.sourceOf(state).Digests[state.Key]
}

// sourceOf is the zero Source if the state belongs to none.
func (f *Facts) sourceOf(state backends.Location) Source {
	for _, source := range f.Sources {
		if source.Wants(state) {
			return source
		}
	}
	return Source{}
}

// Whole reports whether every state of the sources' buckets was read, so
// that what no state holds is held by none of them.
func (f *Facts) Whole() bool {
	partial := func(s Source) bool {
		return !s.Listed || len(s.LeftOut)+len(s.Within) > 0 || s.Kind != backends.Local && s.Key != ""
	}
	return !slices.ContainsFunc(f.Sources, partial) && !slices.ContainsFunc(f.States, (*State).Unread)
}

// State finds a state; it is nil if none was found there.
func (f *Facts) State(at backends.Location) *State {
	i, found := slices.BinarySearchFunc(f.States, at.String(), func(s *State, uri string) int { return strings.Compare(s.URI, uri) })
	if !found {
		return nil
	}
	return f.States[i]
}

// Locked reports whether a lock is held on a state.
func (f *Facts) Locked(at backends.Location) bool {
	_, found := slices.BinarySearchFunc(f.Locks, at.String(), func(l Lock, uri string) int { return strings.Compare(l.URI, uri) })
	return found
}

// Status says whether a state could be read, and whether it holds anything.
type Status string

// The statuses of a state.
const (
	StatusOK         Status = "ok"
	StatusEmpty      Status = "empty"
	StatusEncrypted  Status = "encrypted" // and not opened
	StatusUnreadable Status = "unreadable"
	StatusDeleted    Status = "deleted" // known only when history is read
)

// State is the current version of a state, reduced to what the rules need.
type State struct {
	Place
	tfstate.Summary
	Kept
	Status  Status
	Object  backends.Object
	MD5     string // of its bytes, where a digest may need it
	Homes   Homes  // the accounts and projects in which it manages something, if bucket settings are read
	History History
	// StillOwned, if the state changed after it was read, is what it then Owned.
	StillOwned map[string]bool
}

// Kept is what is kept of a state's instances.
type Kept struct {
	// Resources have only the attributes that some rule selects.
	Resources tfstate.Resources
	// Holdings are those of them that each compared cloud manages, by its name.
	Holdings map[string]*cloud.Holdings
}

// Unread reports whether the state's content is unknown. No finding may rest on what it seems to lack.
func (s *State) Unread() bool { return s.Status.Unread() }

// Backup reports whether the state is named as a backup copy, which no root writes or reads.
func (s *State) Backup() bool {
	return len(s.Claims) == 0 && (strings.HasSuffix(s.URI, ".backup") || strings.HasSuffix(s.URI, ".bak"))
}

// Gap is something that the user or the code named and that could not be read.
type Gap struct {
	Source string  `json:"source"`
	Reason string  `json:"reason"`
	Fix    string  `json:"fix"`
	Waiver *Waiver `json:"waiver,omitzero"`
}

// GapOf tells why source could not be read.
func GapOf(source string, err error) Gap {
	if problem, ok := errors.AsType[*backends.Problem](err); ok {
		return Gap{Source: source, Reason: problem.Reason, Fix: problem.Fix}
	}
	return Gap{Source: source, Reason: err.Error(), Fix: "Run again."}
}
