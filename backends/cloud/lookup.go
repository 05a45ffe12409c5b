package cloud

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"stateaudit/backends/packed"
)

// lookup is the ways into an Inventory.
type lookup struct {
	Inventory *Inventory

	byKey, byID      positions
	byParent, byName func() *positions // the latter by Type and Name alone
	repeats          map[int]bool      // a page can repeat an entry, and two scopes can overlap

	listed  map[Key]bool // by Type and Place; no Type stands for all
	unread  map[Key]bool // objects whose details or children could not be read
	absent  map[Key]bool // by Type and Name alone
	scanned map[string]bool

	parent Key
	family []*Object
}

// positions are those in the inventory's Objects.
type positions = packed.Index[Key, int32]

func anywhere(key Key) Key { return Key{Type: key.Type, Name: key.Name} }

func newLookup(inventory *Inventory) *lookup {
	x := &lookup{
		Inventory: inventory, repeats: map[int]bool{},
		listed: map[Key]bool{}, unread: map[Key]bool{}, absent: map[Key]bool{}, scanned: map[string]bool{},
	}
	for at, o := range x.briefs() {
		if x.byKey.Has(o.Key) {
			x.repeats[at] = true
			continue
		}
		x.byKey.Add(o.Key, int32(at))
		if o.ID != "" {
			x.byID.Add(Key{o.Type, o.Place, o.ID}, int32(at))
		}
	}
	x.byParent, x.byName = x.lazily(func(o *Object) Key { return o.Parent }), x.lazily(func(o *Object) Key { return anywhere(o.Key) })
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

// lazily indexes the objects that have such a key, if the index is ever used.
func (x *lookup) lazily(keyOf func(*Object) Key) func() *positions {
	return sync.OnceValue(func() *positions {
		var index positions
		for at, o := range x.briefs() {
			if key := keyOf(o); key != (Key{}) {
				index.Add(key, int32(at))
			}
		}
		return &index
	})
}

// briefs yields each object once, with its position, and without its attributes.
func (x *lookup) briefs() iter.Seq2[int, *Object] {
	return func(yield func(int, *Object) bool) {
		for at := range x.Inventory.Objects.Len() {
			if !x.repeats[at] && !yield(at, x.Inventory.Objects.Brief(at)) {
				return
			}
		}
	}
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

// object finds one by its key, or else by its id if that is given. It is nil if there is none.
func (x *lookup) object(key Key, id string, unpack func(int) *Object) *Object {
	at, found := x.byKey.First(key)
	if !found && id != "" {
		at, found = x.byID.First(Key{key.Type, key.Place, id})
	}
	if !found {
		return nil
	}
	return unpack(int(at))
}

// children keeps its last answer, since questions come in runs.
func (x *lookup) children(of Key) []*Object {
	if x.parent != of {
		x.parent, x.family = of, x.all(x.byParent(), of)
	}
	return x.family
}

// candidates are the objects that an incomplete key may mean.
func (x *lookup) candidates(key Key) []*Object {
	return slices.DeleteFunc(x.all(x.byName(), anywhere(key)), func(o *Object) bool {
		return cmp.Or(key.Account, o.Account) != o.Account || cmp.Or(key.Region, o.Region) != o.Region
	})
}

func (x *lookup) all(index *positions, key Key) (objects []*Object) {
	for at := range index.All(key) {
		objects = append(objects, x.Inventory.Objects.At(int(at)))
	}
	return objects
}
