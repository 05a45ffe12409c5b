package mask

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stateaudit/backends/value"
)

// Text hides every recurrence, and all that looks like a secret, in a text
// that came from a state, a lock, code, a plan or a cloud.
func (m *Masker) Text(text string) string {
	w := newWalker(nil)
	defer w.release()
	always := func(string, traits) bool { return true }
	hits := append(m.known.find(text, always), scan(w.names, text, 0)...)
	if len(m.known.find(decode(text), always)) > 0 {
		return value.MaskedText
	}
	return blot(text, hits)
}

// Value is a copy of v in which every part that is or holds a secret is Masked.
func (m *Masker) Value(v value.Value) value.Value {
	v = v.Clone()
	w := newWalker(nil)
	defer w.release()
	w.visit(&v, meaning{})
	return hideParts(v, m.Text)
}

// Show is how a value goes into a report.
func (m *Masker) Show(v value.Value) string { return m.Value(v).String() }

// hideParts is a copy of v without the parts that hide would change. Of JSON in a string it keeps the rest.
func hideParts(v value.Value, hide func(string) string) value.Value {
	if !v.Scalar() {
		return hideMembers(v, hide)
	}
	holds := hide(v.Text) != v.Text
	if holds || strings.Contains(v.Text, `\`) { // escapes may disguise a secret
		if document, ok := v.Document(); ok {
			hidden := hideMembers(document, hide)
			if changed := !value.Identical(hidden, document); changed && hide(hidden.String()) == hidden.String() {
				return hidden
			} else if changed {
				holds = true
			}
		}
	}
	if holds {
		return v.Mask()
	}
	return v
}

// hideMembers numbers the names that it hides from the second on, so that they stay distinct.
func hideMembers(v value.Value, hide func(string) string) value.Value {
	v.Items = slices.Clone(v.Items)
	renamed := 0
	for i, item := range v.Items {
		name := hide(item.Name)
		if name != item.Name {
			if renamed++; renamed > 1 {
				name += " " + strconv.Itoa(renamed)
			}
		}
		v.Items[i] = hideParts(item, hide).Named(name)
	}
	return v
}

// blot puts one placeholder for each stretch of hits.
func blot(text string, hits []hit) string {
	if len(hits) == 0 {
		return text
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for i, h := range hits {
		if i == 0 || h.start > done {
			b.WriteString(text[done:h.start] + value.MaskedText)
		}
		done = max(done, h.end)
	}
	return b.String() + text[done:]
}

// Scrub is the last net: it hides secrets in every string of the struct that
// target points to. Since those hold our own prose and commands too, it spares
// plain words, a payload's mere names, and any part of a public name such as a state's URI.
func (m *Masker) Scrub(target any, public []string) {
	names := glossary{}
	publicNames := sync.OnceValue(func() string { return strings.Join(public, "\n") })
	verdicts := map[string]bool{}
	hides := func(match string, t traits) bool {
		if t.plain || !t.strong && !t.random {
			return false
		}
		if _, judged := verdicts[match]; !judged {
			verdicts[match] = !strings.Contains(publicNames(), match)
		}
		return verdicts[match]
	}
	var clean [1 << 10]string // by their hash: a report says much many times
	eachString(reflect.ValueOf(target), func(text string) string {
		seen := &clean[hash(text)%uint64(len(clean))]
		if *seen == text {
			return text
		}
		shaped := slices.DeleteFunc(scan(names, text, 0), func(h hit) bool { return h.assigned && (h.kind == "" || !random(h.secret)) })
		hits := append(shaped, m.known.find(text, hides)...)
		if len(hits) == 0 {
			*seen = text
		}
		return blot(text, hits)
	})
}

// eachString changes the plain strings under v. Named string types are our own constants.
func eachString(v reflect.Value, change func(string) string) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() && v.Type() == reflect.TypeFor[string]() {
			v.SetString(change(v.String()))
		}
	case reflect.Pointer, reflect.Interface:
		eachString(v.Elem(), change)
	case reflect.Struct:
		if v.CanSet() && v.Type() == reflect.TypeFor[value.Value]() {
			v.Set(reflect.ValueOf(hideParts(v.Interface().(value.Value), change)))
			return
		}
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous {
				eachString(v.Field(i), change)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			eachString(v.Index(i), change)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			item := reflect.New(v.Type().Elem()).Elem()
			item.Set(v.MapIndex(key))
			eachString(item, change)
			v.SetMapIndex(key, item)
		}
	}
}
