package cloud

import (
	"cmp"
	"slices"
	"strings"

	"stateaudit/backends/value"
)

// Stray is an unmanaged object.
type Stray struct {
	*Object
	Children []*Object // the unclaimed objects under it, at any depth
	Doubt    string    // why it may not be unmanaged after all
}

// Aside is an unclaimed object that is not unmanaged.
type Aside struct {
	Key
	Subject string // what a report calls it, unless that may be a secret
	Why     string
}

const whyHidden = "a state may hold it under a name that is marked sensitive"

// maxDepth ends the search for an ancestor in an inventory whose parents form a ring.
const maxDepth = 16

// Unclaimed sorts out the objects that no state holds. It gives the strays in key
// order, and tells setAside, unless that is nil, of each of the others.
func (m *Match) Unclaimed(setAside func(Aside)) (strays []Stray) {
	under := map[Key][]*Object{}
	foreign := map[string]bool{}
	for _, account := range m.Inventory.Incidental {
		foreign[account] = true
	}
	for _, at := range m.Places() {
		delete(foreign, at.Account)
	}
	for at, o := range m.briefs() {
		if foreign[o.Account] || m.claimed(o.Key) {
			continue
		}
		switch root, why, _ := m.standing(o, maxDepth); {
		case root == nil && (why == "" || setAside == nil):
		case why == whyHidden:
			setAside(Aside{o.Key, value.MaskedText, why})
		case root == nil:
			setAside(Aside{o.Key, o.Subject(), why})
		case root.Key != o.Key:
			under[root.Key] = append(under[root.Key], m.Inventory.Objects.At(at))
		case m.mayBeHidden(o):
			strays = append(strays, Stray{Object: m.Inventory.Objects.At(at), Doubt: whyHidden})
		default:
			strays = append(strays, Stray{Object: m.Inventory.Objects.At(at), Doubt: o.Doubt})
		}
	}
	for i := range strays {
		strays[i].Children = slices.SortedFunc(slices.Values(under[strays[i].Key]), func(a, b *Object) int { return a.Compare(b.Key) })
	}
	slices.SortFunc(strays, func(a, b Stray) int { return a.Compare(b.Key) })
	return strays
}

// claimed reports whether a resource does more than configure the object.
func (m *Match) claimed(key Key) bool {
	return m.held.Any(key, func(g grip) bool { return g.role != Configures })
}

// standing gives the stray that an unclaimed object is or falls under, or
// else why it is set aside and whether its children are too.
func (m *Match) standing(o *Object, depth int) (root *Object, why string, inherited bool) {
	if m.unlisted.Has(o.ARN) {
		return nil, "held by a resource whose type is not compared", false
	}
	if o.Origin == Controlled {
		return nil, o.Reason, true
	}
	if depth > 0 && !m.claimed(o.Parent) {
		if parent := m.object(o.Parent, "", m.Inventory.Objects.Brief); parent != nil {
			if root, why, inherited = m.standing(parent, depth-1); root != nil || inherited {
				return root, why, inherited
			}
		}
	}
	switch {
	case o.Origin != Deliberate:
		return nil, cmp.Or(o.Reason, "made by the cloud"), false
	case m.mayBeHidden(o) && (o.Exposure == "" || !strings.HasSuffix(o.Name, "/0")): // the whole internet is no secret
		return nil, whyHidden, true
	default:
		return o, "", false
	}
}

func (m *Match) mayBeHidden(o *Object) bool {
	for _, place := range []Place{o.Place, {Account: o.Account}, {Region: o.Region}, {}} {
		if m.obscured[Key{o.Type, place, o.Parent.Name}] || m.obscured[Key{o.Type, place, ""}] {
			return true
		}
	}
	return false
}
