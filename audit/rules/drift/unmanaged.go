package drift

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
)

var unmanaged = &audit.Rule{
	ID: "drift-unmanaged", Severity: audit.Medium, Needs: needs | audit.NeedHistory,
	Summary: "A resource is in the cloud but in no state",
	Check: func(p *audit.Pass) {
		s := surveyed.Of(p)
		if len(s.strays) == 0 {
			return
		}
		drops, doubt, inUse := dropsIn(p.States), s.doubt(), addressesIn(p.States)
		for _, one := range s.strays {
			s.report(s.strayFinding(one, drops.of(one.Object), doubt, inUse))
		}
	},
}

// stray is an unmanaged object, with the resource that manages its parent, if one does.
type stray struct {
	cloud.Stray
	match  *cloud.Match
	parent *cloud.Hold
	inline bool // the parent's code lists such objects in parent.Attribute
	racing bool // a run is under way in its account
}

func typeOf(o *cloud.Object) string { return cmp.Or(o.ImportAs, o.Type) }

func (s *survey) findStrays(match *cloud.Match) {
	if !match.Reached() && len(match.States) > 0 {
		return // the wrong target: all that it holds would be called unmanaged
	}
	strays := match.Unclaimed(func(aside cloud.Aside) { s.setAside(aside.Key, aside.Subject, aside.Why) })
	changing := s.changingAccounts(match)
	for _, found := range strays {
		one, ids := stray{Stray: found, match: match, racing: changing[found.Account] || changing[""]}, found.IDs()
		switch {
		case s.Cloud.Driftignore.Ignores(found.Type, ids, nil) || found.ImportAs != "" && s.Cloud.Driftignore.Ignores(found.ImportAs, ids, nil):
			s.setAside(found.Key, found.Subject(), byDriftignore)
		case !s.fallsToParent(&one):
			s.strays = append(s.strays, one)
		}
	}
}

// changingAccounts are those in which a run may be making things; "" stands for any.
func (s *survey) changingAccounts(match *cloud.Match) map[string]bool {
	accounts := map[string]bool{}
	for _, state := range match.States {
		if s.busy[state.State] == applying {
			for _, at := range match.PlacesOf(state) {
				accounts[at.Account] = true
			}
		}
	}
	for uri, run := range s.busy {
		if run == applying && (s.states[uri] == nil || s.states[uri].Managed == 0) {
			accounts[""] = true
		}
	}
	return accounts
}

// fallsToParent reports whether another finding tells of a stray: ignore-drifted, where its
// parent ignores the list that it is in, or drift-changed, where it took the place of an entry.
func (s *survey) fallsToParent(one *stray) bool {
	one.parent = one.match.Holder(one.Parent)
	for _, list := range one.match.ListedBy(one.Object) {
		d, path := s.declaration(list.By), value.Path{value.Attr(list.Attribute)}
		if d.Class(path, value.Value{}, value.Value{}) == audit.ClassIgnored && !one.Element.Empty() && s.tracedByIgnoreRule(one.match, list, list.Attribute) {
			s.setAside(one.Key, one.Subject(), "under ignore_changes, for which the rule ignore-drifted answers")
			return true
		}
		if c := s.changeOf[list.By.Ref]; c != nil && slices.ContainsFunc(c.parts, func(p part) bool { return p.lost && p.path == list.Attribute && p.severity > audit.Low }) {
			p := part{severity: audit.Medium, text: s.describe(one.match, one.Object) + " is new in the cloud", element: "+" + s.Mask.Text(one.Name)}
			if one.Exposure != "" {
				p.severity, p.text = audit.High, p.text+", and "+s.Mask.Text(one.Exposure)
			}
			s.addPart(one.match, list, path, value.Value{}, value.Value{}, p)
			return true
		}
		set, _ := d.Sets(list.Attribute)
		one.parent, one.inline = list, set || !list.Mirror
	}
	return false
}

// doubt says why some state that was not seen may hold what seems unmanaged; it is empty if none can.
func (s *survey) doubt() string {
	switch {
	case slices.ContainsFunc(s.States, (*audit.State).Unread):
		return "a state that could not be read may hold it"
	case !s.Whole():
		return "only part of the bucket was read, and another state may hold it"
	default:
		return ""
	}
}

// racing says why a run may yet record the object, or has just removed it.
func (s *survey) racing(one stray, dropped *drop) string {
	switch {
	case one.racing && (one.Created.IsZero() || s.Now.Sub(one.Created) < longestApply):
		return "a run is under way and may have just made it"
	case one.match.Trails("", s.lastWrite), dropped != nil && one.match.Trails(one.Type, dropped.version.Modified):
		return "a state is newer than the inventory, and may have just destroyed it"
	default:
		return ""
	}
}

const longestApply = 24 * time.Hour

func (s *survey) strayFinding(one stray, dropped *drop, doubt string, inUse *addresses) audit.Finding {
	finding := audit.Finding{Subject: s.Mask.Text(one.Subject()), Class: audit.ClassUnmanaged, Incident: one.Type + " " + one.Place.String()}
	finding.Message = fmt.Sprintf("%s is in %s and in no state.", s.describe(one.match, one.Object), one.Place)
	finding.Evidence = placed(audit.Evidence{}.With("type", typeOf(one.Object)), one.Place).With("arn", s.Mask.Text(one.ARN)).With("created", audit.Stamp(one.Created))
	var children []string
	for _, o := range append([]*cloud.Object{one.Object}, one.Children...) {
		if o.Exposure != "" && o.Origin == cloud.Deliberate && finding.Severity == 0 {
			finding.Severity = audit.High
			finding.Message += " It " + s.Mask.Text(o.Exposure) + "."
		}
		children = append(children, s.describe(one.match, o))
	}
	finding.Evidence = finding.Evidence.WithList("children", first(children[1:]))
	if one.parent != nil {
		owner := s.about(one.parent.By)
		finding.State, finding.File, finding.Line = owner.State, owner.File, owner.Line
		finding.Evidence = finding.Evidence.With("parent", owner.Subject+" ("+s.brief(one.match, &cloud.Object{Key: one.Parent})+")")
	}
	if dropped != nil {
		finding.State = dropped.state.URI
		finding.Message += fmt.Sprintf(" It was %s until version %s dropped it.", s.Mask.Text(dropped.Address.String()), dropped.version.ID())
		finding.Evidence = finding.Evidence.With("dropped_in", dropped.version.ID()).With("dropped_at", audit.Stamp(dropped.version.Modified))
		if dropped.version.Writer.Known() {
			finding.Evidence = finding.Evidence.With("dropped_by", s.Mask.Text(dropped.version.Writer.String()))
		}
	}
	if doubt = cmp.Or(one.Doubt, doubt, s.racing(one, dropped)); doubt != "" {
		finding.Severity = audit.Low
		finding.Message += " This is unconfirmed: " + doubt + "."
		finding.Evidence = finding.Evidence.With("unconfirmed", doubt)
	}
	finding.Fix = s.strayFix(one, dropped, inUse)
	return finding
}
