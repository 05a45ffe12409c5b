package cloud

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
)

// Match joins the states' resources with one cloud's inventory. Both stay packed: it
// keeps only who holds what, and works out the rest of a resource when asked for it.
// It is not safe for concurrent use.
type Match struct {
	Catalog *Catalog
	*lookup
	States []*Holdings // in the order of their URIs

	allScanned bool      // every account that the states name
	learned    unanimous // the accounts of resources that name none, by state and provider
	declares   Declares
	mirrors    map[mirror]mirrorKind

	held      packed.Index[Key, grip] // on objects that were found
	settings  packed.Index[Key, grip] // those of them that only configure
	lists     packed.Index[Key, list] // by Parent
	lost      packed.Set[Key]         // what a resource Owns but was not found by that key
	unlisted  packed.Set[string]      // the ARNs of resources whose types the Catalog lacks
	obscured  map[Key]bool            // what hidden claims may mean: by Type and Place, with the Name of any Parent
	claimedIn map[Place]bool          // where any hold lies
	missed    map[Key]bool            // the unread objects that are held, or are parents of what is
	checked   bool                    // some hold was

	holders   map[Ref]*Managed // those that were asked for by way of an object
	addresses struct {
		state string
		refs  map[tfstate.Address]Ref
	}
}

// Ref is the place of a resource in a Match. It is what tells one Managed from another.
type Ref struct{ state, resource int32 }

// grip is what is kept of a Hold.
type grip struct {
	by    Ref
	claim int32
	role  Role
}

// list is a Lists claim, with a hash of its children's type and of the start of their names.
type list struct {
	grip
	length int32 // of that start
	hash   uint64
}

var listSeed = maphash.MakeSeed()

func hashOf(typeName, start string) uint64 {
	return maphash.Comparable(listSeed, [2]string{typeName, start})
}

func (l list) has(o *Object) bool {
	return len(o.Name) >= int(l.length) && hashOf(o.Type, o.Name[:l.length]) == l.hash
}

// Declares tells whether a resource's code sets an attribute, if that is known.
type Declares func(m *Managed, attribute string) (declared, known bool)

// Join matches the states with the inventory. declares may be nil.
func Join(catalog *Catalog, inventory *Inventory, states []*Holdings, declares Declares) *Match {
	m := &Match{
		Catalog: catalog, lookup: newLookup(inventory), States: states, declares: declares,
		holders: map[Ref]*Managed{}, mirrors: map[mirror]mirrorKind{}, obscured: map[Key]bool{}, claimedIn: map[Place]bool{}, missed: map[Key]bool{},
	}
	if !m.asked() {
		return m
	}
	m.learnAccounts()
	// An inline entry counts only if no resource of its own holds its object, so those come first.
	inline := map[Ref]bool{}
	for r := range ahead(m.States, nil, m.briefly) {
		if r.Row == nil && r.ARN != "" {
			m.unlisted.Add(r.ARN)
		}
		for _, h := range r.claims {
			if !isInline(h) {
				m.record(h)
			}
		}
		if slices.ContainsFunc(r.claims, isInline) {
			inline[r.Ref] = true
		}
	}
	again := func(ref Ref) []*Hold {
		if !inline[ref] {
			return nil
		}
		return m.briefly(ref).claims
	}
	for claims := range ahead(m.States, nil, again) {
		for _, h := range claims {
			if isInline(h) && m.counts(h) {
				m.record(h)
			}
		}
	}
	return m
}

func isInline(h *Hold) bool { return h.Role == Inline }

// record notes what a hold means for other resources and for the objects that none claims.
func (m *Match) record(h *Hold) {
	if h.Role == Lists {
		m.lists.Add(h.Parent, h.list())
		return
	}
	m.claimedIn[h.Place], m.checked = true, m.checked || h.Unchecked == ""
	for _, key := range []Key{h.Key, h.Parent} {
		if m.unread[key] {
			m.missed[key] = true
		}
	}
	if h.Role == Owns && (h.Object == nil || h.Object.Key != h.Key) {
		m.lost.Add(h.Key)
	}
	switch {
	case h.Object != nil:
		m.take(h.Object.Key, h.grip())
	case h.hidden():
		parent := h.Parent.Name
		if strings.Contains(parent, Hidden) {
			parent = ""
		}
		m.obscured[Key{h.Type, h.Place, parent}] = true
	case h.Unchecked == unplaced:
		for _, o := range m.candidates(h.Key) {
			m.take(o.Key, h.grip())
		}
	}
}

func (m *Match) take(object Key, g grip) {
	if m.held.Add(object, g); g.role == Configures {
		m.settings.Add(object, g)
	}
}

// Resources works out every resource in turn.
func (m *Match) Resources() iter.Seq[*Managed] {
	return func(yield func(*Managed) bool) {
		for r := range ahead(m.States, nil, m.fully) {
			if !yield(m.sort(r)) {
				return
			}
		}
	}
}

// Find is a state's resource; it is nil if it is not of this cloud. It is quick only when asked state by state.
func (m *Match) Find(state string, address tfstate.Address) *Managed {
	i, found := slices.BinarySearchFunc(m.States, state, func(h *Holdings, uri string) int { return strings.Compare(h.State, uri) })
	if !found {
		return nil
	}
	if m.addresses.refs == nil || m.addresses.state != state {
		m.addresses.state, m.addresses.refs = state, map[tfstate.Address]Ref{}
		for j := range m.States[i].resources.Len() {
			m.addresses.refs[m.States[i].resources.Brief(j).Address] = Ref{int32(i), int32(j)}
		}
	}
	if ref, found := m.addresses.refs[address]; found {
		return m.sort(m.fully(ref))
	}
	return nil
}

// Reached reports whether any resource of the states lies in an account that was scanned.
func (m *Match) Reached() bool {
	return m.checked || slices.ContainsFunc(m.Places(), func(at Place) bool { return m.Scanned(at.Account) })
}

// Misses reports whether the states hold an object whose details could not be read, or one of its children.
func (m *Match) Misses(key Key) bool { return m.missed[key] }

// Owned reports whether some resource Owns the object.
func (m *Match) Owned(key Key) bool {
	return m.held.Any(key, func(g grip) bool { return g.role == Owns })
}

// OwnedApart reports whether any child of that type is a resource of its own.
func (m *Match) OwnedApart(parent Key, typeName string) bool {
	return slices.ContainsFunc(m.children(parent), func(o *Object) bool { return o.Type == typeName && m.Owned(o.Key) })
}

// Holder is the first hold on an object that was found; it is nil if there is none.
func (m *Match) Holder(key Key) *Hold {
	if g, found := m.held.First(key); found {
		return m.hold(g)
	}
	return nil
}

// First reports whether a hold is the Holder of its object.
func (m *Match) First(h *Hold) bool {
	g, _ := m.held.First(h.Object.Key)
	return g == h.grip()
}

// ListedBy is the Lists claims under which an object belongs.
func (m *Match) ListedBy(o *Object) (lists []*Hold) {
	for l := range m.lists.All(o.Parent) {
		if l.has(o) {
			lists = append(lists, m.hold(l.grip))
		}
	}
	return lists
}
