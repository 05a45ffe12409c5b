package backends

import "strings"

// Statement is a bucket policy's statement, an IAM binding or an ACL's grant.
type Statement struct {
	Name       string // such as "statement ReadOnly"
	Deny       bool
	Principals []Principal
	// Except turns Principals into those that the statement leaves out.
	Except  bool
	Actions Action
	// Keys are patterns of the objects that it covers, or with ExceptKeys of those that it does not.
	Keys       []string
	ExceptKeys bool
	Conditions []Condition // all must hold
}

// Condition is one test of a request.
type Condition struct {
	Operator, Key string
	Values        []string
}

// Principal is someone, or a class of callers, that a statement is about.
type Principal struct {
	Kind PrincipalKind
	Name string
	// Home is the account, project or organization that it belongs to; empty if that does not show.
	Home string
}

// PrincipalKind is a class of principals.
type PrincipalKind uint8

// The kinds of Principal, from the narrowest.
const (
	Identity     PrincipalKind = iota // a user, role or group
	Account                           // whoever an account or project lets
	Service                           // one of the cloud's own
	Organization                      // every account in it
	Network                           // any caller from it
	Stranger                          // an identity that is certainly not the owner's
	Anyone
)

// Action is a set of the things that can be done to states.
type Action uint16

// The actions.
const (
	ReadCurrent Action = 1 << iota
	ReadOld
	Write
	DeleteCurrent
	DeleteOld
	ShareObject
	ListCurrent
	ListOld
	SetPolicy
	SetACL
	SetLifecycle

	Reads   = ReadCurrent | ReadOld
	Deletes = DeleteCurrent | DeleteOld
	Lists   = ListCurrent | ListOld
	Manages = ShareObject | SetPolicy | SetACL | SetLifecycle
	Changes = Write | Deletes | Manages

	OnObjects = Reads | Write | Deletes | ShareObject
	OnBucket  = Lists | SetPolicy | SetACL | SetLifecycle
)

// Verbs names the actions as a reviewer would.
func (a Action) Verbs() (verbs []string) {
	for _, group := range []struct {
		actions Action
		verb    string
	}{{Lists, "list"}, {Reads, "read"}, {Write, "write"}, {Deletes, "delete"}, {Manages, "manage"}} {
		if a&group.actions != 0 {
			verbs = append(verbs, group.verb)
		}
	}
	return verbs
}

// Matches reports whether text fits a pattern of IAM's, in which * stands for any characters and ? for one.
func Matches(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p, star, resume = p+1, p+1, t
		case p < len(pattern) && (pattern[p] == text[t] || pattern[p] == '?'):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// IsAWSAccount reports whether a text is an account's id.
func IsAWSAccount(text string) bool { return len(text) == 12 && strings.Trim(text, "0123456789") == "" }

// AWSPrincipal reads an account's id or an ARN. One whose account is a wildcard is Anyone.
func AWSPrincipal(name string) Principal {
	account, resource, isARN := "", name, true
	for range 5 { // SplitN would allocate, and every resource's ARN comes here
		account, resource, isARN = strings.Cut(resource, ":")
	}
	switch {
	case !isARN && strings.ContainsAny(name, "*?$"), isARN && strings.ContainsAny(account, "*?$"):
		return Principal{Kind: Anyone, Name: "anyone"}
	case IsAWSAccount(name):
		return Principal{Kind: Account, Name: "account " + name, Home: name}
	case !isARN:
		return Principal{Kind: Identity, Name: name} // the unique id that a deleted role leaves
	case account == "cloudfront":
		return Principal{Kind: Service, Name: name}
	case resource == "root":
		return AWSPrincipal(account)
	default:
		return Principal{Kind: Identity, Name: name, Home: account}
	}
}
