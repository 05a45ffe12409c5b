package lock

import (
	"fmt"
	"slices"
	"time"

	"stateaudit/audit"
	"stateaudit/backends/tfcode"
)

// retiredAfter is how long ago a state must have been deleted to count as retired.
const retiredAfter = 30 * 24 * time.Hour

var digestMismatch = &audit.Rule{
	ID:       "lock-digest-mismatch",
	Severity: audit.High,
	Summary:  "A lock table's digest does not match its state",
	Needs:    audit.NeedDigests,
	Check: func(p *audit.Pass) {
		for _, digest := range p.Digests {
			p.Report(judgeDigest(p, digest))
		}
	},
}

// judgeDigest shows neither digest: a state's MD5 is a hash of its secrets,
// and deleting the row cures the fault as well as correcting it.
func judgeDigest(p *audit.Pass, d audit.Digest) audit.Finding {
	finding := d.Finding(d.Row.ID)
	finding.Evidence = audit.Evidence{}.With("table", d.Row.Table).With("row", d.Row.ID).With("deleted", audit.Stamp(d.Deleted))
	problem, keep := "does not match the state", "If the current object is right"
	if d.Actual == "" {
		problem, keep = "is for a state that is gone or empty", "If the state is meant to be gone"
	}
	finding.Message = fmt.Sprintf("The digest in row %s of table %s %s, so Terraform refuses to read it.", d.Row.ID, d.Row.Table, problem)
	route := p.RouteTo(d.Location)
	finding.Fix = keep + ", delete the row; the next write makes a new one:" + audit.Code(audit.DeleteRowCommand(d.Row, route))
	if d.Matching != nil {
		finding.Incident = d.Matching.Version
		finding.Message += fmt.Sprintf(" Version %s matches it.", d.Matching.Version)
		finding.Evidence = finding.Evidence.With("matching_version", d.Matching.Version).With("matching_version_time", audit.Stamp(d.Matching.Modified))
		finding.Fix += "If the matching version is right, restore it instead:" + p.RestoreSteps(d.Location, *d.Matching)
	}
	finding.Fix += audit.RoleNote(route)
	if why := harmless(p, d); why != "" {
		finding.Severity, finding.Evidence = audit.Low, finding.Evidence.With("low_because", why)
	}
	return finding
}

// harmless says why no run should meet the digest, if none should.
func harmless(p *audit.Pass, d audit.Digest) string {
	mayUseTable := func(c tfcode.Claim) bool { return !c.Backend.Complete || sameTable(c.Backend.LockTable, d.Row.Table) }
	switch {
	case len(d.Claims) > 0 && !slices.ContainsFunc(d.Claims, mayUseTable):
		return "the state's root no longer uses this table"
	case d.Actual != "" || len(d.Claims) > 0:
		return ""
	case d.Destroyed:
		return "the state is retired: it was destroyed, then deleted"
	case !d.Deleted.IsZero() && p.Now.Sub(d.Deleted) > retiredAfter:
		return "the state is retired: it was deleted over 30 days ago"
	case p.Code != nil:
		return "the state is retired: no root in the code writes it"
	default:
		return ""
	}
}
