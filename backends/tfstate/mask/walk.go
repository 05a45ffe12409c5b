package mask

import (
	"slices"
	"strings"
	"sync"

	"stateaudit/backends/value"
)

// walker masks one value, learns what it masks and notes the secrets.
type walker struct {
	known   *recurrences // nil to learn nothing
	names   glossary
	subject string // the resource's type or the output's name
	schema  schema
	marked  map[*value.Value]bool

	path    value.Path
	within  strength // of the value around this one that will be masked whole, if any
	layer   int      // of documents within strings
	masked  int      // values so far
	sighted int      // secrets so far, repeats included
	secrets []Secret
	noted   map[value.Digest]bool
}

var walkers = sync.Pool{New: func() any { return &walker{names: glossary{}} }}

func newWalker(known *recurrences) *walker {
	w := walkers.Get().(*walker)
	w.known = known
	return w
}

// release keeps what spares the next walk a lock and an allocation.
func (w *walker) release() {
	*w = walker{names: w.names, path: w.path[:0]}
	walkers.Put(w)
}

// mark records Terraform's mark on a value, or on each of its members so that their names stay.
func (w *walker) mark(v *value.Value, byMember bool) {
	if w.marked == nil {
		w.marked = map[*value.Value]bool{}
	}
	if v == nil || !byMember || v.Kind != value.Object {
		w.marked[v] = true
		return
	}
	for i := range v.Items {
		w.marked[&v.Items[i]] = true
	}
}

func (w *walker) visit(v *value.Value, m meaning) {
	switch {
	case v.Kind == value.Masked || v.Kind == value.Unknown || v.Text == "" && len(v.Items) == 0:
	case w.marked[v] && m == asCopied && v.Scalar():
		w.conceal(v, m, weak)
	case w.marked[v], m.role == derived:
		w.conceal(v, m.ofParts(), strong)
	case m.role > paired && m.role < derived && w.structure(v, m):
	case !v.Scalar():
		w.parts(v, m)
	case m.secret() && hides(v, m):
		w.conceal(v, m, strong)
	case v.Kind == value.String || w.within != none:
		w.search(v, m)
	}
}

// structure visits a value whose name says how it is laid out, and reports whether it did.
func (w *walker) structure(v *value.Value, m meaning) bool {
	switch {
	case m.role == backend:
		w.backendConfig(v)
	case m.role == payload, m.role == copied, m.role == block && !v.Scalar():
		w.payload(v, m.ofParts())
	case m.role == headerMap, m.role == headerBlock:
		w.headers(v, m)
	case m.role == headerValue:
		w.headerValue(v)
	default:
		return false
	}
	return true
}

// hides reports whether a secret name is reason enough to mask a scalar.
func hides(v *value.Value, m meaning) bool {
	if v.Kind != value.String {
		return v.Kind == value.Number && m.role == surely
	}
	return !setting(v.Text) && !cloudName.MatchString(v.Text)
}

// parts visits elements and members. Those with no meaning of their own take their container's.
func (w *walker) parts(v *value.Value, outer meaning) {
	for i := range v.Items {
		item := &v.Items[i]
		if w.marked == nil && (item.Kind == value.Bool || item.Text == "" && len(item.Items) == 0) {
			continue
		}
		m := w.enter(v, i)
		if v.Kind == value.List && outer.secret() {
			m = outer
		} else if v.Kind == value.List && i > 0 {
			m = w.argument(v.Items[i-1].Text, item.Text)
		}
		w.visit(item, m.under(outer))
		w.leave()
	}
}

// argument is the meaning of an element that follows a flag, as in ["--password", "…"].
func (w *walker) argument(previous, text string) meaning {
	if flag, isFlag := strings.CutPrefix(previous, "--"); isFlag && !strings.ContainsAny(flag, "= ") && !strings.HasPrefix(text, "-") {
		if m := w.names.meaning(flag); m.role >= opaque {
			return m
		}
	}
	return meaning{}
}

func (w *walker) backendConfig(config *value.Value) {
	outer := w.schema
	w.schema = backendCredentials
	w.parts(config, meaning{})
	w.schema = outer
}

// enter steps into a part of v, and tells what its name means.
func (w *walker) enter(v *value.Value, i int) meaning {
	if v.Kind == value.List {
		w.path = append(w.path, value.Elem(i))
		return meaning{}
	}
	name := v.Items[i].Name
	w.path = append(w.path, value.Attr(name))
	own, typed := w.schema[name]
	if typed && own.role != copied && own.role < inURL {
		return own
	}
	m := w.names.meaning(name)
	if m.role > public {
		m = w.inContext(v, &v.Items[i], m)
	}
	switch {
	case !typed:
		return m
	case own.role == copied:
		return meaning{copied, m.kind}
	default:
		return w.carrier(v, &v.Items[i], own.role, m)
	}
}

// inContext corrects the meaning of a member's name by its value and the members beside it.
func (w *walker) inContext(v, member *value.Value, m meaning) meaning {
	if isGoogleKey(member.Text) {
		w.spotFirebaseMember(v, member)
	}
	switch name := member.Name; {
	case m.role == paired:
		if named := w.names.meaning(pairName(v)); named.secret() && !references[v.Get("type").Str()] {
			return named
		}
	case m.role == condition:
		return w.condition(member)
	case m.role == headerBlock && member.Scalar():
		return asPublic // a header's name
	case name == "secret" && member.Scalar() && !random(member.Text) && (v.Member("version") != nil || v.Member("items") != nil):
		return asPublic // names a secret in a secret manager
	case w.within == none && w.layer == 0 && (name == "secret" || name == "secrets" && member.Kind == value.List):
		m.role = opaque // a provider marks the argument that takes the secret itself
	}
	return m
}

// references are the types of a pair whose value only names a secret.
var references = set(`PARAMETER_STORE SECRETS_MANAGER`)

func (w *walker) leave() { w.path = w.path[:len(w.path)-1] }

// pairName is the name in an object such as {name = "DB_PASSWORD", value = "…"}.
func pairName(v *value.Value) string {
	for _, name := range []string{"name", "Name", "key", "Key", "ParameterKey", "parameter_name"} {
		if member := v.Member(name); member != nil {
			return member.Str()
		}
	}
	return ""
}

// payload masks free-form values one by one under their names.
func (w *walker) payload(v *value.Value, outer meaning) {
	if v.Scalar() {
		w.conceal(v, outer, outer.strength())
		return
	}
	pair := len(w.path) > 0 && w.path[len(w.path)-1].Element && isPair(v)
	for i := range v.Items {
		item, m := &v.Items[i], w.enter(v, i)
		if m.role == opaque { // the name is the user's, so it is no provider's argument for an id
			m.role = max(m.role, w.names.meaning(item.Name).role)
		}
		nested := v.Kind == value.List || m.role == block && v.Kind == value.Object && len(v.Items) == 1
		switch {
		case w.marked[item], pair && !strings.EqualFold(item.Name, "value"):
			w.visit(item, m)
		case nested:
			w.visit(item, meaning{payload, outer.kind})
		default:
			w.conceal(item, m.under(outer), m.under(outer).strength())
		}
		w.leave()
	}
}

// isPair reports whether v is a name with its value, or with a reference to one, and no more.
func isPair(v *value.Value) bool {
	return pairName(v) != "" && !slices.ContainsFunc(v.Items, func(item value.Value) bool { return !pairMembers[strings.ToLower(item.Name)] })
}

var pairMembers = set(`name key value type value_from valuefrom value_source valuesource secret_name is_value_secret`)

// conceal masks v whole, after looking inside it.
func (w *walker) conceal(v *value.Value, m meaning, how strength) {
	if v.Empty() || v.Kind == value.Masked || v.Kind == value.Unknown {
		return
	}
	outer, before, first := w.within, w.sighted, len(w.secrets)
	w.within = max(outer, how)
	whole, marked := *v, w.marked[v]
	if outer == none {
		whole = v.Mask()
	}
	if v.Scalar() {
		w.search(v, m)
	} else {
		w.parts(v, m)
	}
	switch text := strings.TrimSpace(v.Text); {
	case m.role == derived, w.storedAsHash(text, m):
		w.forget(first)
	case w.sighted > before:
		if (m.kind == CloudCredential || m.kind == ShortLived) && len(w.secrets) > first {
			w.secrets[first].Kind = m.kind
		}
	case (marked || m.kind != "") && w.unfilled(v):
	case v.Scalar() && m.kindOf(text) != "":
		w.note(m.kind, value.OfString(text))
	case marked && how == strong && m.role != public && v.Kind == value.String && credible(text):
		w.note(Marked, value.OfString(text))
	case marked && m.role != public && w.holdsCredible(v):
		w.note(Marked, *v)
	}
	if w.within = outer; outer == none {
		*v = whole
		w.masked++
	}
}

// storedAsHash reports whether a text is the SHA-1 that older providers keep in place of a private key or user data.
func (w *walker) storedAsHash(text string, m meaning) bool {
	return len(text) == 40 && (m.kind == PrivateKey || len(w.path) == 1 && w.path[0].Name == "user_data") && sha1.MatchString(text)
}

// holdsCredible reports whether a container has a part that may be the reason for its mark.
func (w *walker) holdsCredible(v *value.Value) bool {
	return slices.ContainsFunc(v.Items, func(item value.Value) bool {
		text, role := strings.TrimSpace(item.Str()), w.names.meaning(item.Name).role
		names := role == public || role == headerBlock && item.Scalar()
		return !names && (item.Kind == value.String && !plain(text) && credible(text) || w.holdsCredible(&item))
	})
}

// search looks inside a text: for a document, or for secrets known by their shape.
func (w *walker) search(v *value.Value, m meaning) {
	if w.within != none {
		w.learnPart(v, m)
	}
	if len(v.Text) < minRecurrence || strings.HasPrefix(v.Text, "arn:") && !strings.Contains(v.Text, " ") || w.document(v, m) {
		return
	}
	hits := scan(w.names, v.Text, 0)
	for _, h := range hits {
		w.learn(h.secret, strong)
		if h.kind != "" && !w.provesDomain(h) {
			w.note(h.kind, value.OfString(h.secret))
		}
	}
	if slices.ContainsFunc(hits, func(h hit) bool { return isGoogleKey(h.secret) }) {
		w.spotFirebase(w.subject + "." + w.path.String() + "=" + v.Text + "\n" + decode(v.Text))
	}
	if len(hits) > 0 && w.within == none {
		*v = v.Mask()
		w.masked++
	}
}

// document walks JSON within a string. A policy has no secret names, and is worth parsing only if it tests a header.
func (w *walker) document(v *value.Value, m meaning) bool {
	if c := v.Text[0]; c != '{' && c != '[' && c > ' ' || w.layer >= maxLayers {
		return false
	}
	policy := w.within == none && strings.Contains(v.Text, `"Statement"`) && !strings.Contains(v.Text, `FieldToMatch"`) // WAF has statements too
	if policy && !testsHeader(v.Text) {
		return false
	}
	document, ok := v.Document()
	if !ok {
		return false
	}
	if policy && w.known != nil {
		w.learnConditions(&document)
		return false
	}
	before := w.masked
	w.layer++
	w.parts(&document, m)
	w.layer--
	if w.masked > before {
		*v = document
	}
	return true
}

// learnPart learns a text inside a masked value, and what it encodes or assigns.
func (w *walker) learnPart(v *value.Value, m meaning) {
	text, how := v.Text, w.within
	if m.role == public && !w.marked[v] {
		how = weak
	}
	w.learn(text, how)
	w.learn(decode(text), how)
	if name, assigned, found := strings.Cut(text, "="); found && !strings.ContainsAny(name, " \n") {
		w.learn(assigned, weak)
	}
}

func (w *walker) learn(text string, how strength) {
	if w.known != nil {
		w.known.learn(text, how)
	}
}

// note records a secret, once for each resource.
func (w *walker) note(kind string, secret value.Value) {
	w.sighted++
	digest := secret.Digest()
	if w.noted[digest] {
		return
	}
	if w.noted == nil {
		w.noted = map[value.Digest]bool{}
	}
	w.noted[digest] = true
	w.secrets = append(w.secrets, Secret{Path: slices.Clone(w.path), Kind: kind, Digest: digest})
}

// forget drops the secrets noted since there were n.
func (w *walker) forget(n int) {
	for _, secret := range w.secrets[n:] {
		delete(w.noted, secret.Digest)
	}
	w.secrets = w.secrets[:n]
}
