package audit

import (
	"fmt"
	"slices"
	"testing"

	"stateaudit/internal/seeded"

	"pgregory.net/rapid"
)

// Every certain edge goes from an earlier step to a later one, or lies within a cycle.
func TestApplyOrderRespectsEdges(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var stages []Stage
		for i := range 6 {
			stages = append(stages, Stage{Name: fmt.Sprint(i)})
		}
		var edges []Edge
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 71), 0, 10).Draw(t, "edges") {
			if n%6 != n/6%6 {
				edges = append(edges, Edge{Producer: fmt.Sprint(n % 6), Consumer: fmt.Sprint(n / 6 % 6), Possible: n >= 36})
			}
		}
		g := NewGraph(stages, edges)
		find := func(groups [][]string, name string) int {
			return slices.IndexFunc(groups, func(group []string) bool { return slices.Contains(group, name) })
		}
		if len(slices.Concat(g.ApplyOrder...)) != len(stages) {
			t.Fatalf("order %v", g.ApplyOrder)
		}
		for _, e := range edges {
			inCycle := find(g.Cycles, e.Producer) >= 0 && find(g.Cycles, e.Producer) == find(g.Cycles, e.Consumer)
			applied := find(g.ApplyOrder, e.Producer) < find(g.ApplyOrder, e.Consumer)
			destroyed := find(g.DestroyOrder, e.Consumer) < find(g.DestroyOrder, e.Producer)
			if !e.Possible && (applied == inCycle || destroyed == inCycle) {
				t.Fatalf("%+v in order %v with cycles %v", e, g.ApplyOrder, g.Cycles)
			}
		}
	})
}
