package backends

import (
	"cmp"
	"os"
)

// Route is what a suggested command needs to reach a bucket as the audit did. It holds no secret.
type Route struct {
	Endpoint       string // of a store that is not its cloud's own
	Profile, Role  string // on S3; the role is assumed from the profile
	ServiceAccount string // impersonated, on GCS
	KeyVariable    string // set if that variable gives a customer-supplied key
	KeyInFile      bool   // it holds the path of the key
}

// Route is the way to a store of this kind, but for its endpoint, which the store knows.
func (a Access) Route(kind Kind) (route Route) {
	key := os.Getenv(a.KeyVariable(kind))
	switch kind {
	case S3:
		route.Profile, route.Role = a.Profile, a.RoleARN
	case GCS:
		_, err := os.Stat(key)
		route.ServiceAccount, route.KeyInFile = a.ServiceAccount(), err == nil
	default:
		return route
	}
	if key != "" {
		route.KeyVariable = a.KeyVariable(kind)
	}
	return route
}

// ServiceAccount is the one to impersonate, from the same variables as Terraform's gcs backend reads.
func (a Access) ServiceAccount() string {
	return cmp.Or(a.Impersonate, os.Getenv("GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT"), os.Getenv("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"))
}

// CommandProfile is the profile for a command to name. With a role there is none, since it would override the role's credentials.
func (r Route) CommandProfile() string {
	if r.Role != "" {
		return ""
	}
	return r.Profile
}
