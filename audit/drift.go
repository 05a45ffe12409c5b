package audit

import (
	"strings"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
)

// Cloud is the states' resources joined with the live inventories.
type Cloud struct {
	// Matches has one entry for each cloud that was asked, even in vain.
	Matches []*cloud.Match
	// Named is set if the user asked for a cloud; Off, if for none.
	Named, Off bool
	// Moving holds the URIs of the states that were locked or written while the cloud was read.
	Moving map[string]bool
	// Driftignore is the .driftignore files that were found.
	Driftignore cloud.Driftignore
}

// Find is a resource, and the match of whichever cloud can say something of it. Both are nil if none can.
func (c *Cloud) Find(state string, address tfstate.Address) (*cloud.Match, *cloud.Managed) {
	for _, match := range c.Matches {
		if r := match.Find(state, address); r != nil {
			return match, r
		}
	}
	return nil, nil
}

// Declares looks up in the code whether a resource sets an attribute.
func (f *Facts) Declares() cloud.Declares {
	if f.Code == nil {
		return nil
	}
	p := &Pass{Facts: f, analyses: map[any]any{}}
	states := f.StatesByURI()
	return func(m *cloud.Managed, attribute string) (declared, known bool) {
		if states[m.State] == nil {
			return false, false
		}
		return p.Declaration(states[m.State], m.Resource).Sets(attribute)
	}
}

// StatesByURI indexes the states.
func (f *Facts) StatesByURI() map[string]*State {
	states := make(map[string]*State, len(f.States))
	for _, state := range f.States {
		states[state.URI] = state
	}
	return states
}

// Sets reports whether the block gives an argument or nested block a value, if that is known.
func (d *Declaration) Sets(attribute string) (set, known bool) {
	if d.Block == nil {
		return false, false
	}
	v, _ := d.Attribute(attribute).Unmark()
	return !v.IsNull() && (!v.IsKnown() || !v.CanIterateElements() || v.LengthInt() > 0), true
}

// CloudSettings is the settings file's part on clouds.
type CloudSettings struct {
	// Clouds lists the clouds to compare: aws, gcp:projects/ID (also folders and organizations), or none.
	// Without any, they are those of the states' resources.
	Clouds []string `yaml:"clouds"`
	// Accounts lists a profile or role for each AWS account to compare.
	Accounts []backends.Access `yaml:"accounts"`
	// Regions lists the AWS regions to compare. Without any, they are all that are enabled.
	Regions []string `yaml:"regions"`
}

// DriftViews is a report's part on drift.
type DriftViews struct {
	Cloud *CloudCoverage `json:"cloud_coverage,omitzero"`
	// SetAside is what is in the cloud and in no state, yet is not reported.
	SetAside []SetAside `json:"set_aside"`
}

// CloudCoverage says how much of the states was compared with a cloud.
type CloudCoverage struct {
	Managed  int `json:"managed"`  // resources in all states
	Verified int `json:"verified"` // those of them that were looked for in the cloud
	Objects  int `json:"objects"`  // what the cloud listed
	// Types are those of the verified resources. Attributes that a type does not list were not compared.
	Types []TypeCoverage `json:"types"`
	// Unverified accounts for the other resources.
	Unverified []Unverified `json:"unverified"`
}

// TypeCoverage is how many resources of a type were verified, and in what.
type TypeCoverage struct {
	Type     string   `json:"type"`
	Verified int      `json:"verified"`
	Compared []string `json:"compared"`
}

// Unverified is the resources that were not compared for one reason.
type Unverified struct {
	Reason string   `json:"reason"`
	Count  int      `json:"count"`
	Types  []string `json:"types"`
	States []string `json:"states"`
}

// SetAside is an object that is not reported, and why.
type SetAside struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Account string `json:"account"`
	Region  string `json:"region"`
	Reason  string `json:"reason"`
}

// Some names the first few of a list, and counts the rest.
func Some(list []string, few int) string {
	if len(list) <= few {
		return strings.Join(list, ", ")
	}
	return strings.Join(list[:few], ", ") + " and " + Count(len(list)-few, "other")
}
