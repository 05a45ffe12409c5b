package collect

import (
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/tfstate"
)

// keepFollowed drops every change but those at an address, and those of the
// same objects before they moved there and after they moved away. It reports
// whether the state has held anything at that address.
func keepFollowed(state *audit.State, address string) (held bool) {
	versions, kept := state.History.Versions, map[*tfstate.Change]bool{}
	trace := func(order []*audit.Version, ends func(*tfstate.Change) (near, far *tfstate.Resource)) {
		elsewhere := map[tfstate.Address]bool{}
		for _, version := range order {
			var reached []tfstate.Address
			for i := range version.Changes {
				change := &version.Changes[i]
				near, far := ends(change)
				if near == nil || !isAt(near, address) && !elsewhere[near.Address] {
					continue
				}
				kept[change] = true
				delete(elsewhere, near.Address)
				if far != nil {
					reached = append(reached, far.Address)
				}
			}
			for _, at := range reached {
				elsewhere[at] = true
			}
		}
	}
	oldestFirst := slices.Clone(versions)
	slices.Reverse(oldestFirst)
	trace(versions, func(c *tfstate.Change) (_, _ *tfstate.Resource) { return c.After, c.Before })
	trace(oldestFirst, func(c *tfstate.Change) (_, _ *tfstate.Resource) { return c.Before, c.After })

	for _, version := range versions {
		all := version.Changes
		version.Changes = nil
		for i := range all {
			if kept[&all[i]] {
				version.Changes = append(version.Changes, all[i])
			}
		}
	}
	for r := range state.Resources.All() {
		if isAt(r, address) {
			return true
		}
	}
	return len(kept) > 0
}

// isAt reports whether an address names the instance, its block or a module that holds it.
func isAt(r *tfstate.Resource, address string) bool {
	rest, found := strings.CutPrefix(r.String(), address)
	return found && (rest == "" || strings.ContainsRune("[. ", rune(rest[0]))) || r.Config() == address
}
