package reports

import (
	"fmt"
	"io"
	"strings"

	"stateaudit/audit"
)

// GraphFormats writes the graph of stages, by the format's name.
var GraphFormats = map[string]func(io.Writer, audit.Graph, Options) error{
	"text":    graphText,
	"mermaid": graphMermaid,
	"dot":     graphDOT,
	"json":    func(w io.Writer, g audit.Graph, _ Options) error { return JSON(w, g) },
}

// edgeLabel names at most limit of an edge's outputs.
func edgeLabel(e audit.Edge, limit int) string {
	names, more := head(e.Outputs, limit)
	label := strings.Join(names, ", ")
	if more > 0 {
		label += fmt.Sprintf(" and %d more", more)
	}
	if e.AnyOutput {
		label = strings.TrimSpace(label + " (any output)")
	}
	return label
}

// drawnOutputs is how many outputs fit on an arrow.
const drawnOutputs = 4

// arrowLabel also names the rules that a link breaks, so that colour is not the only sign.
func arrowLabel(e audit.Edge) string {
	label := edgeLabel(e, drawnOutputs)
	if len(e.Broken) == 0 {
		return label
	}
	return strings.TrimSpace(label + " (broken: " + strings.Join(e.Broken, ", ") + ")")
}

func graphText(w io.Writer, g audit.Graph, options Options) error {
	p := newPrinter(w, options)
	p.line(0, bold, audit.Count(len(g.Stages), "stage")+", "+audit.Count(len(g.Edges), "link"))
	for _, reads := range grouped(g.Edges, func(e audit.Edge) string { return e.Consumer }) {
		p.raw(0)
		p.line(0, bold, reads[0].Consumer)
		for _, e := range reads {
			verb := "reads"
			if e.Possible {
				verb = "may read"
			}
			p.raw(2, p.paint(faint, verb), p.paint(normal, e.Producer), p.paint(red, strings.Join(e.Broken, ", ")))
			p.prose(4, cyan, edgeLabel(e, len(e.Outputs)))
		}
	}
	p.steps("Apply order; the stages of one step can run side by side", g.ApplyOrder)
	p.steps("Destroy order", g.DestroyOrder)
	if len(g.Cycles) > 0 {
		p.heading("Cycles; no order works for these")
	}
	for _, members := range g.Cycles {
		p.prose(2, red, strings.Join(members, ", "))
	}
	return p.Flush()
}

func (p *printer) steps(title string, steps [][]string) {
	if len(steps) > 0 {
		p.heading(title)
	}
	for i, step := range steps {
		p.field(2, 3, fmt.Sprintf("%d.", i+1), strings.Join(step, ", "))
	}
}

// nodeIDs gives stages names that need no quoting.
func nodeIDs(g audit.Graph) map[string]string {
	ids := map[string]string{}
	for i, stage := range g.Stages {
		ids[stage.Name] = fmt.Sprint("s", i)
	}
	return ids
}

func graphMermaid(w io.Writer, g audit.Graph, _ Options) error {
	p, ids := newPrinter(w, Options{}), nodeIDs(g)
	p.raw(0, "flowchart LR")
	for _, stage := range g.Stages {
		shape := "%s[%s]"
		if stage.External {
			shape = "%s([%s])"
		}
		p.raw(2, fmt.Sprintf(shape, ids[stage.Name], mermaidText(stage.Name)))
	}
	var broken []string
	for i, e := range g.Edges {
		if len(e.Broken) > 0 {
			broken = append(broken, fmt.Sprint(i))
		}
		arrow := "-->"
		if e.Possible {
			arrow = "-.->"
		}
		if label := arrowLabel(e); label != "" {
			arrow += "|" + mermaidText(label) + "|"
		}
		p.raw(2, ids[e.Producer], arrow, ids[e.Consumer])
	}
	if broken != nil {
		p.raw(2, "linkStyle", strings.Join(broken, ","), "stroke:red,stroke-width:2px,color:red")
	}
	return p.Flush()
}

// mermaidText quotes a label, with an entity code for whatever Mermaid or HTML would act on.
func mermaidText(text string) string {
	var quoted strings.Builder
	for _, r := range Plain(text) {
		if strings.ContainsRune("\"#&<>`|%\\$;{}[]*", r) {
			fmt.Fprintf(&quoted, "#%d;", r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

func graphDOT(w io.Writer, g audit.Graph, _ Options) error {
	p, ids := newPrinter(w, Options{}), nodeIDs(g)
	attributes := func(label string, dashed, broken bool) string {
		list := `[label="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(Plain(label)) + `"`
		if dashed {
			list += ", style=dashed"
		}
		if broken {
			list += ", color=red, fontcolor=red, penwidth=2"
		}
		return list + "];"
	}
	p.raw(0, "digraph stages {")
	p.raw(2, "rankdir=LR;")
	p.raw(2, "node [shape=box];")
	for _, stage := range g.Stages {
		p.raw(2, ids[stage.Name], attributes(stage.Name, stage.External, false))
	}
	for _, e := range g.Edges {
		p.raw(2, ids[e.Producer], "->", ids[e.Consumer], attributes(arrowLabel(e), e.Possible, len(e.Broken) > 0))
	}
	p.raw(0, "}")
	return p.Flush()
}
