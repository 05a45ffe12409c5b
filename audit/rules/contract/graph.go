package contract

import (
	"fmt"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfcode"
)

var cycle = linkRule(audit.Rule{
	ID:       "contract-cycle",
	Severity: audit.Medium,
	Summary:  "Stages read each other",
}, func(p *audit.Pass, e *estate) {
	cycleOf := map[string]int{}
	for i, members := range p.Views.Graph.Cycles {
		for _, name := range members {
			cycleOf[name] = i + 1
		}
	}
	within := e.linksWhere(func(l *link) bool {
		return l.certain() && l.producers[0] != l.consumer && cycleOf[l.consumer.name] > 0 && cycleOf[l.consumer.name] == cycleOf[l.producers[0].name]
	})
	byCycle := groupBy(within, func(l *link) int { return cycleOf[l.consumer.name] })
	roots := func(links []*link) string {
		return strings.Join(distinctOf(links, func(l *link) string { return l.consumer.code() }), ", ")
	}
	for _, deployments := range groupBy(byCycle, roots) { // the same roots in several environments are one cause
		links := deployments[0]
		f := links[0].finding(roots(links))
		f.Message = fmt.Sprintf("%s read each other, so they cannot be built from nothing, or destroyed, in any order.", roots(links))
		f.Evidence = audit.Evidence{}.WithList("links", distinctOf(links, func(l *link) string {
			return strings.TrimSuffix(fmt.Sprintf("%s reads %s at %s", l.consumer.name, l.producers[0].name, l.Pos), " at ")
		}))
		f.Fix = "Move what both sides need into a stage of its own, or look it up with a data source of the provider."
		e.blame(f, slices.Concat(deployments...)...)
	}
})

// GraphRules put the graph in a report, mark its broken edges, and say which links it lacks.
var GraphRules = []*audit.Rule{undeclared, unapplied, producerMissing, wrongWorkspace, forbidden, bypass, cycle, unresolved}

// certain reports whether the link is in use and one stage serves it. A stage of unknown
// workspace stands for many, so a link to one of its named workspaces says nothing of the others.
func (l *link) certain() bool {
	if len(l.producers) != 1 || !l.on() {
		return false
	}
	producer := l.producers[0]
	if targets, _ := l.targets(); producer.Root != nil && producer.Workspace == "" && len(targets) == 1 && targets[0].Key.Known() {
		return producer.Backend.Target(backends.DefaultWorkspace).Key.Overlaps(targets[0].Key)
	}
	return true
}

// drawGraph puts the graph in the report.
func (e *estate) drawGraph() {
	var edges []audit.Edge
	at, linked := map[[2]*stage]int{}, map[*stage]bool{}
	for _, l := range e.linksWhere(func(l *link) bool { return l.Need != tfcode.Latent }) {
		for _, producer := range l.producers {
			if producer == l.consumer {
				continue
			}
			pair := [2]*stage{producer, l.consumer}
			if _, seen := at[pair]; !seen {
				at[pair], edges = len(edges), append(edges, audit.Edge{Producer: producer.name, Consumer: l.consumer.name, Possible: true})
			}
			edge := &edges[at[pair]]
			edge.Outputs = slices.Compact(slices.Sorted(slices.Values(append(edge.Outputs, outputsRead(l)...))))
			edge.AnyOutput, edge.Possible = edge.AnyOutput || l.ReadsAll || l.Direct, edge.Possible && !l.certain()
			linked[producer], linked[l.consumer] = true, true
		}
	}
	var stages []audit.Stage
	for _, s := range e.stages {
		// A folder with no backend, state or link is more likely a module that nothing here calls.
		library := s.Root != nil && s.Backend.Implicit && s.state == nil && s.Root.Program() != "terragrunt"
		if linked[s] || !library && !s.external() && !e.idle(s) {
			entry := audit.Stage{Name: s.name, Workspace: s.Workspace, State: s.uri, External: s.external()}
			if s.Root != nil {
				entry.Root = s.Root.Dir
			}
			stages = append(stages, entry)
		}
	}
	e.Views.Graph, e.edges = e.withoutTemplates(audit.NewGraph(stages, edges)), map[[2]string]*audit.Edge{}
	for i, edge := range e.Views.Graph.Edges {
		e.edges[[2]string{edge.Producer, edge.Consumer}] = &e.Views.Graph.Edges[i]
	}
}

// withoutTemplates drops the units that a stack copies, unless they have a state, are in a cycle, or a stage that stays reads them.
func (e *estate) withoutTemplates(g audit.Graph) audit.Graph {
	dropped := map[string]bool{}
	for _, s := range e.stages {
		if s.Root != nil && s.Root.Template && s.state == nil {
			dropped[s.name] = true
		}
	}
	if len(dropped) == 0 {
		return g
	}
	for _, name := range slices.Concat(g.Cycles...) {
		delete(dropped, name)
	}
	for before := 0; before != len(dropped); {
		before = len(dropped)
		for _, edge := range g.Edges {
			if !dropped[edge.Consumer] {
				delete(dropped, edge.Producer)
			}
		}
	}
	return audit.NewGraph(
		slices.DeleteFunc(g.Stages, func(s audit.Stage) bool { return dropped[s.Name] }),
		slices.DeleteFunc(g.Edges, func(edge audit.Edge) bool { return dropped[edge.Consumer] }),
	)
}

// blame reports a finding, and marks the edges of the links that it is about.
func (e *estate) blame(f audit.Finding, links ...*link) {
	e.Report(f)
	rule := e.Views.Findings[len(e.Views.Findings)-1].Rule
	for _, l := range links {
		for _, producer := range l.producers {
			if edge := e.edges[[2]string{producer.name, l.consumer.name}]; edge != nil && !slices.Contains(edge.Broken, rule) {
				edge.Broken = slices.Sorted(slices.Values(append(edge.Broken, rule)))
			}
		}
	}
}
