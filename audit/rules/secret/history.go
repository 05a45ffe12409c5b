package secret

import (
	"fmt"
	"slices"

	"stateaudit/audit"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

var inHistory = &audit.Rule{
	ID: "secret-in-history", Severity: audit.Medium, Needs: needs,
	Summary: "An old version of a state still holds a secret",
	Check: func(p *audit.Pass) {
		l := secrets.Of(p)
		for _, remains := range l.remains() {
			p.Report(l.leftBehind(remains))
		}
		for _, state := range p.States {
			if plain := plainVersions(state); len(plain) > 0 {
				p.Report(l.leftPlain(state, plain))
			}
		}
	},
}

const expire = "expire the old versions: a lifecycle rule for noncurrent versions does so without touching the current one."

// spot is a place, whatever value lies there.
type spot struct {
	state         *audit.State
	address, path string
}

func (p place) spot() spot { return spot{p.state, p.Address, p.Path.String()} }

// remains is the values that once lay at one place, and that its state no longer holds.
type remains struct {
	origin  place
	values  int
	past    []place // of those values, wherever
	current []place // in other states
	rotated bool    // another secret lies there now
}

func (l *ledger) remains() (all []*remains) {
	bySpot, filled := map[spot]*remains{}, map[spot]bool{}
	for _, h := range l.holdings {
		for _, p := range h.current {
			filled[p.spot()] = true
		}
	}
	for _, h := range l.holdings {
		gone := h.gone()
		if len(gone) == 0 || kindOf(gone) == mask.ShortLived {
			continue
		}
		at := gone[0].spot()
		if bySpot[at] == nil {
			bySpot[at] = &remains{origin: gone[0], rotated: filled[at]}
			all = append(all, bySpot[at])
		}
		r := bySpot[at]
		r.values, r.past, r.current = r.values+1, append(r.past, gone...), append(r.current, h.current...)
	}
	return all
}

// gone lists the value's past places in the states that no longer hold it. An encrypted state has a finding of its own.
func (h *holding) gone() []place {
	holds := map[*audit.State]bool{}
	for _, p := range h.current {
		holds[p.state] = true
	}
	return slices.DeleteFunc(slices.Clone(h.past), func(p place) bool { return holds[p.state] || p.state.Encrypted })
}

func (l *ledger) leftBehind(r *remains) audit.Finding {
	state, kind, where := r.origin.state, kindOf(r.past), l.where(r.origin)
	f, outsiders, elsewhere := l.about(r.origin), l.outsiders(r.past), otherStates(r.current, state)
	f.Fix = "Unless it was revoked, rotate it. Then " + expire
	switch {
	case state.Unread():
		f.Severity, f.Message = audit.Low, fmt.Sprintf("Old versions hold a %s at %s. The current version could not be read.", kind, where)
	case r.rotated:
		f.Severity, f.Message = audit.Low, fmt.Sprintf("The %s at %s was changed, and old versions still hold %s.", kind, where, audit.Count(r.values, "earlier value"))
		f.Fix = "Make sure that the earlier values no longer work, or " + expire
	case len(elsewhere) > 0:
		f.Severity, f.Message = audit.Low, fmt.Sprintf("The %s at %s has left this state but not its old versions, and another state still holds it.", kind, where)
	case state.Status == audit.StatusDeleted:
		f.Message = fmt.Sprintf("The state was deleted, but its old versions still hold a %s at %s.", kind, where)
	default:
		f.Message = fmt.Sprintf("The %s at %s is gone from the state, but old versions still hold it.", kind, where)
	}
	if len(outsiders) > 0 {
		f.Severity, f.Message = max(audit.Medium, f.Severity), f.Message+" The bucket lets "+outsiders[0]+" read them."
		if !r.rotated {
			f.Severity = audit.High
		}
	}
	f.Evidence = f.Evidence.With("kind", kind).WithList("versions", versionsOf(r.past, state)).WithList("other_states", shortened(elsewhere)).
		WithList("in_history_of", shortened(otherStates(r.past, state))).WithList("outside_readers", shortened(outsiders))
	return f
}

// plainVersions lists those that a state which is now encrypted left behind.
func plainVersions(state *audit.State) []*audit.Version {
	if !state.Encrypted {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(state.History.Versions), func(v *audit.Version) bool { return !isPlain(v) || v.Status == audit.StatusEmpty })
}

// leftPlain is the one finding on all that turning on encryption did not protect.
func (l *ledger) leftPlain(state *audit.State, plain []*audit.Version) audit.Finding {
	var (
		places []place
		listed []string
		values = map[value.Digest]bool{}
	)
	for _, past := range state.History.Secrets {
		if p := (place{past.Secret, state, past.Versions}); slices.ContainsFunc(p.versions, isPlain) && p.Kind != mask.ShortLived {
			places, listed, values[p.Digest] = append(places, p), append(listed, l.where(p)+": "+p.Kind), true
		}
	}
	f, outsiders := state.Finding("unencrypted versions"), l.outsiders(places)
	f.Message = fmt.Sprintf("The state is encrypted now, but the bucket keeps %s of it in plain text, with %s.",
		audit.Count(len(plain), "old version"), audit.Count(len(values), "known secret"))
	f.Fix = "Rotate the secrets that they hold, then " + expire
	if len(outsiders) > 0 {
		f.Severity = audit.High
	} else if len(values) == 0 {
		f.Severity, f.Fix = audit.Low, "If anything in them is confidential, "+expire
	}
	f.Evidence = f.Evidence.WithList("secrets", shortened(distinct(listed))).WithList("versions", versionNames(plain)).WithList("outside_readers", shortened(outsiders))
	return f
}
