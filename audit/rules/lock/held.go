package lock

import (
	"cmp"
	"fmt"
	"slices"

	"stateaudit/audit"
	"stateaudit/backends"
)

var stale = &audit.Rule{
	ID:       "lock-stale",
	Severity: audit.High,
	Summary:  "A lock has shown no sign of life within the threshold",
	Needs:    audit.NeedLocks,
	Check: func(p *audit.Pass) {
		for _, lock := range verdicts.Of(p) {
			if lock.entry.Verdict != audit.Stale || !lock.Readable() {
				continue
			}
			finding := lock.finding(fmt.Sprintf("%s has shown no sign of life for %s.", lock.holder(), audit.Span(lock.silence)))
			if isPlan(lock.Lock) {
				finding.Severity = audit.Medium
			}
			if lock.Info.Command() == "apply" {
				finding.Message += " If the apply was killed, it may have created resources that no state records."
				finding.Fix += "Then look for what it left behind with stateaudit drift, and for an errored.tfstate on the runner."
			}
			p.Report(finding)
		}
	},
}

var suspect = &audit.Rule{
	ID:       "lock-suspect",
	Severity: audit.Low,
	Summary:  "A lock has been held far longer than the state's earlier locks",
	Needs:    audit.NeedLocks,
	Check: func(p *audit.Pass) {
		for _, lock := range verdicts.Of(p) {
			if lock.unusual && lock.Readable() {
				p.Report(lock.finding(fmt.Sprintf("%s has been held for %s with no write; none of this state's %d earlier locks lasted over %s.",
					lock.holder(), audit.Span(lock.age), len(lock.Earlier), audit.Span(slices.Max(lock.Earlier)))))
			}
		}
	},
}

var unreadable = &audit.Rule{
	ID:       "lock-unreadable",
	Severity: audit.Medium,
	Summary:  "A lock's body cannot be read, and it still blocks",
	Needs:    audit.NeedLocks,
	Check: func(p *audit.Pass) {
		for _, lock := range verdicts.Of(p) {
			if !lock.Readable() {
				p.Report(lock.finding("A lock is held, but its body cannot be read, so its holder is unknown. It still blocks every run."))
			} else if lock.entry.LastSignOfLife.IsZero() {
				p.Report(lock.finding(lock.holder() + " has no believable creation time, so its age is unknown. It still blocks every run."))
			}
		}
	},
}

func (j judged) holder() string {
	return fmt.Sprintf("The %s lock of %s", cmp.Or(j.Info.Command(), "unnamed"), cmp.Or(j.Info.Who, "an unnamed holder"))
}

func (j judged) finding(message string) audit.Finding {
	finding := j.Finding(cmp.Or(j.entry.UnlockID, j.entry.Kind+" lock"))
	finding.Message = message
	finding.Fix = "A lock has no heartbeat, so first make sure that its run has ended. Then release it:"
	if j.Location.Kind == backends.Local {
		finding.Fix = "A local lock ends with its process. If that is gone, this file is only its trace:"
	}
	finding.Fix += releaseSteps(j.entry)
	if j.entry.BackendBlock != "" || j.entry.UnlockID == "" { // a root's own backend says whom it acts as
		finding.Fix += audit.RoleNote(j.Route)
	}
	finding.Evidence = audit.Evidence{}.
		With("workspace", j.Workspace).
		With("table", j.entry.Table).
		With("created", audit.Stamp(j.entry.Created)).
		With("last_sign_of_life", audit.Stamp(j.entry.LastSignOfLife))
	if !j.entry.StateExists {
		finding.Evidence = finding.Evidence.With("state_object", "never written")
	}
	if !j.Readable() && j.File != nil {
		finding.Incident = j.File.Version + audit.Stamp(j.File.Modified)
	}
	return finding
}
