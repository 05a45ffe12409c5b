package gcp

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// row is one kind of object: how the inventory lists it and how Terraform holds it.
type row struct {
	terraform string  // empty for what Terraform cannot manage
	aliases   []alias // other resource types that own the same objects
	asset     string  // its asset type; empty if it lies within its parent's data
	host      string  // of its full resource name, if not the asset type's service
	name      string  // the pattern of its relative name
	importID  string  // a template of the name's variables and {account}, if not the name; or noImport
	lag       time.Duration

	parent string // the Terraform type that it lies under
	via    string // the attribute that links to its parent, if its name does not start with the parent's
	within string // the list in its parent's data that holds it
	inline string // the attribute of its parent that can hold it too

	attributes shape
	volatile   []string
	view       func(state, live value.Value) value.Value
	iam        []iam // its IAM resource types; grants go by the first

	// skip passes over an asset that is deleted, or that another row reads.
	skip func(data value.Value) bool
	// inspect sees to the origin, exposure and health of an object.
	inspect func(*item)
	// claims are what a resource holds besides its object.
	claims func(key cloud.Key, attributes value.Value) []cloud.Claim
	// more makes the types that hold a part of its objects in some way of their own.
	more []func(*row) *cloud.Type

	number   int // in the table
	pattern  pattern
	above    *row
	children []*row
}

// alias is another resource type for a row's objects.
type alias struct {
	terraform string
	view      func(state, live value.Value) value.Value
	compared  []string // if not the row's
}

const noImport = "-"

// as is a copy of a row under other names, for the regional and global forms of one thing.
func (r row) as(terraform, asset, name string) row {
	r.terraform, r.asset, r.name, r.aliases, r.iam = terraform, asset, name, nil, nil
	return r
}

func (r *row) keyType() string { return cmp.Or(r.terraform, r.asset) }

// source is the asset type in which the inventory tells of the row's objects.
func (r *row) source() string {
	if r.within != "" {
		return r.above.asset
	}
	return r.asset
}

func (r *row) key(parts []string) cloud.Key {
	name := strings.Join(parts, "/")
	return cloud.Key{Type: r.keyType(), Place: placeOf(accountOf(name)), Name: "//" + r.host + "/" + name}
}

// parentKey reads the link in a state or in an asset: both call it by one name.
func (r *row) parentKey(parts []string, holder value.Value) cloud.Key {
	switch {
	case r.above == nil:
		return cloud.Key{}
	case r.via == "":
		return r.above.key(parts[:len(r.above.pattern)])
	}
	if parts := r.above.pattern.match(split(text(holder, r.via))); parts != nil {
		return r.above.key(parts)
	}
	return cloud.Key{}
}

func (r *row) claim(attributes value.Value) []cloud.Claim {
	parts := r.pattern.fill(attributes, "")
	key := r.key(parts)
	claims := []cloud.Claim{{Key: key, Role: cloud.Owns, Parent: r.parentKey(parts, attributes)}}
	for _, child := range r.children {
		if child.inline == "" {
			continue
		}
		listed := cloud.Claim{Key: child.key(child.under(parts, "")), Role: cloud.Lists, Parent: key, Attribute: child.inline, Mirror: true, Seldom: true}
		claims = append(claims, listed)
		for _, element := range cloud.Each(attributes.Get(child.inline)) {
			claim := listed
			claim.Name += cloud.Text(cloud.Field(element, child.ownAttribute()))
			claim.Role, claim.Attributes = cloud.Inline, element
			claims = append(claims, claim)
		}
	}
	if r.claims != nil {
		claims = append(claims, r.claims(key, attributes)...)
	}
	return claims
}

// under is the name of a child, from its parent's and its own last segment.
func (r *row) under(parent []string, own string) []string {
	return slices.Concat(parent, r.pattern[len(parent):len(r.pattern)-1], []string{own})
}

// ownAttribute holds the last segment of the name.
func (r *row) ownAttribute() string {
	attribute, _ := variable(r.pattern[len(r.pattern)-1])
	return attribute
}

func (r *row) newType(of alias) *cloud.Type {
	t := &cloud.Type{
		Name: of.terraform, Global: true, Unique: len(r.pattern) == 1, Lag: r.lag,
		Claims: r.claim, Compared: of.compared, Volatile: r.volatile, View: of.view, Canonical: canonical,
	}
	if t.Compared == nil {
		t.Compared = slices.Sorted(maps.Keys(r.attributes))
	}
	if labels := r.attributes.labelAttribute(); slices.Contains(t.Compared, labels) {
		t.Compared = append(t.Compared, defaultLabels)
		t.View = func(state, live value.Value) value.Value {
			if of.view != nil {
				live = of.view(state, live)
			}
			return viewLabels(labels, state, live)
		}
	}
	return t
}

// index is the rows, and the ways into them.
type index struct {
	rows                      []*row
	byAsset                   map[string][]*row
	catalog                   *cloud.Catalog
	resourceTypes, grantTypes []string // as keys give them
}

// table is set in init, since rows refer to functions that consult it.
var table func() *index

func init() {
	table = sync.OnceValue(func() *index {
		return newIndex(slices.Concat(networkRows(), dnsRows(), computeRows(), balancingRows(), kubernetesRows(),
			databaseRows(), storageRows(), serverlessRows(), projectRows()))
	})
}

func newIndex(rows []row) *index {
	x := &index{byAsset: map[string][]*row{}, catalog: &cloud.Catalog{
		Name: "gcp", Providers: []string{"google", "google-beta"}, ManyAccounts: true, Brief: brief, Types: map[string]*cloud.Type{},
	}}
	x.catalog.Place = x.place
	x.catalog.Reach = "Sign in to the Google Cloud project, or name it with --cloud, --impersonate or --inventory."
	byType := map[string]*row{}
	for i := range rows {
		r := &rows[i]
		r.number, r.pattern, byType[r.keyType()] = i, strings.Split(r.name, "/"), r
		if r.parent != "" {
			r.above = byType[r.parent]
			r.above.children = append(r.above.children, r)
		}
		service, _, _ := strings.Cut(r.source(), "/")
		r.host = cmp.Or(r.host, service)
		x.rows, x.resourceTypes = append(x.rows, r), append(x.resourceTypes, r.keyType())
		x.byAsset[r.asset] = append(x.byAsset[r.asset], r)
		if len(r.iam) > 0 {
			x.grantTypes = append(x.grantTypes, r.grantType())
		}
		for _, t := range r.types() {
			x.catalog.Types[t.Name] = t
		}
	}
	return x
}

// types are all the Terraform types that the row stands for.
func (r *row) types() (all []*cloud.Type) {
	if r.terraform != "" {
		all = append(all, r.newType(alias{terraform: r.terraform, view: r.view}))
	}
	for _, other := range r.aliases {
		all = append(all, r.newType(other))
	}
	for _, family := range r.iam {
		all = append(all, r.grantTypes(family)...)
	}
	for _, newType := range r.more {
		all = append(all, newType(r))
	}
	return all
}

func (x *index) place(r *tfstate.Resource) cloud.Place {
	var account string
	if t := x.catalog.Types[r.Type]; t != nil {
		if claims := t.Claims(r.Attributes); len(claims) > 0 {
			account = claims[0].Account
		}
	}
	return placeOf(cmp.Or(account, lastSegment(r.Attributes.Get("project").Str())))
}
