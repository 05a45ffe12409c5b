package cloud

import (
	"time"

	"stateaudit/backends/tfstate"
)

// Managed is a resource of one of a Catalog's providers, as a Match works it out.
type Managed struct {
	Ref     Ref
	State   string    // the URI of the state that holds it
	Written time.Time // when that state was last written
	*tfstate.Resource
	Place Place
	Row   *Type // nil if the Catalog lacks its type

	// Holds are its claims on objects, each with its outcome, and Lists its claims of that role.
	// It has neither if nothing of the cloud was listed.
	Holds, Lists []*Hold
	claims       []*Hold // those that do not count as well
}

// Hold is a Claim and what the cloud says to it.
type Hold struct {
	Claim
	By     *Managed
	Object *Object // nil unless it was found
	// Unchecked says why neither its presence nor its absence is known.
	Unchecked string
	// Assumed is set on a Mirror claim when there is no code to say that it is more than a copy.
	Assumed bool

	number int32 // among the claims of By
}

// Gone reports whether the object is certainly not in the cloud.
func (h *Hold) Gone() bool { return h.Object == nil && h.Unchecked == "" }

func (h *Hold) list() list { return list{h.grip(), int32(len(h.Name)), hashOf(h.Type, h.Name)} }

func (h *Hold) grip() grip { return grip{h.By.Ref, h.number, h.Role} }

// hold keeps each resource that it works out, since many objects may lie under one.
func (m *Match) hold(g grip) *Hold {
	if m.holders[g.by] == nil {
		m.holders[g.by] = m.sort(m.fully(g.by))
	}
	return m.holders[g.by].claims[g.claim]
}

// fully and briefly work out a resource's claims and their outcomes, with or
// without the objects' attributes. Both are safe for concurrent use.
func (m *Match) fully(ref Ref) *Managed   { return m.workOut(ref, m.Inventory.Objects.At) }
func (m *Match) briefly(ref Ref) *Managed { return m.workOut(ref, m.Inventory.Objects.Brief) }

func (m *Match) workOut(ref Ref, unpack func(int) *Object) *Managed {
	r := m.locate(ref)
	r.claims = m.claims(r)
	for _, h := range r.claims {
		if h.Role != Lists {
			m.resolve(h, unpack)
		}
	}
	return r
}

// sort fills in a resource's Holds and Lists.
func (m *Match) sort(r *Managed) *Managed {
	for _, h := range r.claims {
		switch {
		case h.Role == Lists:
			r.Lists = append(r.Lists, h)
		case !isInline(h) || m.counts(h):
			r.Holds = append(r.Holds, h)
		}
	}
	return r
}

// mirror is an attribute into which the provider copies what the cloud holds, unless the code sets it.
type mirror struct {
	of        Ref
	attribute string
}

type mirrorKind struct{ declared, known bool }

// counts reports whether an inline claim is more than a copy of another resource, and notes if that is only Assumed.
func (m *Match) counts(h *Hold) bool {
	kind := mirrorKind{true, !h.Mirror}
	if h.Mirror && m.declares != nil {
		var asked bool
		if kind, asked = m.mirrors[mirror{h.By.Ref, h.Attribute}]; !asked {
			kind.declared, kind.known = m.declares(h.By, h.Attribute)
			m.mirrors[mirror{h.By.Ref, h.Attribute}] = kind
		}
	}
	h.Assumed = !kind.known
	return (kind.declared || !kind.known) && !m.lost.Has(h.Key) && !m.Owned(h.Key)
}

// resolve finds a hold's object, or else says whether its absence proves anything.
func (m *Match) resolve(h *Hold, unpack func(int) *Object) {
	if h.Object = m.object(h.Key, h.ID, unpack); h.Object != nil && h.Object.Ended {
		h.Object = nil
	}
	switch {
	case h.Object != nil:
	case h.hidden():
		h.Unchecked = "the state marks its name sensitive"
	case h.Optional:
		h.Unchecked = "the cloud does not list them yet"
	case m.Lags(h):
		h.Unchecked = Lagging
	case m.absent[anywhere(h.Key)] || m.absent[anywhere(h.Parent)]:
	case h.Account == "" || h.Region == "":
		h.Unchecked = unplaced
	case !m.Scanned(h.Account):
		h.Unchecked = h.Account + NotScanned
	case !m.covered(h.Key) || m.unread[h.Key] || m.unread[h.Parent]:
		h.Unchecked = "it could not be listed in " + h.Place.String()
		if !m.listedAnything(h.Place) {
			h.Unchecked = h.Place.String() + NotScanned
		}
	}
}

const unplaced = "the state does not say in which account or region it lies"

// NotScanned ends the reason of a hold whose account or region was left out.
const NotScanned = " was not scanned"

// Lagging is why a hold that Lags proves nothing by differing.
const Lagging = "the inventory may not yet show the state's last write"

// Lags reports whether the hold's state is newer than what the inventory knows of its type.
func (m *Match) Lags(h *Hold) bool { return m.Trails(h.Type, h.By.Written) }

// Trails reports whether a change to an object of a type, made at that time, may not show yet.
func (m *Match) Trails(typeName string, changed time.Time) bool {
	asOf := m.Inventory.AsOf
	if t := m.Catalog.Types[typeName]; t != nil {
		asOf = asOf.Add(-t.Lag)
	}
	return !m.Inventory.AsOf.IsZero() && changed.After(asOf)
}
