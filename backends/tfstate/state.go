// Package tfstate reads raw state files of formats 1 to 4, plain or encrypted
// by OpenTofu, in one streaming pass and with no provider schemas. Nothing
// leaves it unmasked.
package tfstate

import (
	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

// State is one version of a state.
type State struct {
	Summary
	Resources []Resource // those that Options.Wants picks, unless Options.Each takes them
}

// Summary is all of a state but its instances.
type Summary struct {
	Header
	Managed, Data int // instances, deposed ones included
	Outputs       []Output
	FailedChecks  []Check
	Secrets       []Secret
}

// Header identifies a version. An encrypted state gives its serial and lineage without a key.
type Header struct {
	Format           int
	TerraformVersion string
	Serial           uint64
	Lineage          string
	Encrypted        bool
}

// Empty reports whether the state holds nothing, as in a new workspace or after a destroy.
func (s *Summary) Empty() bool { return s.Managed == 0 && s.Data == 0 && len(s.Outputs) == 0 }

// Output finds a root output.
func (s *Summary) Output(name string) (Output, bool) {
	for _, output := range s.Outputs {
		if output.Name == name {
			return output, true
		}
	}
	return Output{}, false
}

// Output is a root output. Terraform stores none that is null.
type Output struct {
	Name      string
	Sensitive bool
	Value     value.Value
	Type      value.Value // as the state encodes it, such as ["list", "string"]
}

// Resource is one instance of a resource or data source.
type Resource struct {
	Address
	Provider   string // as written, such as provider["registry.terraform.io/hashicorp/aws"].west
	Tainted    bool
	ID, ARN    string // empty if absent or masked
	Attributes value.Value
	// Types holds the type of each attribute that is stored with one. It is not masked, and is never shown.
	Types value.Value
}

// Resources is a list of instances, at rest.
type Resources = packed.List[Resource, *Resource]

// Fields implements packed.Packable. In brief an instance has no Attributes or Types.
func (r *Resource) Fields(c *packed.Codec) {
	c.Type(&r.Type)
	c.Flag(&r.Data)
	c.Flag(&r.Tainted)
	c.Text(&r.Provider, &r.Deposed, &r.Module, &r.Name, &r.Key, &r.ARN, &r.ID)
	if c.Rest() {
		r.Types.Fields(c)
		r.Attributes.Fields(c)
	}
}

// Check is a check block or condition that failed in the last apply.
type Check struct {
	Address  string
	Messages []string
}

// Secret says where a state holds a secret.
type Secret struct {
	Address string  // a resource instance, or output.NAME
	Of      Address // the instance; zero for an output
	mask.Secret
}
