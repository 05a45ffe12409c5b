package audit

import (
	"slices"
	"strings"

	"stateaudit/backends"
	"stateaudit/backends/tfstate"
)

// Bucket is a bucket that holds sources, with its settings.
type Bucket struct {
	Location backends.Location
	backends.Settings
	Tables []LockTable
}

// LockTable is a DynamoDB table that locks a bucket's states.
type LockTable struct {
	Name      string
	Protected backends.Setting[bool] // from deletion
}

// Homes lists the AWS accounts and Google Cloud projects in which a state manages something.
type Homes []string

// Note adds those of one resource, while it still has its attributes.
func (h *Homes) Note(r *tfstate.Resource) {
	add := func(home string) {
		if home != "" && !slices.Contains(*h, home) {
			*h = append(*h, strings.Clone(home))
		}
	}
	switch {
	case r.Data:
	case r.Type == "aws_organizations_account":
		add(r.ID)
	case r.Type == "google_project":
		add(r.Attributes.Get("project_id").Str())
		add(r.Attributes.Get("number").Str())
	case strings.HasPrefix(r.Type, "google_"):
		add(r.Attributes.Get("project").Str())
	case r.ARN != "":
		add(backends.AWSPrincipal(r.ARN).Home)
	}
}

// SecurityViews is a report's part on access.
type SecurityViews struct {
	Access []BucketAccess `json:"access"`
}

// AccessCaveat goes with every access table.
const AccessCaveat = "This covers each bucket's own policy and ACL. Identity policies, project roles, " +
	"access points and the ACLs of single objects can let others in, and were not read."

// BucketAccess is who may reach a bucket by its own policy and ACL, and how each of its settings fared.
type BucketAccess struct {
	Bucket string `json:"bucket"`
	Owner  string `json:"owner"`
	// Covers is AccessCaveat, or else why the grants are not all known.
	Covers   string         `json:"covers"`
	Grants   []GrantEntry   `json:"grants"`
	Settings []SettingEntry `json:"settings"`
}

// GrantEntry is what one statement, binding or ACL entry lets one principal do.
type GrantEntry struct {
	Principal string   `json:"principal"`
	Relation  Relation `json:"relation"`
	// Actions are list, read, write, delete and manage.
	Actions []string `json:"actions"`
	// Prefixes are patterns of keys, in which * stands for anything.
	Prefixes []string `json:"prefixes"`
	Through  string   `json:"through"`
	// Limits are the conditions and denials that narrow it.
	Limits []string `json:"limits"`
	// Blocked means that a public access block voids it.
	Blocked bool `json:"blocked"`
}

// Relation is how a principal stands to a bucket's owner.
type Relation string

// The relations.
const (
	RelationOwn          Relation = "own"
	RelationService      Relation = "service"
	RelationNamed        Relation = "named"   // a person, group or id whose home does not show
	RelationManaged      Relation = "managed" // of an account or project that the states manage
	RelationOrganization Relation = "organization"
	RelationUnknown      Relation = "unknown" // since the bucket's owner is
	RelationNetwork      Relation = "network"
	RelationOutside      Relation = "outside"
	RelationPublic       Relation = "public"
)

// SettingEntry is how a bucket fared under one rule.
type SettingEntry struct {
	Rule    string  `json:"rule"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail"`
}

// Outcome is the result of checking a setting. What could not be read never passes.
type Outcome string

// The outcomes.
const (
	OutcomePass          Outcome = "pass"
	OutcomeFail          Outcome = "fail"
	OutcomeUnknown       Outcome = "unknown"
	OutcomeNotApplicable Outcome = "not applicable"
)
