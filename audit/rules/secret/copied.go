package secret

import (
	"cmp"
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

var copied = &audit.Rule{
	ID: "secret-copied", Severity: audit.Low, Needs: needs,
	Summary: "A sensitive output lies unmarked in a consumer's state",
	Attributes: func(_ *audit.State, r *tfstate.Resource) []string {
		if r.Data && r.Type == mask.RemoteState {
			return []string{"outputs", "config", "workspace"}
		}
		return nil
	},
	Check: func(p *audit.Pass) {
		l := secrets.Of(p)
		for _, c := range l.copies {
			p.Report(l.copied(c))
		}
	},
}

// export is a sensitive output that holds secrets.
type export struct {
	state   *audit.State
	output  tfstate.Output
	secrets []tfstate.Secret
}

// remoteCopy is an export as one consumer's state holds it.
type remoteCopy struct {
	export
	consumer *audit.State
	through  []string
}

type exportKey struct {
	name   string
	digest value.Digest
}

// findCopies matches outputs by name and value, so it needs no code. It also
// enters each copy as a place, since its name may not give it away.
func (l *ledger) findCopies() {
	exports := l.exports()
	for _, consumer := range l.States {
		if consumer.Data == 0 || consumer.Backup() {
			continue
		}
		at := map[exportKey]int{}
		for r := range consumer.Resources.All() {
			if r.Type != mask.RemoteState {
				continue
			}
			for _, output := range r.Attributes.Get("outputs").Items {
				key := exportKey{output.Name, output.Digest()}
				from, found := likeliest(exports[key], consumer, r.Attributes)
				if !found {
					continue
				}
				if _, seen := at[key]; !seen {
					at[key], l.copies = len(l.copies), append(l.copies, remoteCopy{export: from, consumer: consumer})
					l.enter(from, consumer, r.Address)
				}
				l.copies[at[key]].through = append(l.copies[at[key]].through, r.String())
			}
		}
	}
}

func (l *ledger) exports() map[exportKey][]export {
	all := map[exportKey][]export{}
	for _, state := range l.States {
		held := outputSecrets(state)
		for _, output := range state.Outputs {
			if output.Sensitive && len(held[output.Name]) > 0 && !state.Backup() {
				key := exportKey{output.Name, output.Value.Digest()}
				all[key] = append(all[key], export{state, output, held[output.Name]})
			}
		}
	}
	return all
}

func outputSecrets(state *audit.State) map[string][]tfstate.Secret {
	held := map[string][]tfstate.Secret{}
	for _, secret := range state.Secrets {
		if name, ok := strings.CutPrefix(secret.Address, "output."); ok && secret.Of.Type == "" {
			held[name] = append(held[name], secret)
		}
	}
	return held
}

// likeliest picks, of the states that export the same value, the one that the data source's settings fit best.
func likeliest(exports []export, consumer *audit.State, source value.Value) (best export, found bool) {
	config, most := source.Get("config"), -1
	for _, e := range exports {
		_, base := e.state.Location.Workspace()
		fit := 0
		for _, agrees := range []bool{
			base == cmp.Or(config.Get("key").Str(), strings.Trim(config.Get("prefix").Str(), "/")),
			e.state.Location.Bucket == config.Get("bucket").Str(),
			e.state.Workspace == cmp.Or(source.Get("workspace").Str(), backends.DefaultWorkspace),
		} {
			if fit *= 2; agrees {
				fit++
			}
		}
		if e.state != consumer && fit > most {
			best, most = e, fit
		}
	}
	return best, most >= 0
}

func (l *ledger) enter(from export, consumer *audit.State, source tfstate.Address) {
	for _, secret := range from.secrets {
		secret.Address, secret.Of = source.String(), source
		secret.Path = slices.Concat(value.Path{value.Attr("outputs"), value.Attr(from.output.Name)}, secret.Path)
		known := func(own tfstate.Secret) bool { return own.Digest == secret.Digest && own.Of == source }
		if h := l.holding(secret.Digest); !slices.ContainsFunc(consumer.Secrets, known) {
			h.current = append(h.current, place{Secret: secret, state: consumer})
		}
	}
}

func (l *ledger) copied(c remoteCopy) audit.Finding {
	f := c.consumer.Finding(c.output.Name)
	f.Incident = c.state.URI
	f.Message = fmt.Sprintf("The sensitive output %s of %s lies in this state without its mark.", c.output.Name, c.state.URI)
	f.Fix = "terraform_remote_state copies every output, used or not. Have the producer put the value in a secret manager and output its name."
	exported, more := c.exportedAgain(), l.moreReaders(c)
	switch {
	case len(exported) > 0:
		f.Severity, f.Message = audit.High, f.Message+" It is exported again, unmarked, as "+exported[0]+", so plans and logs print it."
		f.Fix = "Remove that output or mark it sensitive, and rotate the secret. " + f.Fix
	case len(more) > 0:
		f.Severity, f.Message = audit.High, f.Message+" By the buckets' own policies, "+more[0]+" can read it here but not there."
	case c.state.Encrypted && !c.consumer.Encrypted:
		f.Severity, f.Message = audit.High, f.Message+" The producer's state is encrypted and this one is not."
	}
	f.Evidence = f.Evidence.With("producer", c.state.URI).With("kind", c.secrets[0].Kind).WithList("through", shortened(c.through)).
		WithList("exported_as", exported).WithList("more_readers", shortened(more))
	return f
}

// exportedAgain names the consumer's unmarked outputs that hold the value, or a secret within it.
func (c remoteCopy) exportedAgain() (names []string) {
	wanted := map[value.Digest]bool{c.output.Value.Digest(): true}
	for _, secret := range c.secrets {
		wanted[secret.Digest] = true
	}
	var holds func(value.Value) bool
	holds = func(v value.Value) bool { return wanted[v.Digest()] || slices.ContainsFunc(v.Items, holds) }
	held := outputSecrets(c.consumer)
	for _, output := range c.consumer.Outputs {
		within := slices.ContainsFunc(held[output.Name], func(s tfstate.Secret) bool { return wanted[s.Digest] })
		if !output.Sensitive && (within || holds(output.Value)) {
			names = append(names, output.Name)
		}
	}
	return names
}

// moreReaders names those who may read the consumer's state and not the producer's.
func (l *ledger) moreReaders(c remoteCopy) (names []string) {
	here, _ := l.readers(c.consumer, backends.Reads)
	there, known := l.readers(c.state, backends.Reads)
	if !known || c.consumer.Encrypted {
		return nil
	}
	for _, g := range here {
		covers := func(other access.Grant) bool { return access.Includes(other.Principal, g.Principal) }
		if g.Relation != audit.RelationService && !slices.ContainsFunc(there, covers) {
			names = append(names, g.Name)
		}
	}
	return distinct(names)
}
