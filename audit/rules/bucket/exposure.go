package bucket

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/audit/access"
	"stateaudit/backends"
)

var public = check("bucket-public", audit.Critical, "Anyone can read or write a state bucket", func(r review) result {
	grants := r.grants(audit.RelationPublic)
	if len(grants) == 0 {
		return r.nobody()
	}
	reach := r.reachOf(grants)
	f := r.finding(fmt.Sprintf("Anyone can %s %s.", reach.verbs(), reach.what()),
		"Block public access now, then remove the grant:"+r.blockCommand()+
			"If states could be read, treat every secret in them and in their old versions as leaked, and rotate it.")
	f.Evidence, f.Incident = reach.evidence(), strings.Join(reach.actions.Verbs(), " ")
	if reach.sparesStates {
		f.Severity = audit.Medium
	}
	if err := cmp.Or(r.Block.Err, r.AccountBlock.Err); err != nil && !errors.Is(err, backends.ErrUnsupported) {
		f.Message += " A public access block would void the grant, but could not be read."
	}
	return failed("anyone can "+reach.verbs(), f)
})

var outsideAccess = check("bucket-outside-access", audit.Medium, "Other accounts or projects can reach a state bucket", func(r review) result {
	groups, subjects := map[string][]access.Grant{}, []string(nil)
	for _, g := range r.grants(audit.RelationOutside, audit.RelationNetwork, audit.RelationOrganization, audit.RelationManaged) {
		subject := cmp.Or(g.Home, g.Name)
		if groups[subject] = append(groups[subject], g); len(groups[subject]) == 1 {
			subjects = append(subjects, subject)
		}
	}
	var findings []audit.Finding
	for _, subject := range subjects {
		findings = append(findings, r.outsider(subject, groups[subject]))
	}
	unplaced := r.grants(audit.RelationUnknown)
	if len(unplaced) > 0 {
		r.pass.Views.Scope.NotChecked = append(r.pass.Views.Scope.NotChecked, audit.Skipped{
			Subject: "owner of " + r.Location.String(),
			Reason:  "it does not show, so " + unplaced[0].Name + " may or may not be an outsider",
			Fix:     "Read the access table.",
		})
	}
	switch {
	case slices.ContainsFunc(findings, func(f audit.Finding) bool { return f.Severity > audit.Info }):
		return failed(strings.Join(subjects, ", "), findings...)
	case len(unplaced) > 0:
		return result{audit.OutcomeUnknown, "the bucket's owner does not show", findings}
	case len(findings) > 0 && r.Err == nil:
		return result{audit.OutcomePass, "only the organization or accounts that the states manage", findings}
	default:
		none := r.nobody()
		none.findings = findings
		return none
	}
})

// outsider is the finding on one other account, project, organization or network.
func (r review) outsider(subject string, grants []access.Grant) audit.Finding {
	outside := slices.DeleteFunc(slices.Clone(grants), func(g access.Grant) bool { return g.Relation != audit.RelationOutside })
	if len(outside) > 0 {
		grants = outside
	}
	reach, severity, who := r.reachOf(grants), audit.Info, grants[0].Name
	if len(grants) > 1 && grants[0].Home != "" {
		who = "principals of " + subject
	}
	var why string
	switch relation := grants[0].Relation; {
	case relation == audit.RelationNetwork:
		severity, why = audit.Low, "That takes no credentials."
	case relation == audit.RelationManaged:
		why = "The states manage resources there."
	case relation == audit.RelationOrganization && r.Organization == "":
		why = "The policy confines this to one organization, which could not be confirmed as the bucket's own."
	case relation == audit.RelationOrganization:
		why = "The policy confines this to the bucket's own organization."
	case reach.sparesStates:
		severity = audit.Low
	case reach.actions&backends.Changes != 0:
		severity, why = audit.High, "Whoever can change a state can steer the next apply."
	default:
		severity, why = audit.Medium, "It is neither the bucket's owner nor managed by these states."
	}
	f := r.finding(strings.TrimSpace(fmt.Sprintf("The bucket lets %s %s %s. %s", who, reach.verbs(), reach.what(), why)),
		"Remove the grant, or narrow it to the roles and keys that are needed. If it is meant, waive this finding with the reason.")
	f.Subject, f.Severity, f.Evidence = subject, severity, reach.evidence()
	return f
}

// grants picks those in force by how their principals stand to the bucket.
func (r review) grants(relations ...audit.Relation) []access.Grant {
	return slices.DeleteFunc(slices.Clone(r.Grants), func(g access.Grant) bool { return g.Blocked || !slices.Contains(relations, g.Relation) })
}

// nobody is the result when no grant is at fault, which is a pass only if all are known.
func (r review) nobody() result {
	if r.Err != nil {
		return unread(r.Err)
	}
	return passed("no such grant is in force")
}

// reach is what some grants add up to.
type reach struct {
	grants  []access.Grant
	actions backends.Action
	states  int
	secrets int // states among them that hold any
	// sparesStates means that the whole bucket was read, and the grants cover none of its states.
	sparesStates bool
}

func (r review) reachOf(grants []access.Grant) reach {
	all := reach{grants: grants}
	for _, g := range grants {
		all.actions |= g.Actions
	}
	for _, state := range r.States {
		var on backends.Action
		for _, g := range grants {
			on |= g.On(state.Location.Key)
		}
		if on != 0 {
			all.states++
		}
		if on&backends.Reads != 0 && len(state.Secrets)+len(state.History.Secrets) > 0 {
			all.secrets++
		}
	}
	whole := slices.ContainsFunc(r.pass.Sources, func(s audit.Source) bool {
		return s.Location == r.Location && len(s.LeftOut)+len(s.Within) == 0
	})
	all.sparesStates = whole && all.states == 0 && all.actions&backends.OnBucket == 0
	return all
}

func (r reach) verbs() string {
	verbs := r.actions.Verbs()
	if last := len(verbs) - 1; last > 0 {
		return strings.Join(verbs[:last], ", ") + " and " + verbs[last]
	}
	return verbs[0]
}

func (r reach) what() string {
	switch {
	case r.sparesStates:
		return "a part of the bucket that holds no state today"
	case r.secrets > 0:
		return fmt.Sprintf("%s, %d with secrets", audit.Count(r.states, "state"), r.secrets)
	case r.states > 0:
		return audit.Count(r.states, "state")
	default:
		return "the bucket"
	}
}

func (r reach) evidence() audit.Evidence {
	var lines []string
	for _, g := range r.grants {
		line := fmt.Sprintf("%s: %s on %s, through %s", g.Name, strings.Join(g.Actions.Verbs(), ", "), strings.Join(g.Keys, ", "), g.Through)
		lines = append(lines, strings.Join(append([]string{line}, g.Limits...), "; "))
	}
	return audit.Evidence{}.WithList("grants", lines)
}

var publicNotBlocked = check("bucket-public-not-blocked", audit.Medium, "Nothing stops a state bucket from being made public", func(r review) result {
	open := backends.BlockAll &^ r.Blocks()
	switch {
	case open == 0 && r.Block.Value == backends.BlockAll:
		return passed("blocked on the bucket")
	case open == 0:
		return passed("blocked on the account")
	case r.Block.Err != nil:
		return unread(r.Block.Err)
	case r.AccountBlock.Err != nil && !errors.Is(r.AccountBlock.Err, backends.ErrUnsupported):
		return unread(r.AccountBlock.Err)
	case r.onGCS():
		return failed("public access prevention is not enforced", r.finding(
			"Public access prevention is not enforced on the bucket, so one binding can make it public, unless an organization policy forbids that.",
			"Enforce it on the bucket itself:"+r.blockCommand()))
	}
	var off []string
	for i, name := range switches {
		if open&(1<<i) != 0 {
			off = append(off, name)
		}
	}
	f := r.finding("Neither the bucket nor its account blocks all public access, so one policy or ACL can make it public.", "Turn on all four switches:"+r.blockCommand())
	f.Evidence = f.Evidence.WithList("switched_off", off)
	if onlyACLs := open&(backends.BlockPublicPolicy|backends.RestrictPublicBuckets) == 0; onlyACLs && !r.ACLsEnabled.Value && r.ACLsEnabled.Err == nil {
		f.Severity, f.Message = audit.Low, "Public ACLs are not blocked. They have no effect only as long as the bucket's ACLs stay disabled."
	}
	return failed("off: "+strings.Join(off, ", "), f)
})

// switches names those of a backends.Block, in order.
var switches = []string{"BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets"}

func (r review) blockCommand() string {
	configuration := "--public-access-block-configuration=" + strings.Join(switches, "=true,") + "=true"
	return r.command([]string{"put-public-access-block", configuration}, "--public-access-prevention")
}
