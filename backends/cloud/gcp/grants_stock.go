package gcp

import (
	"regexp"
	"slices"
	"strings"

	"stateaudit/backends/gcpapi"
)

var (
	serviceAgent = regexp.MustCompile(`^serviceAccount:(?:service-(?:org-|folder-|project-)?|project-)(\d+)@(` + gcpapi.AgentProjects + `)\.iam\.gserviceaccount\.com$`)
	agentRole    = regexp.MustCompile(`^roles/(.*(?i:agent)[A-Za-z0-9]*|firebaserules\.system)$`)
	// oddAgentRoles are, by the agent's project, the roles whose names do not tell.
	oddAgentRoles = map[string]string{"containerregistry": "roles/editor", "gcp-sa-vertex-shtune": "roles/aiplatform.user"}

	// defaultAccount is a project's own account, by the project's number or id, and the domain that tells which.
	defaultAccount = regexp.MustCompile(`^serviceAccount:([a-z0-9-]+?)(?:-compute)?@([a-z]+)\.gserviceaccount\.com$`)
	defaultRoles   = map[string][]string{
		"developer":     {"roles/editor"},
		"appspot":       {"roles/editor"},
		"cloudservices": {"roles/editor", "roles/compute.instanceGroupManagerServiceAgent"},
		"cloudbuild":    {"roles/cloudbuild.builds.builder"},
	}

	// basicHolders are the roles that a new bucket or dataset gives to those who hold a basic role on its project.
	basicHolders = map[string][]string{
		"projectOwner":  {"roles/storage.legacyBucketOwner", "roles/storage.legacyObjectOwner", datasetOwner},
		"projectEditor": {"roles/storage.legacyBucketOwner", "roles/storage.legacyObjectOwner", datasetEditor},
		"projectViewer": {"roles/storage.legacyBucketReader", "roles/storage.legacyObjectReader", datasetViewer},
	}
)

// stockGrants gives the reason why a grant of one policy is Google's own doing, or "".
// Another project's agents, and any further role of this one's, are somebody's choice.
func (e *estate) stockGrants(on *item, all []grant) func(grant) string {
	own := func(name string) bool { return e.account(name) == lastSegment(on.Account) }
	basic := func(g grant) bool {
		holders, project, _ := strings.Cut(g.member, ":")
		return own(project) && slices.Contains(basicHolders[holders], g.role)
	}
	var basics, owners int
	for _, g := range all {
		if basic(g) {
			basics++
		} else if g.role == datasetOwner {
			owners++
		}
	}
	return func(g grant) string {
		switch {
		case strings.HasPrefix(g.member, "deleted:"):
			return "a grant to a deleted principal, which gives no access"
		case basic(g):
			return "a role that a bucket or dataset gives to its project's owners, editors or viewers"
		case on.row.asset == datasetAsset && g.role == datasetOwner && owners == 1 && basics == len(basicHolders) && strings.Contains(g.member, "@"):
			return "the role that a dataset gives to its creator"
		case on.row.host != hierarchyHost:
			return ""
		}
		if agent := serviceAgent.FindStringSubmatch(g.member); agent != nil && own(agent[1]) &&
			(agentRole.MatchString(g.role) || g.role == oddAgentRoles[agent[2]]) {
			return "the role of a Google service agent"
		}
		if account := defaultAccount.FindStringSubmatch(g.member); account != nil && own(account[1]) && slices.Contains(defaultRoles[account[2]], g.role) {
			return "the role that a default service account starts with"
		}
		return ""
	}
}

const owner = "roles/owner"

// ownedByCreator reports whether a project's one owner is likely the one that it started with. Outside an
// organization Google keeps the last owner from being removed; a project that Terraform made is left to its
// service account. Elsewhere an only owner may as well have been added to a project that had none.
func (e *estate) ownedByCreator(on *item, all []grant) bool {
	owners := slices.DeleteFunc(slices.Clone(all), func(g grant) bool { return g.role != owner })
	if on.row.asset != projectAsset || len(owners) != 1 {
		return false
	}
	return len(on.ancestors) == 1 && strings.HasPrefix(on.ancestors[0], "projects/") ||
		e.owned()[on.Key] && strings.HasPrefix(owners[0].member, "serviceAccount:")
}
