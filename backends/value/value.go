// Package value is the one shape in which attribute values from states, code,
// plans and clouds are held and compared.
package value

import (
	"slices"
	"strconv"
	"strings"

	"stateaudit/backends/packed"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value. The zero Value is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	List // a list, set or tuple: state does not say which
	Object
	Masked  // a secret, of which only the Digest is kept
	Unknown // not known until apply, or beyond evaluation
)

// Value is a JSON-like tree.
type Value struct {
	Kind  Kind
	Name  string  // its name in the Object that holds it
	Text  string  // a scalar as written; numbers keep their precision
	Items []Value // the elements of a List or the members of an Object
}

// OfString makes a String.
func OfString(s string) Value { return Value{Kind: String, Text: s} }

// OfInt makes a Number.
func OfInt(n int64) Value { return Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// OfBool makes a Bool.
func OfBool(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// OfList makes a List.
func OfList(items ...Value) Value { return Value{Kind: List, Items: items} }

// OfStrings makes a List of Strings.
func OfStrings(texts []string) Value {
	items := make([]Value, len(texts))
	for i, s := range texts {
		items[i] = OfString(s)
	}
	return OfList(items...)
}

// OfMap makes an Object, with its members in name order.
func OfMap(members map[string]Value) Value {
	items := make([]Value, 0, len(members))
	for name, member := range members {
		items = append(items, member.Named(name))
	}
	slices.SortFunc(items, byName)
	return Value{Kind: Object, Items: items}
}

func byName(a, b Value) int { return strings.Compare(a.Name, b.Name) }

// Named is v as the member of an Object.
func (v Value) Named(name string) Value {
	v.Name = name
	return v
}

// Member points at the named member of an Object; it is nil if there is none.
func (v Value) Member(name string) *Value {
	if v.Kind == Object {
		for i := range v.Items {
			if v.Items[i].Name == name {
				return &v.Items[i]
			}
		}
	}
	return nil
}

// Get is the named member of an Object, or Null.
func (v Value) Get(name string) Value {
	if member := v.Member(name); member != nil {
		return *member
	}
	return Value{}
}

// Index is an element of a List, or Null.
func (v Value) Index(i int) Value {
	if v.Kind != List || i < 0 || i >= len(v.Items) {
		return Value{}
	}
	return v.Items[i]
}

// Only is an Object with just the members that keep accepts.
func (v Value) Only(keep func(name string) bool) Value {
	var items []Value
	for _, member := range v.Items {
		if keep(member.Name) {
			items = append(items, member)
		}
	}
	v.Items = items
	return v
}

// Str is the text of a scalar; it is empty for anything else, a secret included.
func (v Value) Str() string {
	if v.Scalar() {
		return v.Text
	}
	return ""
}

// Strs is Str of each element.
func (v Value) Strs() []string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = item.Str()
	}
	return texts
}

// True reports whether v is true, which old states spell as a string.
func (v Value) True() bool { return v.Str() == "true" }

// Scalar reports whether v is a Bool, Number or String.
func (v Value) Scalar() bool { return v.Kind == Bool || v.Kind == Number || v.Kind == String }

// Empty reports whether v is one of a provider's spellings of "not set":
// null, "", an empty List, or an Object with no member that is set.
func (v Value) Empty() bool {
	switch v.Kind {
	case Null:
		return true
	case String:
		return v.Text == ""
	case List:
		return len(v.Items) == 0
	case Object:
		for i := range v.Items {
			if !v.Items[i].Empty() {
				return false
			}
		}
		return true
	default:
		return false
	}
}

// Holds reports whether v or any part of it is of the kind.
func (v Value) Holds(kind Kind) bool {
	return v.Kind == kind || slices.ContainsFunc(v.Items, func(item Value) bool { return item.Holds(kind) })
}

// Clone is a copy of v that can be changed without changing v.
func (v Value) Clone() Value {
	v.Items = slices.Clone(v.Items)
	for i := range v.Items {
		v.Items[i] = v.Items[i].Clone()
	}
	return v
}

// Fields implements packed.Packable.
func (v *Value) Fields(c *packed.Codec) {
	packed.Number(c, &v.Kind)
	c.Text(&v.Name, &v.Text)
	for i := range packed.Slice(c, &v.Items) {
		v.Items[i].Fields(c)
	}
}
