package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
)

var changed = &audit.Rule{
	ID: "drift-changed", Severity: audit.Medium, Needs: needs,
	Summary: "An attribute differs between a state and the cloud",
	Check: func(p *audit.Pass) {
		s := surveyed.Of(p)
		for _, c := range s.changes {
			s.report(s.changeFinding(c))
		}
	},
}

// change is all that differs on one resource.
type change struct {
	*cloud.Hold
	parts []part
}

// part is one difference, ready to show.
type part struct {
	path     string
	text     string
	element  string // what makes a later difference at the same path a new incident
	severity audit.Severity
	ignored  bool
	lost     bool // an entry of the attribute is gone
}

// findChanges reports whether the resource differs from an inventory that lags.
func (s *survey) findChanges(match *cloud.Match, r *cloud.Managed) (behind bool) {
	for _, h := range r.Holds {
		if h.Object == nil || r.Deposed != "" {
			continue
		}
		differences := match.Differences(h)
		if len(differences) > 0 && match.Lags(h) {
			behind = true
			continue
		}
		for _, d := range differences {
			s.differs(match, h, d)
		}
		if h.Object.Unhealthy != "" && match.First(h) && !s.driftignored(h, nil) {
			s.ailing = append(s.ailing, s.healthFinding(match, h))
		}
	}
	return behind
}

func (s *survey) differs(match *cloud.Match, h *cloud.Hold, d cloud.Difference) {
	p := part{severity: audit.Medium, text: s.contrast(d.State, d.Live), element: s.Mask.Show(ordered(d.Live))}
	if h.Role == cloud.Inline {
		name := s.brief(match, &cloud.Object{Key: h.Key}) + " "
		p.text, p.element = name+p.text, name+p.element
		if copied(match, h) {
			p.severity = audit.Low
		}
	}
	if d.Volatile {
		if set, known := s.declaration(h.By).Sets(d.Path[0].Name); known && !set {
			return
		}
		p.severity, p.element = audit.Low, ""
	}
	s.addPart(match, h, d.Path, d.State, d.Live, p)
}

// ordered sorts all the lists in a value, which a cloud gives in any order.
func ordered(v value.Value) value.Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = ordered(item)
	}
	slices.SortFunc(v.Items, func(a, b value.Value) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.String(), b.String()))
	})
	return v
}

// contrast shows two values side by side; of two lists or policies, only what is not in both.
func (s *survey) contrast(state, live value.Value) string {
	if was, now := state.Get("Statement"), live.Get("Statement"); !value.Equal(was, now) {
		state, live = was, now
	}
	if state.Kind != value.List || live.Kind != value.List || len(state.Items)+len(live.Items) <= 2 {
		return s.Mask.Show(state) + " in the state, " + s.Mask.Show(live) + " in the cloud"
	}
	return s.Mask.Show(without(state, live)) + " only in the state, " + s.Mask.Show(without(live, state)) + " only in the cloud"
}

func without(list, other value.Value) value.Value {
	drop := map[value.Digest]bool{}
	for _, item := range other.Items {
		drop[item.Digest()] = true
	}
	return value.OfList(slices.DeleteFunc(slices.Clone(list.Items), func(item value.Value) bool { return drop[item.Digest()] })...)
}

// lostPart records an object that is gone from a resource that remains.
func (s *survey) lostPart(match *cloud.Match, h *cloud.Hold) {
	name := s.brief(match, &cloud.Object{Key: h.Key})
	p := part{severity: audit.Medium, text: name + " is gone from the cloud", element: "-" + name, lost: true}
	if copied(match, h) {
		p.severity = audit.Low
		p.text += " (the state's list may only be an old copy; --code would tell)"
	}
	s.addPart(match, h, value.Path{value.Attr(cmp.Or(h.Attribute, "id"))}, value.Value{}, value.Value{}, p)
}

// copied reports whether an inline claim is likely to be only the provider's
// copy of another resource, which stays in the state for one apply after that resource has gone.
func copied(match *cloud.Match, h *cloud.Hold) bool {
	return h.Assumed && (h.Seldom || match.OwnedApart(h.Parent, h.Type))
}

// tracedByIgnoreRule reports whether ignore-drifted sees the cloud's value of an ignored attribute, or will once a run has ended.
func (s *survey) tracedByIgnoreRule(match *cloud.Match, h *cloud.Hold, attribute string) bool {
	live, _ := match.Live(h.By)
	return live.Member(attribute) != nil && !h.By.Tainted || s.Cloud.Moving[h.By.State]
}

// addPart leaves what ignore_changes covers to the rule ignore-drifted, if that can see it.
func (s *survey) addPart(match *cloud.Match, h *cloud.Hold, path value.Path, was, now value.Value, p part) {
	if p.ignored = s.declaration(h.By).Class(path, was, now) == audit.ClassIgnored; p.ignored {
		if s.tracedByIgnoreRule(match, h, path[0].Name) {
			return
		}
		p.severity = audit.Low
	}
	if s.driftignored(h, path) {
		return
	}
	if s.changeOf[h.By.Ref] == nil {
		s.changeOf[h.By.Ref] = &change{Hold: h}
		s.changes = append(s.changes, s.changeOf[h.By.Ref])
	}
	p.path = s.Mask.Text(path.String())
	s.changeOf[h.By.Ref].parts = append(s.changeOf[h.By.Ref].parts, p)
}

func (s *survey) changeFinding(c *change) audit.Finding {
	finding := s.about(c.By)
	var paths, lines, elements []string
	for _, p := range c.parts {
		finding.Severity = max(finding.Severity, p.severity)
		paths, lines = append(paths, p.path), append(lines, p.path+": "+p.text)
		elements = append(elements, p.path+" "+p.element)
	}
	if !slices.ContainsFunc(c.parts, func(p part) bool { return !p.ignored }) {
		finding.Class = audit.ClassIgnored
	}
	finding.Incident = strings.Join(sorted(elements), "\n")
	finding.Message = fmt.Sprintf("The cloud differs from the state in %s.", strings.Join(first(sorted(paths)), ", "))
	finding.Evidence = placed(audit.Evidence{}.WithList("differences", first(lines)).With("id", s.Mask.Text(c.By.ID)), c.Place)
	finding.Fix = "If the change is wanted, write the cloud's value into the code. If not, change the cloud back; applying the code does that for what the code sets."
	return finding
}
