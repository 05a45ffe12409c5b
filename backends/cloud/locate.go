package cloud

import (
	"maps"
	"slices"
)

// place is where the resources of a site lie, under the account's one name.
func (m *Match) place(state *Holdings, s site) Place {
	at := state.sites[s].Place
	if at.Account == "" {
		at.Account = m.learned[state.State+s.provider]
	}
	return Place{m.Account(at.Account), at.Region}
}

// PlacesOf is where a state's resources lie, in no order.
func (m *Match) PlacesOf(state *Holdings) (places []Place) {
	for s := range state.sites {
		places = append(places, m.place(state, s))
	}
	return places
}

// Places is where any resource lies, or anything that one holds, in no order.
func (m *Match) Places() []Place {
	places := maps.Clone(m.claimedIn)
	for _, state := range m.States {
		for _, at := range m.PlacesOf(state) {
			places[at] = true
		}
	}
	return slices.Collect(maps.Keys(places))
}

// asked reports whether anything was listed. If not, no claim is worth working out.
func (m *Match) asked() bool { return len(m.scanned) > 0 }

// locate unpacks a resource, as yet without its holds. If no cloud was read, it has no attributes.
func (m *Match) locate(ref Ref) *Managed {
	state := m.States[ref.state]
	unpack := state.resources.At
	if !m.asked() {
		unpack = state.resources.Brief
	}
	one := unpack(int(ref.resource))
	return &Managed{
		Ref: ref, State: state.State, Written: state.Written, Resource: &one.Resource,
		Place: m.place(state, site{one.Provider, one.said}), Row: m.Catalog.Types[one.Type],
	}
}

// claims are a resource's, spelled and placed as the inventory would have them, and as yet without their outcomes.
func (m *Match) claims(r *Managed) (holds []*Hold) {
	if !m.asked() {
		return nil
	}
	for i, claim := range m.Catalog.claims(r.Resource, r.Place) {
		claim.Key, claim.Parent = m.unalias(claim.Key), m.unalias(claim.Parent)
		m.complete(&claim)
		holds = append(holds, &Hold{Claim: claim, By: r, number: int32(i)})
	}
	return holds
}

func (m *Match) unalias(key Key) Key {
	key.Account, key.Name = m.Account(key.Account), m.Inventory.Unalias(key.Name)
	return key
}

// complete places a claim whose state does not, by the one object that can be its parent or itself.
func (m *Match) complete(claim *Claim) {
	for _, key := range []Key{claim.Parent, claim.Key} {
		if key.Type == "" || key.Account != "" && key.Region != "" {
			continue
		}
		if found := m.sole(key); found != nil {
			m.Catalog.place(claim, found.Place)
			return
		}
	}
}

// sole is the one object that an incomplete key can mean, or nil. A name that is
// not Unique settles an account only if every account that the states name was scanned.
func (m *Match) sole(key Key) *Object {
	if t := m.Catalog.Types[key.Type]; key.Account == "" && !m.allScanned && (t == nil || !t.Unique) {
		return nil
	}
	if found := m.candidates(key); len(found) == 1 {
		return found[0]
	}
	return nil
}

// learnAccounts gives resources whose state names no account the one in which
// the others of their provider configuration were found.
func (m *Match) learnAccounts() {
	m.allScanned = !slices.ContainsFunc(m.Places(), func(at Place) bool { return at.Account != "" && !m.Scanned(at.Account) })
	nameless := func(at Place) bool { return at.Account == "" && !m.Catalog.ManyAccounts }
	hasNameless := func(state *Holdings) bool { return slices.ContainsFunc(m.PlacesOf(state), nameless) }
	accounts := unanimous{}
	for r := range ahead(m.States, hasNameless, m.locate) {
		if nameless(r.Place) {
			if claims := m.Catalog.claims(r.Resource, r.Place); len(claims) > 0 && claims[0].Role == Owns {
				if found := m.sole(m.unalias(claims[0].Key)); found != nil {
					accounts.vote(r.State+r.Provider, found.Account)
				}
			}
		}
	}
	m.learned = accounts
}
