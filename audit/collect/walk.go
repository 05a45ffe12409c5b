package collect

import (
	"hash/maphash"
	"slices"

	"stateaudit/audit"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// walk takes a state's versions, newest first, and reduces each pair of
// neighbours to what rules need. It keeps the content of only the last one.
type walk struct {
	history *audit.History

	// pending are the entries that still lack a Previous: the last numbered one and what came after it in the walk.
	pending []*audit.Version
	content *tfstate.State // of that numbered one, if it was opened

	followed []tfstate.Resource // as last seen
	trails   []trail            // one for each of followed
	secrets  map[secretKey]*audit.PastSecret
}

// trail is how an object of the current version is followed.
type trail struct {
	current tfstate.Address
	names   []string
	since   *audit.Version // the oldest version yet seen with its values
}

type secretKey struct {
	address, path string
	digest        value.Digest
}

func (c *collector) newWalk(state *audit.State, current *tfstate.State) *walk {
	w := &walk{history: &state.History}
	if c.needs.Any(audit.NeedSecrets) {
		w.secrets = map[secretKey]*audit.PastSecret{}
	}
	for i := range current.Resources {
		r := &current.Resources[i]
		if names := c.selected(state, r); len(names) > 0 && !r.Data {
			w.followed, w.trails = append(w.followed, *r), append(w.trails, trail{current: r.Address, names: names})
		}
	}
	return w
}

// add takes the next older entry.
func (w *walk) add(version *audit.Version, content *tfstate.State) {
	w.history.Versions = append(w.history.Versions, version)
	if !version.Numbered() {
		w.pending = append(w.pending, version)
		return
	}
	if !version.Opened() {
		content = nil
	}
	w.link(version, content)
	w.pending, w.content = []*audit.Version{version}, content
	if content == nil {
		return
	}
	version.Content = hashContent(content)
	w.follow(version, content)
	if w.secrets != nil && len(w.history.Versions) > 1 {
		w.keepSecrets(version, content)
	}
}

// link makes a version the Previous of the pending entries, and compares them with it.
func (w *walk) link(previous *audit.Version, before *tfstate.State) {
	var blank, unread bool
	for _, version := range slices.Backward(w.pending) {
		version.Previous, version.AfterBlank, version.AfterUnread = previous, blank, unread
		switch {
		case before == nil:
		case version.Opened():
			w.compare(version, before, w.content)
		case version.Blank() && !blank:
			w.compare(version, before, &tfstate.State{})
		}
		blank, unread = blank || version.Blank(), unread || !version.Blank()
	}
}

func (w *walk) compare(version *audit.Version, before, after *tfstate.State) {
	changes := tfstate.DiffResources(before.Resources, after.Resources)
	version.Counts = audit.CountChanges(changes)
	version.Counts.Outputs = len(tfstate.DiffOutputs(before.Outputs, after.Outputs))
	for _, change := range changes {
		if change.Action == tfstate.Changed || change.Action == tfstate.Moved || change.Subject().Data {
			continue
		}
		if r := change.Before; r != nil {
			version.Left = append(version.Left, audit.Departure{Address: r.Address, ID: r.ID, ARN: r.ARN, Replaced: change.After != nil})
		}
		if change.After != nil {
			version.Came = append(version.Came, audit.NameOf(change.After))
		}
	}
	if w.history.Resource != "" {
		version.Changes = changes
	}
}

// follow looks for each followed object in an older version. One that is absent may still be in the next.
func (w *walk) follow(version *audit.Version, content *tfstate.State) {
	if len(w.followed) == 0 {
		return
	}
	for j, i := range tfstate.Match(content.Resources, w.followed) {
		if i < 0 || !tfstate.SameObject(&content.Resources[i], &w.followed[j]) {
			continue
		}
		t := &w.trails[j]
		before, after := only(content.Resources[i].Attributes, t.names), only(w.followed[j].Attributes, t.names)
		if !value.Equal(before, after) {
			if w.history.Edits == nil {
				w.history.Edits = map[tfstate.Address][]audit.Edit{}
			}
			w.history.Edits[t.current] = append(w.history.Edits[t.current], audit.Edit{Version: t.since, Before: before, After: after})
		}
		w.followed[j], t.since = content.Resources[i], version
	}
}

func (w *walk) keepSecrets(version *audit.Version, content *tfstate.State) {
	for _, secret := range content.Secrets {
		key := secretKey{secret.Address, secret.Path.String(), secret.Digest}
		past := w.secrets[key]
		if past == nil {
			past = &audit.PastSecret{Secret: secret}
			w.secrets[key], w.history.Secrets = past, append(w.history.Secrets, past)
		}
		if n := len(past.Versions); n == 0 || past.Versions[n-1] != version {
			past.Versions = append(past.Versions, version)
		}
	}
}

var contentSeed = maphash.MakeSeed()

// hashContent adds up its parts' hashes, so that their order is of no account.
// A value's Digest would do, at many times the cost.
func hashContent(state *tfstate.State) (sum uint64) {
	type instance struct {
		tfstate.Address
		tainted    bool
		attributes uint64
	}
	for i := range state.Resources {
		r := &state.Resources[i]
		sum += maphash.Comparable(contentSeed, instance{r.Address, r.Tainted, hashValue(r.Attributes)})
	}
	for _, output := range state.Outputs {
		sum += hashValue(output.Value.Named(output.Name))
	}
	return sum
}

func hashValue(v value.Value) uint64 {
	type part struct {
		name, text string
		items      uint64
	}
	p := part{name: v.Name, text: v.Text}
	for _, item := range v.Items {
		p.items += hashValue(item)
	}
	return maphash.Comparable(contentSeed, p)
}
