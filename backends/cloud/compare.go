package cloud

import (
	"slices"

	"stateaudit/backends/value"
)

// Difference is one part of a resource on which its state and the cloud disagree.
type Difference struct {
	Path        value.Path // in the resource
	State, Live value.Value
	Volatile    bool
}

// Differences compares a hold that was found with its object. An attribute that
// another resource Configures is that resource's to answer for.
func (m *Match) Differences(h *Hold) []Difference {
	if h.Object == nil {
		return nil
	}
	row, state := h.By.Row, h.By.Attributes
	if h.Role == Inline {
		row = m.Catalog.Types[h.Type]
	}
	if h.Role == Inline || h.Attributes.Kind != value.Null {
		state = h.Attributes
	}
	if row == nil {
		return nil
	}
	live, delegated := m.view(h, row, state), m.delegations(h)
	var all []Difference
	for _, name := range row.Compared {
		if state.Member(name) == nil || live.Member(name) == nil || slices.Contains(delegated, name) {
			continue
		}
		was, now := state.Get(name), live.Get(name)
		if was.Holds(value.Masked) && !value.Identical(now, row.canonical(name, now)) {
			continue // a secret cannot be respelled, so a difference would prove nothing
		}
		path, document := value.Path{value.Attr(name)}, now.Kind == value.String
		was, now = row.canonical(name, was), row.canonical(name, now)
		differences := m.differ(path, was, now)
		if document && len(differences) > 0 { // to Terraform it is one text, whatever its canonical form
			differences = []Difference{difference(path, was, now)}
		}
		for _, d := range differences {
			if slices.Contains(delegated, d.Path.String()) {
				continue
			}
			if d.Volatile = slices.Contains(row.Volatile, d.Path.String()); h.Role == Inline {
				d.Path = value.Path{value.Attr(h.Attribute)}
			}
			all = append(all, d)
		}
	}
	return all
}

func (m *Match) view(h *Hold, row *Type, state value.Value) value.Value {
	if row.View == nil {
		return h.Object.Attributes
	}
	return row.View(state, h.Object.Attributes)
}

// delegations are the attributes and paths that a hold leaves to the resources that configure its object.
func (m *Match) delegations(h *Hold) (paths []string) {
	if h.Role != Owns {
		return nil
	}
	for g := range m.settings.All(h.Object.Key) {
		other := m.claims(m.locate(g.by))[g.claim]
		paths = append(append(paths, other.Attribute), other.By.Row.Compared...)
	}
	return paths
}

func (t *Type) canonical(attribute string, v value.Value) value.Value {
	if t.Canonical == nil || v.Holds(value.Masked) || v.Holds(value.Unknown) {
		return v
	}
	return t.Canonical(attribute, v)
}

// differ goes down into maps and single blocks, to name the least part that differs.
func (m *Match) differ(path value.Path, state, live value.Value) (all []Difference) {
	switch {
	case value.Equal(state, live):
	case isBlock(state) && isBlock(live):
		for _, member := range live.Items[0].Items {
			if was := state.Items[0].Member(member.Name); was != nil {
				all = append(all, m.differ(path.With(value.Elem(0)).With(value.Attr(member.Name)), *was, member)...)
			}
		}
	case isMap(state) && isMap(live) && len(path) == 1:
		for _, name := range names(state, live) {
			if was, now := state.Get(name), live.Get(name); !value.Equal(was, now) {
				all = append(all, difference(path.With(value.Attr(name)), was, now))
			}
		}
	default:
		if state = Project(state, live); !value.Equal(m.plain(state), m.plain(live)) {
			all = append(all, difference(path, state, live))
		}
	}
	return all
}

// difference shows nothing of a live value whose counterpart is a secret.
func difference(path value.Path, state, live value.Value) Difference {
	if state.Holds(value.Masked) && !live.Empty() {
		live = live.Mask()
	}
	return Difference{Path: path, State: state, Live: live}
}

func isBlock(v value.Value) bool { return len(v.Items) == 1 && isBlocks(v) }

func isBlocks(v value.Value) bool {
	return v.Kind == value.List && len(v.Items) > 0 && v.Items[0].Kind == value.Object
}

func isMap(v value.Value) bool { return v.Kind == value.Object || v.Kind == value.Null }

// names are those of the members of all the objects, sorted.
func names(objects ...value.Value) []string {
	var all []string
	for _, object := range objects {
		for _, member := range object.Items {
			all = append(all, member.Name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Project cuts each nested block of v down to the members that were read of live.
func Project(v, live value.Value) value.Value {
	if !isBlocks(v) || !isBlocks(live) {
		return v
	}
	read := names(live.Items...)
	v.Items = slices.Clone(v.Items)
	for i, block := range v.Items {
		block = block.Only(func(name string) bool { return slices.Contains(read, name) })
		for j, member := range block.Items {
			nested := value.OfList()
			for _, other := range live.Items {
				nested.Items = append(nested.Items, other.Get(member.Name).Items...)
			}
			block.Items[j] = Project(member, nested)
		}
		v.Items[i] = block
	}
	return v
}

// plain drops what is no difference to a provider: false, 0 and a block of
// nothing else against null, and a project's number against its id.
func (m *Match) plain(v value.Value) value.Value {
	switch {
	case v.Scalar() && (v.Text == "false" || v.Text == "0"):
		return value.Value{Name: v.Name}
	case v.Kind == value.String:
		v.Text = m.Inventory.Unalias(v.Text)
	case len(v.Items) > 0:
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			if v.Kind == value.Object || !item.Scalar() || item.Kind == value.String && item.Text != "0" {
				v.Items[i] = m.plain(item)
			}
		}
		if isBlock(v) && v.Items[0].Empty() {
			v.Items = nil
		}
	}
	return v
}

// Live is what the cloud holds for a resource, in Terraform's names and
// shapes; an attribute that is absent was not read. Children that it lists
// inline are there, but for those that other resources own. Pass any value to
// be compared with one of these attributes through Comparable.
func (m *Match) Live(r *Managed) (attributes value.Value, found bool) {
	members := map[string]value.Value{}
	for _, h := range r.Holds {
		if h.Role == Inline || h.Object == nil || m.Lags(h) {
			continue
		}
		found = true
		delegated := m.delegations(h)
		for _, member := range m.view(h, r.Row, r.Attributes).Items {
			if slices.Contains(r.Row.Compared, member.Name) && r.Attributes.Member(member.Name) != nil && !slices.Contains(delegated, member.Name) {
				members[member.Name] = r.Row.canonical(member.Name, member)
			}
		}
	}
	for _, h := range r.Lists {
		if m.Lags(h) || !m.byKey.Has(h.Parent) || !m.covered(h.Key) || m.unread[h.Parent] {
			continue
		}
		found = true
		elements := members[h.Attribute].Items
		for _, child := range m.children(h.Parent) {
			if h.list().has(child) && !child.Element.Empty() && !m.foreign(child, r) {
				elements = append(elements, child.Element)
			}
		}
		members[h.Attribute] = value.OfList(elements...)
	}
	return value.OfMap(members), found
}

// foreign reports whether a child is another resource's or controller's.
func (m *Match) foreign(child *Object, to *Managed) bool {
	if !m.held.Has(child.Key) {
		return child.Origin == Controlled || child.Origin == Implied
	}
	return !m.held.Any(child.Key, func(g grip) bool { return g.by == to.Ref })
}

// Comparable respells a resource's whole attribute, from its code or any version
// of its state, as Live would give it: canonical, without the children that other
// resources own, and with only the members of nested blocks that were read.
func (m *Match) Comparable(r *Managed, attribute string, v value.Value) value.Value {
	if len(r.Holds)+len(r.Lists) == 0 {
		return v
	}
	v = r.Row.canonical(attribute, v)
	others := map[value.Digest]bool{}
	for _, h := range r.Lists {
		if h.Attribute != attribute {
			continue
		}
		for _, child := range m.children(h.Parent) {
			if h.list().has(child) && m.foreign(child, r) {
				others[child.Element.Digest()] = true
			}
		}
	}
	if len(others) > 0 && v.Kind == value.List {
		v.Items = slices.DeleteFunc(slices.Clone(v.Items), func(item value.Value) bool { return others[item.Digest()] })
	}
	live, _ := m.Live(r)
	if v = Project(v, live.Get(attribute)); value.Equal(m.plain(v), m.plain(live.Get(attribute))) && live.Member(attribute) != nil {
		return live.Get(attribute)
	}
	return v
}
