package collect

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfstate"
)

// confirmOwners looks again at the states that seem to share an object. One may
// have been read before it let go of the object, and the other after it took it on.
func (c *collector) confirmOwners(ctx context.Context, sources []*source) {
	const maxSkew = 15 * time.Minute
	writtenMeanwhile := func(s *audit.State) bool { return s.Object.Modified.After(c.Now.Add(-maxSkew)) }
	if !c.needs.Any(audit.NeedResources) || !slices.ContainsFunc(c.facts.States, writtenMeanwhile) {
		return
	}
	shared, _ := audit.SharedObjects(c.facts.States)
	doubtful := map[*audit.State]bool{}
	for _, owners := range shared {
		if slices.ContainsFunc(owners, func(o audit.Owner) bool { return writtenMeanwhile(o.State) }) {
			for _, owner := range owners {
				doubtful[owner.State] = true
			}
		}
	}
	each(slices.Collect(maps.Keys(doubtful)), func(state *audit.State) {
		src := sources[slices.IndexFunc(sources, func(s *source) bool { return s.store != nil && s.Wants(state.Location) })]
		var err error
		if state.StillOwned, err = c.ownedNow(ctx, src.store, state); err != nil {
			c.gap(state.URI, err)
		}
	})
}

// ownedNow is nil if the state has not changed, and empty if nothing can be said for it.
func (c *collector) ownedNow(ctx context.Context, store backends.Store, state *audit.State) (map[string]bool, error) {
	owned := map[string]bool{}
	object, err := store.Stat(ctx, state.Location.Key)
	if err == nil && object.ETag == state.Object.ETag {
		return nil, nil
	} else if err == nil {
		options := c.stateOptions()
		options.Each = func(r *tfstate.Resource) { owned[audit.Owned(r)] = true }
		_, err = Download(ctx, store, object, Reading{Options: options})
	}
	if errors.Is(err, backends.ErrNotFound) {
		err = nil
	}
	return owned, err
}
