package mask

import (
	"regexp"
	"slices"
	"strings"

	"stateaudit/backends/value"
)

// What looks like a secret and is none stays masked, but gives no finding.

const googleKey = `(AIza[\w-]{35})`

var (
	// firebaseKey finds a Firebase app's API key by its name, or in the web, Android or Apple configuration.
	firebaseKey = regexp.MustCompile(`(?i:firebase[_.-]?(?:(?:web|app|config|client)[_.-]?)*api[_.-]?key|\bapi_key[\W\d]+current_key)\W{1,8}` + googleKey +
		`|apiKey\W{1,8}` + googleKey + `[^{}]{1,300}authDomain|authDomain[^{}]{1,300}apiKey\W{1,8}` + googleKey +
		`|<key>API_KEY</key>\s*<string>` + googleKey + `(?s:.*)GOOGLE_APP_ID`)
	firebaseMembers = set(`authdomain messagingsenderid firebasesubdomain`)

	dnsType    = regexp.MustCompile(`(dns|route53|domain|zone)\w*_(records?|entry|rrset)|^(cloudflare|digitalocean|ns1)_record$`)
	dnsMembers = set(`records record rrdatas routing_policy resource_record_set value values content data target answers txt`)
)

// Public reports whether a value is public by design, wherever it lies: a Firebase app's API key is sent to every client.
// Every state must have been read.
func (m *Masker) Public(digest value.Digest) bool {
	_, public := m.known.public.Load(digest)
	return public
}

// spotFirebase notes the Firebase keys in a text.
func (w *walker) spotFirebase(text string) {
	if w.known == nil {
		return
	}
	for _, groups := range firebaseKey.FindAllStringSubmatch(text, -1) {
		w.known.public.Store(value.OfString(strings.Join(groups[1:], "")).Digest(), true)
	}
}

// spotFirebaseMember notes a Google API key that the object around it shows to be Firebase's.
func (w *walker) spotFirebaseMember(v, member *value.Value) {
	name := member.Name
	if w.names.meaning(name).role == paired {
		name = pairName(v)
	} else if hasMember(v, firebaseMembers) {
		name = "firebase_" + name
	}
	w.spotFirebase(name + "=" + member.Text)
}

func isGoogleKey(text string) bool { return strings.HasPrefix(text, "AIza") }

// provesDomain reports whether a hit is a token that a DNS record publishes to show who owns the domain.
func (w *walker) provesDomain(h hit) bool {
	return h.assigned && h.kind != Password && !Grave(h.kind) && len(w.path) > 0 && dnsMembers[w.path[0].Name] && dnsType.MatchString(w.subject)
}

// unfilled reports whether v is a JSON document with a place for a secret, and no secret there or elsewhere.
func (w *walker) unfilled(v *value.Value) bool {
	document, ok := v.Document()
	if !ok {
		return false
	}
	places, filled := w.places(document, meaning{})
	return places > 0 && !filled
}

// places counts the parts that have a secret's name, and tells whether any part could be a secret.
func (w *walker) places(v value.Value, m meaning) (n int, filled bool) {
	if m.secret() {
		n++
	}
	for _, item := range v.Items {
		inner, holds := w.places(item, w.names.meaning(item.Name).under(m))
		n, filled = n+inner, filled || holds
	}
	switch text := strings.TrimSpace(v.Str()); {
	case v.Kind == value.Bool || !credible(text), m.role == identifier && uuid.MatchString(text):
		return n, filled
	case m.role == public: // but for Vault's secret_id, and a URL that is its own key
		return n, slices.Contains(wordsOf(v.Name), "secret") && random(text) || len(urlSecrets(text)) > 0
	default:
		return n, m.secret() || !plain(text) && (v.Kind != value.Number || len(text) >= minRecurrence)
	}
}
