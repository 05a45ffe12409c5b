// Package cloud is the provider-neutral model of what runs in a cloud
// (Inventory), of what states say about it (Catalog, Claim), and of the join
// of the two (Match). It imports no SDK; its subpackages do.
package cloud

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"stateaudit/backends"
	"stateaudit/backends/packed"
	"stateaudit/backends/value"
)

// Provider reads one cloud.
type Provider interface {
	Catalog() *Catalog

	// Read lists what is running. Whatever fails is told in the Inventory's
	// Failures; the error is only ever the context's.
	Read(ctx context.Context, request Request) (Inventory, error)
}

// Request says what to read.
type Request struct {
	// Named is set when the user asked for this cloud, so that failing to reach it is a gap.
	Named bool
	// Scopes are what follows the colon in each --cloud, such as projects/shop.
	Scopes []string
	// ForeignStores are the kinds of store (s3, gcs) whose states lie at an endpoint that is not the cloud's own.
	ForeignStores []backends.Kind
	// States are what the states hold in this cloud, in the order of their URIs.
	States []*Holdings
}

// Global is the region of what lies in none, and of a Listing that covers all.
const Global = "global"

// Place is where an object lies. An empty field is not known.
type Place struct {
	Account string `json:"account,omitzero"` // an AWS account or a Google Cloud project
	Region  string `json:"region,omitzero"`
}

func (p Place) String() string {
	if p.Region == Global || p.Region == "" {
		return p.Account
	}
	return p.Account + " " + p.Region
}

// Key names one object, in the same way for the cloud and for every Terraform
// resource that can hold it. Keys are comparable.
type Key struct {
	Type string `json:"type"` // its Type's Name
	Place
	Name string `json:"name"` // unique for the type and place
}

// Compare orders keys.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Type, other.Type), cmp.Compare(k.Account, other.Account),
		cmp.Compare(k.Region, other.Region), cmp.Compare(k.Name, other.Name))
}

// Origin says who made an object. It matters only when no state claims the object.
type Origin string

// The origins.
const (
	// Deliberate objects were asked for by someone; unclaimed, they are unmanaged.
	Deliberate Origin = ""
	// Default objects come with the cloud. What is later added to one is still unmanaged.
	Default Origin = "default"
	// Implied objects come with their Parent, and are grouped under it if that is unmanaged.
	Implied Origin = "implied"
	// Controlled objects are another controller's or account's, and so are their children.
	Controlled Origin = "controlled"
)

// Object is one thing in the cloud. A firewall rule, route, grant or setting
// that Terraform can manage apart from its parent is an Object too.
type Object struct {
	Key
	ID     string `json:"id,omitzero"` // what the cloud calls it, if not its Name
	ARN    string `json:"arn,omitzero"`
	Label  string `json:"label,omitzero"` // a few words that help a person know it
	Parent Key    `json:"parent,omitzero"`

	Origin Origin `json:"origin,omitzero"`
	Reason string `json:"reason,omitzero"` // why it is not Deliberate, in words shared by its like
	Doubt  string `json:"doubt,omitzero"`  // why it may not be Deliberate after all

	// Attributes have Terraform's names and shapes. One that is absent was not
	// read; a List of Objects is a nested block, of which only the members given count.
	Attributes value.Value `json:"attributes,omitzero"`
	// Element is the object as one entry of the attribute that lists it inline.
	Element value.Value `json:"element,omitzero"`

	// Ended is set on what is still listed but is being deleted: to a state that holds it, it is missing.
	Ended bool `json:"ended,omitzero"`

	Exposure  string    `json:"exposure,omitzero"`  // how it grants access or opens the network, as a verb phrase
	Unhealthy string    `json:"unhealthy,omitzero"` // why it is not serving, as a verb phrase
	Created   time.Time `json:"created,omitzero"`

	ImportID string `json:"import_id,omitzero"` // empty if Terraform cannot import it
	ImportAs string `json:"import_as,omitzero"` // the resource type to import it as, if not its Type
}

// Objects is a list of them, at rest.
type Objects = packed.List[Object, *Object]

// Fields implements packed.Packable. In brief an object has no Attributes or Element.
func (o *Object) Fields(c *packed.Codec) {
	c.Type(&o.Type)
	c.Text(&o.Account, &o.Region, &o.Parent.Type, &o.Parent.Account, &o.Parent.Region, (*string)(&o.Origin), &o.Reason, &o.Doubt)
	c.Text(&o.Exposure, &o.Unhealthy, &o.ImportAs, &o.Name, &o.ID, &o.ARN, &o.Label, &o.Parent.Name, &o.ImportID)
	c.Flag(&o.Ended)
	if c.Time(&o.Created); c.Rest() {
		o.Attributes.Fields(c)
		o.Element.Fields(c)
	}
}

// Subject is what a report calls the object.
func (o *Object) Subject() string { return cmp.Or(o.ID, o.Name) }

// IDs are all the texts by which a state or a user may know the object.
func (o *Object) IDs() []string {
	ids := []string{o.ARN, o.ID, o.ImportID, o.Name}
	if full, isFull := strings.CutPrefix(o.Name, "//"); isFull {
		// The google provider's ids leave out the service, and join the parts of a grant with slashes.
		_, relative, _ := strings.Cut(full, "/")
		ids = append(ids, relative, strings.ReplaceAll(o.ImportID, " ", "/"))
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// Inventory is what was read of one cloud: plain data, which can be saved as JSON.
type Inventory struct {
	Identities []string  `json:"identities,omitzero"` // who read it
	Listings   []Listing `json:"listings"`
	Failures   []Failure `json:"failures,omitzero"`
	Objects    Objects   `json:"objects"`

	// Incidental are accounts that the user did not ask for. Unless a state holds
	// something in one, it is no part of the estate, and nothing in it is unmanaged.
	Incidental []string `json:"incidental,omitzero"`
	// Absent are objects that the cloud said, by name, exist in no account.
	Absent []Key `json:"absent,omitzero"`
	// Aliases gives the id of each project number. It applies to accounts, and to
	// the slash-separated parts of claimed names and compared texts.
	Aliases map[string]string `json:"aliases,omitzero"`
	// Skipped counts the objects of each of the cloud's own types that has no Type.
	Skipped map[string]int `json:"skipped,omitzero"`
	// AsOf is set for an inventory that lags: changes after it may not show.
	AsOf time.Time `json:"as_of,omitzero"`
}

// Unalias respells each slash-separated part of a text that is an alias.
func (v *Inventory) Unalias(text string) string {
	if len(v.Aliases) == 0 || !strings.Contains(text, "/") {
		return text
	}
	parts := strings.Split(text, "/")
	for i, part := range parts {
		parts[i] = cmp.Or(v.Aliases[part], part)
	}
	return strings.Join(parts, "/")
}

// Listing says that Objects holds every object of the types in a place.
// Nothing is called missing without one.
type Listing struct {
	Place
	Types []string `json:"types,omitzero"` // none means every type in the Catalog
}

// Failure is a read that did not succeed. It is a gap if it was Named or hides
// something managed; otherwise it is only not checked.
type Failure struct {
	Place
	Types  []string `json:"types,omitzero"`  // those that it hides; none means all
	Object Key      `json:"object,omitzero"` // set if it hides only this object's details and children
	Named  bool     `json:"named,omitzero"`  // the user asked for this very place or identity
	Reason string   `json:"reason"`
	Fix    string   `json:"fix"`
}
