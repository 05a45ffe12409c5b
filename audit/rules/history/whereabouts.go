package history

import (
	"regexp"
	"slices"
	"time"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
)

// moveSpan is how far apart the two halves of a move between states may lie.
const moveSpan = 7 * 24 * time.Hour

// whereabouts knows which states have held each object that came to or left any state.
type whereabouts struct {
	stays   map[audit.ObjectName][]*stay
	byState map[stayKey]*stay
}

type stayKey struct {
	name  audit.ObjectName
	state *audit.State
}

// stay is one state's hold on an object.
type stay struct {
	state      *audit.State
	came, left time.Time // the latest of each; zero if history does not show one
	current    bool
}

func locate(states []*audit.State) *whereabouts {
	w := &whereabouts{stays: map[audit.ObjectName][]*stay{}, byState: map[stayKey]*stay{}}
	for _, state := range states {
		for _, version := range slices.Backward(state.History.Versions) {
			for _, departure := range version.Left {
				w.stay(departure.Object(), state).left = version.Modified
			}
			for _, name := range version.Came {
				w.stay(name, state).came = version.Modified
			}
		}
	}
	if len(w.stays) == 0 {
		return w
	}
	for _, state := range states {
		for r := range state.Resources.All() {
			if !r.Data && w.stays[audit.NameOf(r)] != nil {
				w.stay(audit.NameOf(r), state).current = true
			}
		}
	}
	return w
}

// stay finds or starts a stay. One that no version began is as old as its state.
func (w *whereabouts) stay(name audit.ObjectName, state *audit.State) *stay {
	if s := w.byState[stayKey{name, state}]; s != nil {
		return s
	}
	s := &stay{state: state}
	if versions := state.History.Versions; len(versions) > 0 && !state.History.Cut {
		s.came = versions[len(versions)-1].Modified
	}
	w.stays[name], w.byState[stayKey{name, state}] = append(w.stays[name], s), s
	return s
}

// elsewhere is another state that held the object after a time; nil if there is none. Many states
// may each hold their own "default" or "app", so such a name must also have come at about that time.
func (w *whereabouts) elsewhere(name audit.ObjectName, state *audit.State, t time.Time) *audit.State {
	if name.ID == "" || len(w.stays[name]) < 2 {
		return nil
	}
	isUnique := unique(name)
	for _, s := range w.stays[name] {
		if s.state != state && !s.state.Backup() && (s.current || s.left.After(t)) && (isUnique || s.came.Sub(t).Abs() < moveSpan) {
			return s.state
		}
	}
	return nil
}

// holds reports whether the state's current version holds the object.
func (w *whereabouts) holds(state *audit.State, name audit.ObjectName) bool {
	s := w.byState[stayKey{name, state}]
	return name.ID != "" && s != nil && s.current
}

var randomID = regexp.MustCompile(`^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{15,})$`)

// unique reports whether no two objects can share the name.
func unique(name audit.ObjectName) bool { return inCloud(name) || randomID.MatchString(name.ID) }

func inCloud(name audit.ObjectName) bool {
	return cloud.Identity(&tfstate.Resource{Address: tfstate.Address{Type: name.Type}, ID: name.ID, ARN: name.ARN}) != ""
}
