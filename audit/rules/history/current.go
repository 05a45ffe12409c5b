package history

import (
	"fmt"
	"iter"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/tfstate"
)

var tainted = &audit.Rule{
	ID:       "state-tainted",
	Severity: audit.Low,
	Summary:  "A state holds a tainted or deposed object",
	Needs:    audit.NeedResources,
	Check: func(p *audit.Pass) {
		for _, state := range p.States {
			var marked []*tfstate.Resource
			for r := range state.Resources.All() {
				if (r.Tainted || r.Deposed != "") && !state.Backup() {
					marked = append(marked, r)
				}
			}
			for subject, group := range byBlock(marked, func(r *tfstate.Resource) tfstate.Address { return r.Address }) {
				p.Report(judgeTainted(state, subject, group))
			}
		}
	},
}

func judgeTainted(state *audit.State, subject string, group []*tfstate.Resource) audit.Finding {
	var taints, deposed []string
	for _, r := range group {
		if r.Deposed != "" {
			deposed = append(deposed, r.String())
		} else {
			taints = append(taints, r.String())
		}
	}
	var sentences []string
	finding := state.Finding(subject)
	finding.Fix = "Run a plan, and apply it if that is wanted."
	if len(taints) > 0 {
		sentences = append(sentences, fmt.Sprintf("The next apply will replace %s.", audit.Count(len(taints), "tainted object")))
		finding.Fix += " To keep a tainted object that is sound:" + audit.Code(state.Command("untaint", taints[0]))
	}
	if len(deposed) > 0 {
		sentences = append(sentences, fmt.Sprintf("A replacement that did not finish left %s, which the next apply will destroy.", audit.Count(len(deposed), "deposed object")))
	}
	finding.Message = strings.Join(sentences, " ")
	finding.Evidence = audit.Evidence{}.WithList("tainted", listed(taints)).WithList("deposed", listed(deposed))
	return finding
}

var checkFailed = &audit.Rule{
	ID:       "state-check-failed",
	Severity: audit.Low,
	Summary:  "A check or condition failed in the last apply",
	Needs:    audit.NeedResources, // a message may repeat a secret of any instance
	Check: func(p *audit.Pass) {
		for _, state := range p.States {
			if state.Backup() {
				continue
			}
			for _, check := range state.FailedChecks {
				finding := state.Finding(check.Address)
				finding.Message = "The last apply recorded a failed check or condition on " + check.Address + "."
				finding.Fix = "Cure what it asserts, or correct the assertion, and apply again."
				finding.Evidence = audit.Evidence{}.With("error_message", p.Mask.Text(strings.Join(check.Messages, " ")))
				p.Report(finding)
			}
		}
	},
}

// byBlock groups items by the block that made them. A group of one is named by its instance.
func byBlock[T any](items []T, address func(T) tfstate.Address) iter.Seq2[string, []T] {
	var blocks []string
	groups := map[string][]T{}
	for _, item := range items {
		block := address(item).Config()
		if groups[block] == nil {
			blocks = append(blocks, block)
		}
		groups[block] = append(groups[block], item)
	}
	return func(yield func(string, []T) bool) {
		for _, subject := range blocks {
			group := groups[subject]
			if len(group) == 1 {
				subject = address(group[0]).String()
			}
			if !yield(subject, group) {
				return
			}
		}
	}
}

func listed(all []string) []string {
	n := min(len(all), maxListed)
	return andMore(all[:n:n], len(all))
}
