package drift

import (
	"cmp"
	"fmt"
	"slices"

	"stateaudit/audit"
	"stateaudit/backends/cloud"
)

var missing = &audit.Rule{
	ID: "drift-missing", Severity: audit.High, Needs: needs,
	Summary: "A resource is in a state but gone from the cloud",
	Check: func(p *audit.Pass) {
		s := surveyed.Of(p)
		for _, l := range s.losses {
			s.report(s.lossFinding(l))
		}
	},
}

// loss is a resource that is gone, with those that went with it.
type loss struct {
	*cloud.Hold
	name string // in brief
	with []string
}

// findLoss gives a loss if all of a resource's objects are gone. One that has lost only some has changed.
func (s *survey) findLoss(match *cloud.Match, r *cloud.Managed) *loss {
	if r.Deposed != "" {
		return nil
	}
	own := slices.IndexFunc(r.Holds, func(h *cloud.Hold) bool { return h.Role != cloud.Inline })
	remains := slices.ContainsFunc(r.Holds, func(h *cloud.Hold) bool { return h.Role != cloud.Inline && !h.Gone() })
	if own >= 0 && !remains {
		return &loss{Hold: r.Holds[own], name: s.brief(match, &cloud.Object{Key: r.Holds[own].Key})}
	}
	for _, h := range r.Holds {
		if h.Gone() {
			s.lostPart(match, h)
		}
	}
	return nil
}

// groupLosses puts each loss under the one that explains it.
func (s *survey) groupLosses(lost []*loss) {
	owners := map[cloud.Key]*loss{}
	for _, l := range lost {
		if l.Role == cloud.Owns && owners[l.Key] == nil {
			owners[l.Key] = l
		}
	}
	for _, l := range lost {
		if root := cause(l, owners); root != l {
			root.with = append(root.with, l.By.Address.String())
		} else if !s.driftignored(l.Hold, nil) {
			s.losses = append(s.losses, l)
		}
	}
}

// cause is the outermost loss that explains l.
func cause(l *loss, owners map[cloud.Key]*loss) *loss {
	if owner := owners[l.Key]; owner != nil && l.Role == cloud.Configures {
		l = owner
	}
	for passed := []*loss{l}; owners[l.Parent] != nil && !slices.Contains(passed, owners[l.Parent]); passed = append(passed, l) {
		l = owners[l.Parent]
	}
	return l
}

func (s *survey) lossFinding(l *loss) audit.Finding {
	finding := s.about(l.By)
	finding.Incident = s.Mask.Text(l.Name)
	finding.Message = fmt.Sprintf("%s %s is in the state, but gone from %s.", l.Type, l.name, cmp.Or(l.Place.String(), "the cloud"))
	if len(l.with) > 0 {
		finding.Message += fmt.Sprintf(" %s went with it.", audit.Count(len(l.with), "other resource"))
	}
	finding.Evidence = placed(audit.Evidence{}.With("id", s.Mask.Text(l.By.ID)), l.Place).WithList("also_gone", first(l.with))
	finding.Fix = "If it is needed, make it again by applying the code; any data that it held must come from a backup. " +
		"If it was meant to go, remove " + l.By.Config() + " from the code and apply."
	return finding
}
