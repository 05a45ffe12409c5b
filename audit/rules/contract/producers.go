package contract

import (
	"cmp"
	"fmt"
	"slices"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/value"
)

func (e *estate) linksWhere(wanted func(*link) bool) []*link {
	return slices.DeleteFunc(slices.Clone(e.links), func(l *link) bool { return !wanted(l) })
}

// live reports whether a plan of the consumer would go through the link.
func (l *link) live() bool {
	return l.Need != tfcode.Latent && !l.Direct && l.Address != tfcode.OrderOnly && !l.consumer.retired()
}

// on reports whether the link is certainly in use.
func (l *link) on() bool { return l.Need == tfcode.Required || l.copy != nil }

func outputsRead(links ...*link) []string {
	var reads []tfcode.Read
	for _, l := range links {
		reads = append(reads, l.Reads...)
	}
	return distinctOf(reads, func(r tfcode.Read) string { return r.Output })
}

var producerMissing = linkRule(audit.Rule{
	ID:       "contract-producer-missing",
	Severity: audit.High,
	Summary:  "A stage reads a state that is absent, empty or destroyed",
}, func(_ *audit.Pass, e *estate) {
	missing := e.linksWhere(func(l *link) bool {
		return l.live() && l.intended == nil && e.vacancy(l) != "" && !e.onlyTemplate(l.consumer)
	})
	for i, group := range groupBy(missing, func(l *link) backends.Location { return placeKey(l.at) }) {
		breaks := slices.IndexFunc(group, e.breaksPlan)
		l := group[max(breaks, 0)]
		f := l.finding(l.Address)
		consumers := distinctOf(group, func(l *link) string { return l.consumer.name })
		f.Message = fmt.Sprintf("%s reads the state %s, which %s.", l.consumer.name, l.at, e.vacancy(l))
		f.Incident, f.Fix = l.at.String(), "Correct the bucket, key or workspace that it names, or restore the state."
		f.Evidence = audit.Evidence{}.With("producer_state", l.at.String()).WithList("outputs", outputsRead(group...))
		if len(consumers) > 1 {
			f.Evidence = f.Evidence.WithList("consumers", consumers)
		}
		if producer := l.producers[0]; producer.Root != nil {
			f.Evidence, f.Fix = f.Evidence.With("producer", producer.name), "Apply "+producer.name+" first, or correct the state that is read."
		} else if others := e.statesBeside(l); len(others) > 0 && i < maxSuggestions {
			f.Evidence = f.Evidence.With("nearest", l.at.At(audit.Nearest(l.at.Key, others)).String())
		}
		if breaks < 0 {
			f.Severity = audit.Low
		}
		e.blame(f, group...)
	}
})

// onlyTemplate reports whether a stage is a stack's template, and a listing shows that it was never applied where it lies.
func (e *estate) onlyTemplate(s *stage) bool {
	at, err := backends.ParseLocation(s.uri)
	return s.Root != nil && s.Root.Template && err == nil && e.State(at) == nil && e.Covers(at)
}

// breaksPlan reports whether a vacant producer makes the consumer fail. An empty
// state, unlike an absent one, can be read, and gives the link's defaults.
func (e *estate) breaksPlan(l *link) bool {
	required := func(r tfcode.Read) bool { return r.Need <= tfcode.Conditional }
	return l.on() && (l.producers[0].state == nil || l.File == "" || l.ReadsAll || slices.ContainsFunc(l.Reads, required))
}

// Suggestions compare names in pairs, so their number is bounded.
const maxSuggestions, maxCompared = 50, 2000

// statesBeside lists the keys in the same bucket that a link may have meant.
func (e *estate) statesBeside(l *link) (keys []string) {
	for _, s := range e.stored[:min(len(e.stored), maxCompared)] {
		if at := s.state.Location; at.At("") == l.at.At("") && s.applied() && s != l.consumer {
			keys = append(keys, at.Key)
		}
	}
	return keys
}

var wrongWorkspace = linkRule(audit.Rule{
	ID:       "contract-wrong-workspace",
	Severity: audit.Medium,
	Summary:  "A stage reads its producer's default workspace, though the producer has the stage's own",
}, func(_ *audit.Pass, e *estate) {
	wrong := e.linksWhere(func(l *link) bool { return l.live() && l.intended != nil })
	for _, group := range groupBy(wrong, (*link).block) {
		l := group[0]
		f := l.finding(l.Address)
		f.Message = fmt.Sprintf("In workspace %q this reads the producer's default workspace, though the producer has a %[1]q workspace too.", l.consumer.Workspace)
		if vacancy := e.vacancy(l); vacancy != "" {
			f.Message += " The default workspace's state " + vacancy + "."
		}
		f.Evidence = audit.Evidence{}.With("reads", l.at.String()).With("could_read", l.intended.URI).
			WithList("workspaces", distinctOf(group, func(l *link) string { return l.consumer.Workspace }))
		f.Fix = `Add this to the block, or set workspace = "default" if that is meant:` + audit.Code("workspace = terraform.workspace")
		e.blame(f, group...)
	}
})

// block is the same for a link in every deployment of its root.
func (l *link) block() [2]string { return [2]string{l.consumer.code(), blockOf(l.Address)} }

var staleCopy = linkRule(audit.Rule{
	ID:       "contract-stale-copy",
	Severity: audit.Low,
	Summary:  "An output that a stage uses has changed since the stage was last applied",
}, func(p *audit.Pass, e *estate) {
	for _, l := range e.links {
		stored, _ := l.storedTarget()
		if l.copy == nil || len(l.producers) != 1 || !l.producers[0].applied() || stored != tfcode.TargetOf(l.at) || e.Locked(l.consumer.state.Location) {
			continue
		}
		producer := l.producers[0]
		for _, reads := range groupBy(l.Reads, func(r tfcode.Read) string { return r.Output }) {
			then := l.copy.Attributes.Get("outputs").Member(reads[0].Output)
			now, ok := producer.state.Output(reads[0].Output)
			if i := slices.IndexFunc(reads, func(r tfcode.Read) bool { return then != nil && ok && changed(*then, now.Value, r) }); i >= 0 {
				p.Report(audit.Finding{
					State: l.consumer.uri, Subject: reads[i].Output, File: reads[i].File, Line: reads[i].Line, Incident: producer.uri,
					Message:  fmt.Sprintf("The output %q of %s has changed since %s was last applied.", reads[i].Output, producer.name, l.consumer.name),
					Evidence: audit.Evidence{}.With("producer", producer.name).With("through", l.Address),
					Fix:      "Plan and apply " + l.consumer.name + ".",
				})
			}
		}
	}
})

// changed compares the part of an output that is read, or all of it where either side is masked.
func changed(then, now value.Value, read tfcode.Read) bool {
	before, _ := follow(then, read.Path)
	after, _ := follow(now, read.Path)
	if before.Kind == value.Masked || after.Kind == value.Masked {
		before, after = then, now
	}
	return read.Need != tfcode.Latent && !value.Equal(before, after)
}

var bypass = linkRule(audit.Rule{
	ID:       "contract-bypass",
	Severity: audit.Medium,
	Summary:  "A stage reads another's state directly, around its outputs",
}, func(_ *audit.Pass, e *estate) {
	for _, group := range groupBy(e.linksWhere(func(l *link) bool { return l.Direct && l.Need != tfcode.Latent }), (*link).block) {
		l := group[0]
		f := l.finding(l.Address)
		f.Message = fmt.Sprintf("%s reads the state %s as a plain file, so it depends on the producer's internals and sees all of its secrets.", l.consumer.code(), l.named())
		f.Evidence = audit.Evidence{}.With("producer", either(distinctOf(l.producers, stageName)))
		f.Fix = "Declare what is needed as an output of the producer, and read it with terraform_remote_state."
		e.blame(f, group...)
	}
})

// named is what the link names, with a star for each unknown part.
func (l *link) named() string {
	targets, _ := l.targets()
	return cmp.Or(l.Unit.String(), either(distinctOf(targets, tfcode.Target.String)), "*")
}
