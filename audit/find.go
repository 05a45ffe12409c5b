package audit

import (
	"cmp"
	"slices"
	"strings"

	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

// Search looks for a text, in any case, in addresses and in values that are not masked.
type Search struct{ lower string }

// NewSearch prepares a search.
func NewSearch(text string) Search { return Search{strings.ToLower(strings.TrimSpace(text))} }

// Found is the result of a search. It does not repeat the text, which may be a secret.
type Found struct {
	Schema     int       `json:"schema"`
	States     int       `json:"states"` // that were searched
	Matches    []Hit     `json:"matches"`
	Gaps       []Gap     `json:"gaps"`
	NotChecked []Skipped `json:"not_checked"`
}

// Hit is an instance or an output that holds the text.
type Hit struct {
	State   string `json:"state"`
	Address string `json:"address"`
	// Owns means that the text is the whole address, id, ARN or name of a managed instance. Others only mention it.
	Owns       bool      `json:"owns"`
	Attributes []HitPart `json:"attributes"`
}

// HitPart is a value that holds the text.
type HitPart struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

// Needs is what a search must have read: every secret, since one may recur anywhere.
func (Search) Needs() Need { return NeedOutputs | NeedSecrets }

// Attributes is the Selector that keeps what may match.
func (s Search) Attributes(_ *State, r *tfstate.Resource) (names []string) {
	if s.in(r.String()) {
		names = append(names, "id")
	}
	for _, attribute := range r.Attributes.Items {
		if s.mayBeIn(attribute) {
			names = append(names, attribute.Name)
		}
	}
	return names
}

func (s Search) in(text string) bool {
	return len(text) >= len(s.lower) && strings.Contains(strings.ToLower(text), s.lower)
}

func (s Search) mayBeIn(v value.Value) bool {
	if strings.Contains(v.Str(), `\`) { // JSON may spell the text with escapes
		if document, ok := v.Document(); ok && s.mayBeIn(document) {
			return true
		}
	}
	return s.in(v.Str()) || slices.ContainsFunc(v.Items, s.mayBeIn)
}

// In searches facts that were collected with Needs and Attributes. Owners come first.
func (s Search) In(facts *Facts, report *Report) *Found {
	found := &Found{Schema: Schema, Gaps: report.Gaps, NotChecked: report.Scope.NotChecked}
	for _, state := range facts.States {
		if !state.Unread() {
			found.States++
		}
		for r := range state.Resources.All() {
			parts := s.parts(facts.Mask, nil, facts.Mask.Value(r.Attributes))
			owns := !r.Data && (s.is(r.String()) || slices.ContainsFunc(parts, s.names))
			found.Matches = append(found.Matches, Hit{state.URI, r.String(), owns, parts})
		}
		for _, output := range state.Outputs {
			if address := "output." + output.Name; s.in(address) || s.mayBeIn(output.Value) {
				parts := s.parts(facts.Mask, value.Path{value.Attr("value")}, facts.Mask.Value(output.Value))
				found.Matches = append(found.Matches, Hit{State: state.URI, Address: address, Attributes: parts})
			}
		}
	}
	// An address matches as it is shown, so that a secret inside one cannot be guessed at.
	facts.Mask.Scrub(found, facts.PublicNames())
	found.Matches = slices.DeleteFunc(found.Matches, func(m Hit) bool { return len(m.Attributes) == 0 && !s.in(m.Address) })
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(found.Matches, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(rank[a.Owns], rank[b.Owns]), strings.Compare(a.State, b.State), strings.Compare(a.Address, b.Address))
	})
	return found
}

func (s Search) is(text string) bool { return strings.ToLower(text) == s.lower }

func (s Search) names(part HitPart) bool {
	return s.is(part.Value) && slices.Contains([]string{"id", "arn", "self_link", "name", "identifier"}, part.Path)
}

// parts lists the scalars of a masked value that hold the text.
func (s Search) parts(m *mask.Masker, path value.Path, v value.Value) (parts []HitPart) {
	if !s.mayBeIn(v) {
		return nil
	}
	if document, ok := v.Document(); ok {
		v = m.Value(document) // its escapes may have hidden a secret
	} else if v.Scalar() {
		return []HitPart{{path.String(), v.Text}}
	}
	for i, item := range v.Items {
		step := value.Elem(i)
		if v.Kind == value.Object {
			step = value.Attr(item.Name)
		}
		parts = append(parts, s.parts(m, path.With(step), item)...)
	}
	return parts
}
