// Package bucket judges who can reach a state bucket and what guards it.
package bucket

import (
	"embed"
	"errors"
	"slices"

	"stateaudit/audit"
	"stateaudit/audit/access"
	"stateaudit/backends"
)

//go:embed pages
var pages embed.FS

// Rules is the family.
var Rules = audit.Documented(pages,
	public, outsideAccess, publicNotBlocked, unversioned, historyExpires,
	noTLS, noAccessLog, aclsEnabled, tableUnprotected, defaultKey, noRecovery)

// review is one bucket under one rule.
type review struct {
	*access.Table
	pass *audit.Pass
}

// result is an outcome, with the findings of one that failed.
type result struct {
	outcome  audit.Outcome
	detail   string
	findings []audit.Finding
}

// check makes a rule that judges each bucket, and enters the outcome beside its access table.
func check(id string, severity audit.Severity, summary string, judge func(review) result) *audit.Rule {
	return &audit.Rule{
		ID: id, Severity: severity, Summary: summary, Needs: audit.NeedBuckets | audit.NeedSecrets,
		Check: func(p *audit.Pass) {
			for i, table := range listed.Of(p) {
				r := judge(review{table, p})
				view := &p.Views.Access[i]
				view.Settings = append(view.Settings, audit.SettingEntry{Rule: id, Outcome: r.outcome, Detail: r.detail})
				for _, finding := range r.findings {
					p.Report(finding)
				}
			}
		},
	}
}

// listed puts the access tables into the report.
var listed = &audit.Analysis[[]*access.Table]{Run: func(p *audit.Pass) []*access.Table {
	tables := access.Tables.Of(p)
	for _, t := range tables {
		view := audit.BucketAccess{Bucket: t.Location.String(), Covers: audit.AccessCaveat}
		if len(t.Owner) > 0 {
			view.Owner = t.Owner[0]
		}
		if t.Err != nil {
			view.Covers = "The grants are not all known: " + t.Err.Error() + ". " + view.Covers
		}
		for _, g := range t.Grants {
			view.Grants = append(view.Grants, audit.GrantEntry{
				Principal: g.Name, Relation: g.Relation, Actions: g.Actions.Verbs(), Prefixes: slices.Clone(g.Keys),
				Through: g.Through, Limits: slices.Clone(g.Limits), Blocked: g.Blocked,
			})
		}
		p.Views.Access = append(p.Views.Access, view)
	}
	return tables
}}

func passed(detail string) result { return result{outcome: audit.OutcomePass, detail: detail} }

func failed(detail string, findings ...audit.Finding) result {
	return result{audit.OutcomeFail, detail, findings}
}

func notApplicable(detail string) result {
	return result{outcome: audit.OutcomeNotApplicable, detail: detail}
}

// unread is the result for a setting that could not be read.
func unread(err error) result {
	if errors.Is(err, backends.ErrUnsupported) {
		return notApplicable("the store has no such setting")
	}
	return result{outcome: audit.OutcomeUnknown, detail: err.Error()}
}

// finding starts one about the bucket, pointing at a backend block that names it.
func (r review) finding(message, fix string) audit.Finding {
	finding := audit.Finding{State: r.Location.String(), Subject: r.Location.Bucket, Message: message, Fix: fix}
	if at := slices.IndexFunc(r.States, func(s *audit.State) bool { return len(s.Claims) > 0 }); at >= 0 {
		backend := r.States[at].Claims[0].Backend
		finding.File, finding.Line = backend.File, backend.Line
	}
	return finding
}

func (r review) onGCS() bool { return r.Location.Kind == backends.GCS }

// command changes the bucket through its own cloud's command line.
func (r review) command(s3api []string, gcloudFlag string) string {
	var route backends.Route
	if at := slices.IndexFunc(r.pass.Sources, func(s audit.Source) bool { return s.At("") == r.Location && s.Listed }); at >= 0 {
		route = r.pass.Sources[at].Route
	}
	if r.onGCS() {
		return audit.Code(audit.GCSCommand(route, "buckets", "update", r.Location.String(), gcloudFlag))
	}
	return audit.Code(audit.S3Command(s3api[0], r.Location, route, s3api[1:]...)) + audit.RoleNote(route)
}
