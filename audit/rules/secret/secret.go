// Package secret says which secrets states hold, now and in old versions, and who can read them.
package secret

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/audit/access"
	"stateaudit/backends"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

//go:embed pages
var pages embed.FS

// Rules is the family.
var Rules = audit.Documented(pages, inState, inHistory, copied)

const needs = audit.NeedOutputs | audit.NeedSecrets | audit.NeedHistory | audit.NeedBuckets

// place is where one secret lies.
type place struct {
	tfstate.Secret
	state    *audit.State
	versions []*audit.Version // if it lies in earlier ones
}

// holding is every place of one value, the likeliest origin first.
type holding struct{ current, past []place }

// ledger is all that is known of secrets. Equal digests are equal values.
type ledger struct {
	*audit.Pass
	holdings []*holding // in the order of their first places
	byDigest map[value.Digest]*holding
	copies   []remoteCopy
	tables   map[backends.Location]*access.Table
}

var secrets = &audit.Analysis[*ledger]{Run: func(p *audit.Pass) *ledger {
	l := &ledger{Pass: p, byDigest: map[value.Digest]*holding{}, tables: map[backends.Location]*access.Table{}}
	for _, table := range access.Tables.Of(p) {
		l.tables[table.Location] = table
	}
	for _, state := range p.States {
		for _, secret := range state.Secrets {
			h := l.holding(secret.Digest)
			h.current = append(h.current, place{Secret: secret, state: state})
		}
		for _, past := range state.History.Secrets {
			h := l.holding(past.Digest)
			h.past = append(h.past, place{past.Secret, state, past.Versions})
		}
	}
	l.findCopies()
	for _, h := range l.holdings {
		originFirst(h.current)
		originFirst(h.past)
	}
	return l
}}

func (l *ledger) holding(digest value.Digest) *holding {
	if l.byDigest[digest] == nil {
		l.byDigest[digest] = &holding{}
		l.holdings = append(l.holdings, l.byDigest[digest])
	}
	return l.byDigest[digest]
}

// originFirst puts the places in states that copied the value last.
func originFirst(places []place) {
	copiers := map[*audit.State]int{}
	for _, p := range places {
		if p.Of.Type == mask.RemoteState || p.state.Backup() {
			copiers[p.state] = 1
		}
	}
	slices.SortStableFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(copiers[a.state], copiers[b.state]), cmp.Compare(a.distance(), b.distance()))
	})
}

// distance ranks a resource before an output, that before a data source, and any of them before a copy.
func (p place) distance() int {
	switch {
	case p.state.Backup():
		return 5
	case p.Of.Type == mask.RemoteState:
		return 4
	case p.Of.Data:
		return 3
	case p.isOutput():
		return 2
	case strings.HasPrefix(p.Of.Type, "random_") || p.Of.Type == "tls_private_key":
		return 0
	default:
		return 1
	}
}

func (p place) isOutput() bool { return p.Of.Type == "" }

// where names the place within its state.
func (l *ledger) where(p place) string {
	path := p.Path.String()
	if path != "" && path[0] != '[' {
		path = "." + path
	}
	return p.Address + l.Mask.Text(path)
}

// about starts a finding on a place, pointing at its block or else at its state's backend.
func (l *ledger) about(p place) audit.Finding {
	subject, path := p.Address, l.Mask.Text(p.Path.String())
	if p.isOutput() {
		subject = strings.TrimPrefix(subject, "output.")
	}
	f := p.state.Finding(subject)
	if len(p.state.Claims) > 0 && !p.isOutput() && !p.Of.Data {
		if block := l.Declaration(p.state, &tfstate.Resource{Address: p.Of}).Block; block != nil && !block.Downloaded {
			f.File, f.Line = block.File, block.Line
		}
	}
	f.Incident, f.Evidence = path, audit.Evidence{}.With("address", p.Address).With("path", path)
	return f
}

// kindOf is the most telling kind that a value has in any of its places.
func kindOf(places []place) string {
	for _, telling := range []func(string) bool{mask.Grave, func(kind string) bool { return kind != mask.Marked && kind != mask.Stored }} {
		if at := slices.IndexFunc(places, func(p place) bool { return telling(p.Kind) }); at >= 0 {
			return places[at].Kind
		}
	}
	return places[0].Kind
}

// readers lists who may read a state by its bucket's own policy; known is false if that was not read.
func (l *ledger) readers(state *audit.State, reads backends.Action) (grants []access.Grant, known bool) {
	table := l.tables[state.Location.At("")]
	if table == nil {
		return nil, false
	}
	return table.Readers(state.Location.Key, reads), table.Err == nil
}

// outsiders names the public and the other accounts that can read any of the places in plain text.
func (l *ledger) outsiders(places []place) (names []string) {
	for _, p := range places {
		reads, plain := backends.Reads, !p.state.Encrypted
		if p.versions != nil {
			reads, plain = backends.ReadOld, slices.ContainsFunc(p.versions, isPlain)
		}
		grants, _ := l.readers(p.state, reads)
		for _, g := range grants {
			if plain && (g.Relation == audit.RelationPublic || g.Relation == audit.RelationOutside) {
				names = append(names, g.Name)
			}
		}
	}
	return distinct(names)
}

func isPlain(v *audit.Version) bool { return v.Opened() && !v.Encrypted }

// versionsOf lists the versions that hold any of the places, newest first.
func versionsOf(places []place, state *audit.State) []string {
	var versions []*audit.Version
	for _, p := range places {
		if p.state == state {
			versions = append(versions, p.versions...)
		}
	}
	return versionNames(versions)
}

func versionNames(versions []*audit.Version) (names []string) {
	slices.SortStableFunc(versions, func(a, b *audit.Version) int { return b.Modified.Compare(a.Modified) })
	seen := map[*audit.Version]bool{}
	for _, v := range versions {
		if !seen[v] {
			seen[v], names = true, append(names, fmt.Sprintf("%s (serial %d, %s)", v.ID(), v.Serial, audit.Stamp(v.Modified)))
		}
	}
	return shortened(names)
}

// otherStates lists the states of the places, but for one.
func otherStates(places []place, but *audit.State) (uris []string) {
	for _, p := range places {
		if p.state != but {
			uris = append(uris, p.state.URI)
		}
	}
	return distinct(uris)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// maxListed bounds each list of evidence.
const maxListed = 25

func shortened(list []string) []string {
	if len(list) <= maxListed {
		return list
	}
	return append(list[:maxListed:maxListed], fmt.Sprintf("and %d more", len(list)-maxListed))
}
