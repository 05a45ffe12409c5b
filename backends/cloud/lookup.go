package cloud

import (
	"cmp"
	"slices"

	"stateaudit/backends/packed"
)

// lookup is the ways into an Inventory.
type lookup struct {
	Inventory *Inventory

	// Each index gives positions in the inventory's Objects.
	byKey, byID, byParent packed.Index[Key, int32]
	byName                packed.Index[Key, int32] // by Type and Name alone

	listed  map[Key]bool // by Type and Place; no Type stands for all
	unread  map[Key]bool // objects whose details or children could not be read
	absent  map[Key]bool // by Type and Name alone
	scanned map[string]bool

	parent Key
	family []*Object
}

func anywhere(key Key) Key { return Key{Type: key.Type, Name: key.Name} }

// newLookup drops the objects that are repeats: a page can repeat an entry, and two scopes can overlap.
func newLookup(inventory *Inventory) *lookup {
	x := &lookup{Inventory: new(*inventory), listed: map[Key]bool{}, unread: map[Key]bool{}, absent: map[Key]bool{}, scanned: map[string]bool{}}
	x.Inventory.Objects = make(Objects, 0, len(inventory.Objects))
	for _, record := range inventory.Objects {
		o, at := record.Unpack(), int32(len(x.Inventory.Objects))
		if _, repeated := x.byKey.First(o.Key); repeated {
			continue
		}
		x.Inventory.Objects = append(x.Inventory.Objects, record)
		x.byKey.Add(o.Key, at)
		x.byName.Add(anywhere(o.Key), at)
		if o.ID != "" {
			x.byID.Add(Key{o.Type, o.Place, o.ID}, at)
		}
		if o.Parent != (Key{}) {
			x.byParent.Add(o.Parent, at)
		}
	}
	for _, listing := range inventory.Listings {
		x.scanned[listing.Account] = true
		x.listed[Key{Place: listing.Place}] = x.listed[Key{Place: listing.Place}] || len(listing.Types) == 0
		for _, name := range listing.Types {
			x.listed[Key{Type: name, Place: listing.Place}] = true
		}
	}
	for _, failure := range inventory.Failures {
		if failure.Object != (Key{}) {
			x.unread[failure.Object] = true
		}
	}
	for _, key := range inventory.Absent {
		x.absent[anywhere(key)] = true
	}
	return x
}

// Account is the one name of an account that may go by two.
func (x *lookup) Account(name string) string { return cmp.Or(x.Inventory.Aliases[name], name) }

// Scanned reports whether anything was listed in the account.
func (x *lookup) Scanned(account string) bool { return x.scanned[x.Account(account)] }

func (x *lookup) covered(key Key) bool {
	for _, place := range []Place{key.Place, {key.Account, Global}} {
		if x.listed[Key{Place: place}] || x.listed[Key{Type: key.Type, Place: place}] {
			return true
		}
	}
	return false
}

func (x *lookup) listedAnything(place Place) bool {
	_, tried := x.listed[Key{Place: place}]
	return tried
}

// object is nil if there is none.
func (x *lookup) object(key Key) *Object     { return x.one(&x.byKey, key) }
func (x *lookup) objectByID(key Key) *Object { return x.one(&x.byID, key) }

// children keeps its last answer, since questions come in runs.
func (x *lookup) children(of Key) []*Object {
	if x.parent != of {
		x.parent, x.family = of, x.all(&x.byParent, of)
	}
	return x.family
}

// candidates are the objects that an incomplete key may mean.
func (x *lookup) candidates(key Key) []*Object {
	return slices.DeleteFunc(x.all(&x.byName, anywhere(key)), func(o *Object) bool {
		return cmp.Or(key.Account, o.Account) != o.Account || cmp.Or(key.Region, o.Region) != o.Region
	})
}

func (x *lookup) one(index *packed.Index[Key, int32], key Key) *Object {
	if at, found := index.First(key); found {
		return x.Inventory.Objects[at].Unpack()
	}
	return nil
}

func (x *lookup) all(index *packed.Index[Key, int32], key Key) (objects []*Object) {
	for at := range index.All(key) {
		objects = append(objects, x.Inventory.Objects[at].Unpack())
	}
	return objects
}
