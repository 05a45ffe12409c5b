package reports

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stateaudit/audit"
	"stateaudit/internal/seeded"
)

func graphOf(pairs [][2]int) *audit.Report {
	r := cleanCase()
	for _, pair := range pairs {
		r.Graph.Edges = append(r.Graph.Edges, audit.Edge{Producer: fmt.Sprint("s", pair[0]), Consumer: fmt.Sprint("s", pair[1])})
	}
	return r
}

func TestNothingInTheDrawingOverlaps(t *testing.T) {
	pair := rapid.Custom(func(t *rapid.T) [2]int {
		return [2]int{rapid.IntRange(0, 9).Draw(t, "from"), rapid.IntRange(0, 9).Draw(t, "to")}
	})
	seeded.Check(t, func(t *rapid.T) {
		pairs := rapid.SliceOfN(pair, 1, 20).Draw(t, "edges")
		d := drawStages(graphOf(pairs))
		if len(d.Arrows) != len(pairs) {
			t.Fatalf("%d arrows", len(d.Arrows))
		}
		others := d.Boxes
		for _, a := range d.Arrows {
			others = append(others, a.lanes...)
		}
		for _, b := range d.Boxes {
			if b.X+boxWidth > d.Width || b.Y+boxHeight > d.Height {
				t.Fatalf("%s is outside", b.Name)
			}
			for _, other := range others {
				if other != b && other.X == b.X && other.Y < b.Y+boxHeight && b.Y < other.Y+other.height() {
					t.Fatalf("%s and %q overlap", b.Name, other.Name)
				}
			}
		}
	})
}

func TestABrokenLinkIsDrawnHoweverLargeTheGraph(t *testing.T) {
	var pairs [][2]int
	for i := range 1000 {
		pairs = append(pairs, [2]int{0, i + 1})
	}
	r := graphOf(pairs)
	r.Graph.Edges[999].Broken = []string{"contract-forbidden"}
	page := render(t, "html", r, Options{})
	if broken, boxes := strings.Count(page, `class="arrow high"><title>s1000 `), strings.Count(page, `class="box"`); broken != 1 || boxes != maxDrawn {
		t.Errorf("%d broken arrows, %d boxes", broken, boxes)
	}
}
