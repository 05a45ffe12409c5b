package history

import (
	"cmp"
	"fmt"
	"slices"

	"stateaudit/audit"
)

// maxListed bounds a list in a finding or a timeline; diff gives the rest.
const maxListed = 100

func (j *judge) finding(f *fault) audit.Finding {
	v := f.version
	finding := j.state.Finding(cmp.Or(f.subject, "version "+nameOf(v)))
	finding.Severity, finding.Message, finding.Incident = f.severity, f.message, nameOf(v)
	finding.Evidence, finding.Fix = j.evidence(f), j.fix(f)

	if orphans := j.orphans(f); f.repaired != nil {
		finding.Severity = audit.Info
		finding.Message += fmt.Sprintf(" Version %s repaired it.", f.repaired.ID())
		finding.Fix = "Nothing is left to restore. Run a plan to confirm that the state matches what exists."
		if len(orphans) > 0 {
			finding.Severity, finding.Evidence = audit.Low, finding.Evidence.WithList("dropped_by_repair", j.names(orphans))
			finding.Fix = "The repair dropped objects that were recorded after the fault. Import them or delete them."
		}
	} else if f.damage && len(f.lost) > 0 && !slices.ContainsFunc(f.lost, j.stillLost) && f.rule != rollback && f.rule != serialReused {
		finding.Severity, finding.Fix = audit.Info, "Nothing is left to restore."
		finding.Message += " All of them are held again."
	}
	return finding
}

// stillLost takes no name on trust that a new object could have been given.
func (j *judge) stillLost(d audit.Departure) bool { return d.Replaced || !j.holds(j.state, d.Object()) }

// orphans are the objects that runs between a fault and its repair recorded, and the repair forgot.
func (j *judge) orphans(f *fault) []audit.Departure {
	if f.repaired == nil || f.repaired.Previous == f.version || f.repaired.Previous == f.lastGood {
		return nil
	}
	return j.lost(f.repaired)
}

// nameOf falls back on the time, since a deletion in GCS has no id.
func nameOf(v *audit.Version) string { return cmp.Or(v.ID(), "deleted at "+audit.Stamp(v.Modified)) }

func (j *judge) evidence(f *fault) audit.Evidence {
	v := f.version
	e := audit.Evidence{}.With("version", v.ID()).With("time", audit.Stamp(v.Modified))
	if !v.Blank() {
		e = e.With("serial", fmt.Sprint(v.Serial)).With("writer", v.Writer.String())
	}
	if original := v.CopyOf(); original != nil {
		e = e.With("copy_of", original.ID())
	}
	if v.Counts != nil {
		e = e.With("changes", v.Counts.String())
	}
	e = append(e, f.evidence...).WithList("left_the_state", j.names(f.lost))
	if f.rule != dataReplaced {
		e = e.WithList("holds_data", j.names(slices.DeleteFunc(slices.Clone(f.lost), func(d audit.Departure) bool { return !audit.HoldsData(d.Type) })))
	}
	if good := f.lastGood; good != nil {
		e = e.With("last_good_version", good.ID()).With("last_good_time", audit.Stamp(good.Modified)).With("last_good_serial", fmt.Sprint(good.Serial))
	}
	if f.repaired != nil {
		return e.With("repaired_by", f.repaired.ID()).With("repaired", audit.Stamp(f.repaired.Modified))
	}
	if v.AfterUnread {
		e = e.With("caution", "the versions just before it could not be read, and the fault may lie in one of them")
	} else if len(f.lost) > 0 && !j.whole && f.severity != audit.Info {
		e = e.With("caution", "not every state was read, and the objects may have moved to one that was not")
	}
	return e.With("lowered_because", f.because)
}

// names gives each object's address and id.
func (j *judge) names(departures []audit.Departure) (names []string) {
	for _, d := range departures[:min(len(departures), maxListed)] {
		name := d.String()
		if d.ID != "" {
			name += " (" + j.Mask.Text(d.ID) + ")"
		}
		names = append(names, name)
	}
	return andMore(names, len(departures))
}

func andMore(listed []string, total int) []string {
	if total > len(listed) {
		return append(listed, fmt.Sprintf("and %d more", total-len(listed)))
	}
	return listed
}

func (j *judge) fix(f *fault) string {
	if f.lastGood == nil {
		return "No earlier version could be read. Make one readable, as the notes on this state's history say, and run again."
	}
	fix := "See what changed:" + audit.Code(audit.Command("stateaudit", "diff", j.state.URI, "--from="+f.lastGood.ID(), "--to="+refOf(f.version)))
	switch {
	case f.damage:
		fix += "Unless that was meant, stop all runs and restore the last good version:"
	case f.rule == unlockedWrite:
		fix += "Find what wrote it: -lock=false, a copy by hand, or a root that takes no lock file. If the write was wrong, restore the version before it:"
	case f.rule == dataReplaced:
		fix += "If the object was destroyed by mistake, recover its data from a backup. If it still exists, import it, or restore the version that held it:"
	case f.rule == emptied:
		fix += "A restore brings back no destroyed object. If the objects still exist, restore the version that held them:"
	default:
		fix += "If that was not meant, restore the version before it:"
	}
	fix += j.restore(f.lastGood)
	if later := slices.Index(j.state.History.Versions, f.version); later > 0 {
		fix += fmt.Sprintf("That also discards %s written since; compare with latest first.", audit.Count(later, "version"))
	}
	return fix
}

// refOf is how diff knows a version. A deletion with no id is known by its time, which diff reads to the second.
func refOf(v *audit.Version) string {
	if v.ID() == "" && v.Current {
		return "latest"
	}
	return cmp.Or(v.ID(), audit.Stamp(v.Modified))
}

// restore is the commands that make a version current again.
func (j *judge) restore(v *audit.Version) string {
	steps, route := j.RestoreSteps(j.state.Location, v.Object), j.RouteTo(j.state.Location)
	for _, row := range j.DigestRows(j.state.Location) {
		steps += "Then delete the state's digest, or Terraform will refuse to read it; the next write makes a new one:" + audit.Code(audit.DeleteRowCommand(row, route))
	}
	return steps + audit.RoleNote(route)
}
