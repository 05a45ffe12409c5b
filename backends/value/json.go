package value

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting that is read.
const MaxDepth = 200

// ErrTooDeep refuses a value nested past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)

// Decoder reads Values, or parts of a document too large to hold, from a JSON stream.
type Decoder struct {
	*jsontext.Decoder
	pending []Value // members of the containers being read
	lent    []Value // members of the containers that Borrow has read
}

var decoders = sync.Pool{New: func() any { return &Decoder{Decoder: new(jsontext.Decoder)} }}

// NewDecoder is as lenient as Terraform's own reader. Release it when done.
func NewDecoder(r io.Reader) *Decoder {
	d := decoders.Get().(*Decoder)
	d.Reset(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return d
}

// Release gives the decoder's buffers to the next document.
func (d *Decoder) Release() {
	d.Reclaim()
	decoders.Put(d)
}

// Parse reads one whole JSON document.
func Parse(data []byte) (Value, error) {
	d := NewDecoder(bytes.NewBuffer(data))
	defer d.Release()
	v, err := d.Value()
	if err != nil {
		return Value{}, err
	}
	return v, d.End()
}

// End checks that nothing follows the document.
func (d *Decoder) End() error {
	_, err := d.ReadToken()
	switch {
	case err == nil:
		return errors.New("data follows the document")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

// Skip passes over the next value. Unlike SkipValue it holds the value whole, and makes no tokens.
func (d *Decoder) Skip() error {
	_, err := d.ReadValue()
	return err
}

// Value reads the next value.
func (d *Decoder) Value() (Value, error) { return d.value(false) }

// Borrow is Value with less garbage: the result is good until Reclaim, so what is kept must be cloned.
func (d *Decoder) Borrow() (Value, error) { return d.value(true) }

// Reclaim takes back all that was borrowed.
func (d *Decoder) Reclaim() { d.lent = d.lent[:0] }

func (d *Decoder) value(borrow bool) (Value, error) {
	start := len(d.pending)
	defer func() { d.pending = d.pending[:start] }()
	if err := d.push("", borrow); err != nil {
		return Value{}, err
	}
	return d.pending[start], nil
}

// push reads the next value onto pending.
func (d *Decoder) push(name string, borrow bool) error {
	switch d.PeekKind() {
	case '{':
		return d.pushContainer(Object, name, borrow)
	case '[':
		return d.pushContainer(List, name, borrow)
	}
	raw, err := d.ReadValue()
	if err != nil {
		return err
	}
	d.pending = append(d.pending, Value{Name: name})
	switch v := &d.pending[len(d.pending)-1]; raw[0] {
	case 'n':
	case 't', 'f':
		v.Kind, v.Text = Bool, strconv.FormatBool(raw[0] == 't')
	case '"':
		v.Kind, v.Text = String, string(unquote(raw))
	default:
		v.Kind, v.Text = Number, string(raw)
	}
	return nil
}

func (d *Decoder) pushContainer(kind Kind, name string, borrow bool) error {
	if d.StackDepth() >= MaxDepth {
		return ErrTooDeep
	}
	start := len(d.pending)
	err := d.each(kind, func(name string) error { return d.push(name, borrow) })
	items := d.pending[start:]
	switch {
	case len(items) == 0:
		items = nil
	case borrow:
		d.lent = append(d.lent, items...)
		items = slices.Clip(d.lent[len(d.lent)-len(items):])
	default:
		items = slices.Clone(items)
	}
	d.pending = append(d.pending[:start], Value{Kind: kind, Name: name, Items: items})
	return err
}

// ErrShape means that a document has another type where an object or array belongs.
var ErrShape = errors.New("a value of the wrong type")

// Members calls read for each member of the next object; read must consume
// the member's value. Null counts as an empty object.
func (d *Decoder) Members(read func(name string) error) error { return d.each(Object, read) }

// Elements is Members for an array.
func (d *Decoder) Elements(read func() error) error {
	return d.each(List, func(string) error { return read() })
}

func (d *Decoder) each(kind Kind, read func(name string) error) error {
	open, end := jsontext.Kind('['), jsontext.Kind(']')
	if kind == Object {
		open, end = '{', '}'
	}
	token, err := d.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != open {
		return ErrShape
	}
	for d.PeekKind() != end {
		var name string
		if kind == Object {
			if name, err = d.Word(); err != nil {
				return err
			}
		}
		if err := read(name); err != nil {
			return err
		}
	}
	_, err = d.ReadToken()
	return err
}

// word is a string as it is written, and as it reads.
type word struct{ quoted, text string }

// words holds one copy of recent words, by their hash.
var (
	words    [1 << 14]atomic.Pointer[word]
	wordSeed = maphash.MakeSeed()
)

// Word reads a string that is likely to recur, such as a name or a type, and shares its memory. Null is empty.
func (d *Decoder) Word() (string, error) {
	raw, err := d.ReadValue()
	if err != nil || raw[0] == 'n' {
		return "", err
	} else if raw[0] != '"' {
		return "", ErrShape
	}
	slot := &words[maphash.Bytes(wordSeed, raw)%uint64(len(words))]
	w := slot.Load()
	if w == nil || w.quoted != string(raw) {
		w = &word{string(raw), string(unquote(raw))}
		slot.Store(w)
	}
	return w.text, nil
}

// unquote decodes a string that the decoder has already checked.
func unquote(raw jsontext.Value) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // invalid UTF-8 is replaced
	return text
}

// What stands in for values that cannot be shown.
const (
	MaskedText  = "(sensitive)"
	UnknownText = "(unknown)"
)

// MarshalJSONTo writes v as JSON, with a placeholder for each secret.
func (v Value) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteValue(v.appendTo(nil, true))
}

// UnmarshalJSONFrom reads any JSON value.
func (v *Value) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	*v, err = (&Decoder{Decoder: dec}).Value()
	return err
}

// String is v on one line, as JSON but for its bare placeholders. It knows
// nothing of secrets that recur: reports use the masker's Show.
func (v Value) String() string { return string(v.appendTo(nil, false)) }

func (v Value) appendTo(b []byte, strict bool) []byte {
	switch v.Kind {
	case Null:
		return append(b, "null"...)
	case Bool, Number:
		return append(b, v.Text...)
	case String:
		return appendQuoted(b, v.Text)
	case Masked, Unknown:
		text := map[Kind]string{Masked: MaskedText, Unknown: UnknownText}[v.Kind]
		if strict {
			return appendQuoted(b, text)
		}
		return append(b, text...)
	}
	brackets := "[]"
	if v.Kind == Object {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i, item := range v.Items {
		if i > 0 {
			b = append(b, ", "...)
		}
		if v.Kind == Object {
			b = append(appendQuoted(b, item.Name), ": "...)
		}
		b = item.appendTo(b, strict)
	}
	return append(b, brackets[1])
}

func appendQuoted(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, strings.ToValidUTF8(text, "\uFFFD")) // fails only on invalid UTF-8
	return b
}
