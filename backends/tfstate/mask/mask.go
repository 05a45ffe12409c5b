// Package mask is the one place where secrets are hidden. Values are masked as
// they are read; once everything is read, so is any recurrence of one.
package mask

import (
	"strings"

	"stateaudit/backends/value"
)

// Secret is a place that certainly holds a secret. Masking is more generous than this.
type Secret struct {
	Path   value.Path
	Kind   string
	Digest value.Digest // of the secret itself, which may be only part of the text at Path
}

// The kinds of Secret.
const (
	CloudCredential = "cloud credential"
	PrivateKey      = "private key"
	Password        = "password"
	Token           = "token"
	ShortLived      = "short-lived token"
	Key             = "secret key"
	Stored          = "secret value"
	Marked          = "value marked sensitive"
)

// Grave reports whether a kind of secret opens more than the one system that it was made for.
func Grave(kind string) bool { return kind == CloudCredential || kind == PrivateKey }

// RemoteState is the type of the data source that copies another state's outputs.
const RemoteState = "terraform_remote_state"

// Masker hides secrets, and remembers enough of them to know them again.
// It is safe for concurrent use.
type Masker struct {
	known recurrences
}

// New makes the Masker of one run.
func New() *Masker { return &Masker{} }

// Attributes masks, in place, the attributes of a resource from any source.
// marked are the paths that Terraform marked sensitive. A string of JSON that
// holds a secret becomes its document, with only that part masked.
func (m *Masker) Attributes(resourceType string, attributes *value.Value, marked []value.Path) []Secret {
	w := newWalker(&m.known)
	defer w.release()
	w.subject, w.schema = resourceType, schemaOf(resourceType, attributes)
	for _, path := range marked {
		v := deepest(attributes, path)
		w.mark(v, v == attributes || resourceType == RemoteState && len(path) == 1)
	}
	w.visit(attributes, meaning{})
	if strings.HasPrefix(resourceType, "aws_") || strings.HasPrefix(resourceType, "google_") {
		m.known.learnID(attributes.Get("id").Str())
	}
	return w.secrets
}

// Output masks a root output in place.
func (m *Masker) Output(name string, v *value.Value, sensitive bool) []Secret {
	w := newWalker(&m.known)
	defer w.release()
	w.subject = name
	if sensitive {
		w.mark(v, false)
	}
	w.visit(v, w.names.meaning(name))
	return w.secrets
}

// deepest follows a marked path as far as it leads. It is nil if the path names something absent.
func deepest(v *value.Value, path value.Path) *value.Value {
	for _, step := range path {
		switch member := v.Member(step.Name); {
		case step.Element && v.Kind == value.List && step.Index >= 0 && step.Index < len(v.Items):
			v = &v.Items[step.Index]
		case !step.Element && member != nil:
			v = member
		case v.Kind == value.Object && !step.Element && !wrapped(v):
			return nil
		default:
			return v // a set, or a wrapped dynamic value
		}
	}
	return v
}

func wrapped(v *value.Value) bool {
	return len(v.Items) == 2 && v.Member("type") != nil && v.Member("value") != nil
}
