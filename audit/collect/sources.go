package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"stateaudit/audit"
	"stateaudit/backends"
)

// source is a place to search, and what its listing showed.
type source struct {
	audit.Source
	identities []backends.Access
	lockTables []string // as the user named them
	fromCode   *codeSource

	store    backends.Store // nil if it could not be opened
	access   backends.Access
	objects  map[string]backends.Object            // every current object but lock files
	locked   map[backends.Location]func() sighting // the states that have a lock file
	lockRows []backends.Row
	locks    int

	mu       sync.Mutex
	versions map[string][]backends.Object // of every key, when history is read
}

// sources takes the arguments, else the settings' sources, else the code's backends.
func (c *collector) sources() ([]*source, error) {
	configured, err := configuredSources(c.Settings)
	if err != nil {
		return nil, err
	}
	named := c.Sources
	if len(named) == 0 {
		for _, entry := range configured {
			named = append(named, entry.at)
		}
	}
	var sources []*source
	for i, at := range named {
		covered := func(other backends.Location) bool { return other != at && other.Contains(at) }
		if !slices.Contains(named[:i], at) && !slices.ContainsFunc(named, covered) {
			sources = append(sources, c.newSource(at, configured))
		}
	}
	if len(named) == 0 {
		sources = c.codeSources()
	}
	return sources, nil
}

type configuredSource struct {
	audit.SourceSettings
	at backends.Location
}

func configuredSources(settings *audit.Settings) (sources []configuredSource, err error) {
	for _, entry := range settings.Sources {
		at, err := backends.ParseLocation(entry.URI)
		if err != nil {
			return nil, fmt.Errorf("in the settings file: %w", err)
		}
		sources = append(sources, configuredSource{entry, at})
	}
	return sources, nil
}

// newSource gives a location the way in of the closest entry in the settings, or else the flags'.
func (c *collector) newSource(at backends.Location, configured []configuredSource) *source {
	src := &source{Source: audit.Source{Location: at}, identities: c.Identities, lockTables: c.Settings.LockTables}
	var closest *configuredSource
	for _, entry := range configured {
		if entry.at.Contains(at) && (closest == nil || len(entry.at.Key) > len(closest.at.Key)) {
			closest = &entry
		}
	}
	if len(src.identities) == 0 {
		src.identities = []backends.Access{{}}
	}
	if closest == nil {
		return src
	}
	if len(src.lockTables) == 0 {
		src.lockTables = closest.LockTables
	}
	own := closest.Access
	src.identities = slices.Clone(src.identities)
	for i, flags := range src.identities {
		src.identities[i] = own
		if own.Profile+own.RoleARN+own.Impersonate == "" {
			src.identities[i].Profile, src.identities[i].RoleARN, src.identities[i].Impersonate = flags.Profile, flags.RoleARN, flags.Impersonate
		}
		src.identities[i].Region = cmp.Or(own.Region, flags.Region)
	}
	src.identities = slices.Compact(src.identities)
	return src
}

type storeKey struct {
	bucket backends.Location
	access backends.Access
}

// connect opens the source as the first of its identities that may read it.
func (c *collector) connect(ctx context.Context, src *source) (err error) {
	var first error
	for _, src.access = range src.identities {
		var store backends.Store
		store, err = c.stores.get(storeKey{src.At(""), src.access}, func() (backends.Store, error) {
			return c.Open(ctx, src.At(""), src.access)
		})
		if err == nil && len(src.identities) > 1 {
			if _, err = store.Stat(ctx, cmp.Or(src.Key, "-")); !refused(err) {
				err = nil
			}
		}
		if err == nil {
			src.store, src.Route = store, src.access.Route(src.Kind)
			if hosted, ok := store.(backends.Hosted); ok {
				src.Endpoint = hosted.Endpoint()
			}
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// Connect opens the store of one location, as a job with that source would.
func Connect(ctx context.Context, job Job, at backends.Location) (backends.Store, error) {
	c := newCollector(job)
	configured, err := configuredSources(job.Settings)
	if err != nil {
		return nil, err
	}
	src := c.newSource(at, configured)
	err = c.connect(ctx, src)
	return src.store, err
}

func refused(err error) bool {
	return errors.Is(err, backends.ErrDenied) || errors.Is(err, backends.ErrCredentials)
}

// account closes the books on the sources. Finding nothing is never clean.
func (c *collector) account(sources []*source) {
	found := false
	for _, src := range sources {
		c.facts.Sources = append(c.facts.Sources, src.Source)
		c.facts.Scope.Sources = append(c.facts.Scope.Sources, src.String())
		if len(src.LeftOut) > 0 {
			c.skip(src.String(), &backends.Problem{
				Reason: "holds " + audit.Count(len(src.LeftOut), "state") + " that the code does not name",
				Fix:    "Name the bucket as a source to audit all of it.",
			})
		}
		if !src.Listed || c.holdsAny(src) {
			found = true // or a gap already says why not
		} else {
			c.note(src.fromCode == nil, src.String(), nothingIn(src))
		}
	}
	if c.needs.Any(readsStates) {
		c.checked(audit.Count(len(c.facts.States), "state"))
	}
	if !found && len(c.facts.Gaps) == 0 && !c.canDoWithoutStates() {
		c.gap("sources", &backends.Problem{
			Reason: "nothing to audit: no source was given, and no backend in the code leads to a state",
			Fix:    "Name a source (s3://bucket, gs://bucket or a path), or point --code at your Terraform code. --code-only checks code alone.",
		})
	}
}

func (c *collector) holdsAny(src *source) bool {
	if !c.needs.Any(readsStates) { // only a download could tell a state from another object
		return len(src.objects)+src.locks+len(src.lockRows)+len(src.Digests) > 0
	}
	return src.locks > 0 || slices.ContainsFunc(c.facts.States, func(s *audit.State) bool { return src.Contains(s.Location) })
}

func nothingIn(src *source) error {
	problem := &backends.Problem{Reason: "no state was found there", Fix: "Check the source."}
	if src.Kind != backends.Local && src.Key != "" && !strings.HasSuffix(src.Key, "/") {
		problem.Fix = "Check the source: a prefix must be a whole key or a whole folder."
	}
	return problem
}

func (c *collector) canDoWithoutStates() bool {
	return c.Suffices == SufficesNothing || c.Suffices == SufficesCode && c.facts.Code != nil
}
