package ignore

import (
	"fmt"
	"slices"
	"time"

	"stateaudit/audit"
	"stateaudit/audit/compare"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// survey is one walk over every instance that an ignore_changes covers, or may cover.
type survey struct {
	uses     []*use
	byBlock  map[blockKey]*use
	findings []audit.Finding

	companions         compare.Companions
	strays             map[instance]map[string][]value.Value
	checked, unchecked int            // ignored attributes
	hidden             map[string]int // instances in modules that are not at hand, by the place of the call
	unwritten          int            // states with resources and no known root
	skipped            []audit.Skipped
}

type instance struct {
	state string
	tfstate.Address
}

type blockKey struct {
	tfcode.Pos
	kind, name string
}

func keyOf(block *tfcode.Resource) blockKey { return blockKey{block.Pos, block.Type, block.Name} }

var surveys = &audit.Analysis[*survey]{Run: func(p *audit.Pass) *survey {
	s := &survey{byBlock: map[blockKey]*use{}, hidden: map[string]int{}}
	if p.Code == nil {
		return s
	}
	s.listUses(p)
	s.companions, s.strays = compare.CompanionsIn(p.States), straysIn(&p.Cloud)
	for _, state := range p.States {
		if state.Backup() || state.Managed == 0 {
			continue
		}
		if len(p.Writers(state)) == 0 {
			s.unwritten++
			continue
		}
		departed := departedTypes(state)
		for r := range state.Resources.All() {
			if !r.Data {
				s.visit(p, state, r, departed)
			}
		}
	}
	return s
}}

func (s *survey) listUses(p *audit.Pass) {
	for _, block := range p.Code.Ignores() {
		u := newUse(&block)
		s.uses, s.byBlock[keyOf(&block)] = append(s.uses, u), u
	}
	read := map[*tfcode.Root]bool{}
	for _, state := range p.States {
		for _, claim := range p.Writers(state) {
			read[claim.Root] = read[claim.Root] || !state.Unread()
		}
	}
	for _, root := range p.Code.Roots {
		for _, block := range root.Resources() {
			if u := s.byBlock[keyOf(&block)]; u != nil {
				u.calls, u.statesRead = append(u.calls, call{root, block.Address}), u.statesRead || read[root]
			}
		}
	}
	for _, u := range s.uses {
		u.owner = ownerOf(p, u.block, u.calls)
	}
}

// straysIn files each unmanaged child, such as a firewall rule, under the attribute that would list it.
// Where that is ignored, the drift rules leave the child to this one.
func straysIn(clouds *audit.Cloud) map[instance]map[string][]value.Value {
	all := map[instance]map[string][]value.Value{}
	for _, match := range clouds.Matches {
		for _, stray := range match.Unclaimed(nil) {
			for _, list := range match.ListedBy(stray.Object) {
				parent := instance{list.By.State, list.By.Address}
				if all[parent] == nil {
					all[parent] = map[string][]value.Value{}
				}
				all[parent][list.Attribute] = append(all[parent][list.Attribute], stray.Element)
			}
		}
	}
	return all
}

// departedTypes gives the time when a resource of each type last left a state.
func departedTypes(state *audit.State) map[string]time.Time {
	times := map[string]time.Time{}
	for version, departure := range state.History.Departures() {
		if version.Modified.After(times[departure.Type]) {
			times[departure.Type] = version.Modified
		}
	}
	return times
}

func (s *survey) visit(p *audit.Pass, state *audit.State, r *tfstate.Resource, departed map[string]time.Time) {
	code := p.Declaration(state, r)
	if code.Block == nil {
		if module := audit.MissingModule(p.Writers(state)[0].Root, r.Config()); module != nil {
			s.hidden[module.Pos.String()]++
		}
		return
	}
	u := s.byBlock[keyOf(code.Block)]
	if u == nil || r.Deposed != "" {
		return
	}
	u.cover(state, r, code)
	if r.Tainted { // half made, and about to be replaced from the code
		return
	}
	records := &Records{Resource: r, Code: code, Edits: state.History.Edits[r.Address], Companions: s.companions}
	records.Strays = s.strays[instance{state.URI, r.Address}]
	records.Comparable = func(_ string, v value.Value) value.Value { return v }
	if match, managed := p.Cloud.Find(state.URI, r.Address); managed != nil {
		records.Comparable = func(attribute string, v value.Value) value.Value { return match.Comparable(managed, attribute, v) }
		if !p.Cloud.Moving[state.URI] {
			records.Live, _ = match.Live(managed)
		}
	}
	before := len(s.findings)
	for _, trace := range records.Traces(p) {
		s.judge(p, state, trace, departed)
		if trace.checked(state.History) {
			s.checked++
		} else if !code.Block.IgnoreAll && !trace.Doubtful() {
			s.unchecked++
		}
	}
	u.note(s.findings[before:])
}

func (s *survey) judge(p *audit.Pass, state *audit.State, t *Trace, departed map[string]time.Time) {
	skip := func(reason, fix string) {
		subject := fmt.Sprintf("%s of %s in %s", p.Mask.Text(t.Path.String()), t.records.Config(), state.URI)
		s.skipped = append(s.skipped, audit.Skipped{Subject: subject, Reason: reason, Fix: fix})
	}
	switch left := t.companionLeft(departed); {
	case t.Doubtful():
		skip("it differs from the code only if the pipeline passes no other variables",
			"Give the root's var_files or vars under roots in the settings file.")
	case !t.Differs():
	case !left.IsZero() && (t.restored() || !slices.ContainsFunc(slices.Concat(t.now, t.pending), func(d compare.Difference) bool { return !d.Now.Empty() })):
		// What has gone, went with the resource that set it.
	case t.live.Kind == value.Unknown && state.Object.Modified.Sub(left) < longestApply:
		skip("it differs, but may only be a stale copy of a resource that the last apply removed",
			"Compare with the cloud, or run again after the next apply.")
	default:
		s.findings = append(s.findings, t.Finding(p, state))
	}
}

// longestApply is how far apart two versions can be and still come from one apply.
const longestApply = time.Hour

// companionLeft is when a resource that can set the attribute last left the state; zero if none did.
func (t *Trace) companionLeft(departed map[string]time.Time) (latest time.Time) {
	for kind, at := range departed {
		if compare.Sets(kind, t.records.Type, t.Path[0].Name) && at.After(latest) {
			latest = at
		}
	}
	return latest
}
