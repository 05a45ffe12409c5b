package audit

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"stateaudit/backends/tfcode"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// Declaration is what the code says of one instance in a state.
type Declaration struct {
	// Block is nil if the code at hand has none for the instance.
	Block *tfcode.Resource
	// Removed is set if the code is all there and has no such block.
	Removed bool

	resource *tfstate.Resource
	evaluate func(attribute string) cty.Value
}

// Attribute evaluates one of the block's arguments. It is null if it is not set, and may be unknown.
func (d *Declaration) Attribute(name string) cty.Value { return d.evaluate(name) }

// DeclarationOf is a block by itself, with nothing known of any instance.
func DeclarationOf(block *tfcode.Resource) *Declaration {
	anyInstance := &tfstate.Resource{Address: tfstate.Address{Type: block.Type}, Attributes: value.Value{Kind: value.Unknown}}
	return &Declaration{Block: block, resource: anyInstance, evaluate: unevaluated}
}

func unevaluated(string) cty.Value { return cty.DynamicVal }

// Declaration looks an instance up in the code that writes its state.
func (p *Pass) Declaration(state *State, r *tfstate.Resource) *Declaration {
	d := &Declaration{resource: r}
	all := declarations.Of(p)
	claims := p.Writers(state)
	d.Removed = len(claims) > 0
	for _, claim := range claims {
		block, address := p.Blocks.Find(claim.Root, r.Address)
		switch {
		case block == nil:
			d.Removed = d.Removed && !claim.Guessed && !claim.Root.Partial && MissingModule(claim.Root, keyless(address)) == nil
		case d.Block == nil:
			d.Block, d.Removed = block, false
			d.evaluate = func(name string) cty.Value { return all.attribute(p, claim, address, name) }
		case block.Pos == d.Block.Pos: // one module, whose callers may pass it different values
			d.evaluate = unevaluated
		default:
			return &Declaration{resource: r}
		}
	}
	return d
}

// Writers is a state's claims or, if no backend names it, the one root that its addresses point to.
func (p *Pass) Writers(state *State) []tfcode.Claim {
	if len(state.Claims) > 0 || state.Backup() || p.Code == nil {
		return state.Claims
	}
	all := declarations.Of(p)
	claims, done := all.matched[state]
	if !done {
		roots := p.Blocks.Likeliest(BlocksIn(state.Resources))
		if len(roots) == 1 && !all.claiming[roots[0]] && mayWrite(roots[0], state.Location) {
			claims = []tfcode.Claim{{Root: roots[0], Guessed: true}}
		}
		all.matched[state] = claims
	}
	return claims
}

// BlocksIn is the addresses, without keys, of the managed resources.
func BlocksIn(resources tfstate.Resources) map[string]bool {
	addresses := map[string]bool{}
	for r := range resources.All() {
		if !r.Data {
			addresses[r.Config()] = true
		}
	}
	return addresses
}

type declared struct {
	claiming  map[*tfcode.Root]bool // roots whose own state was found
	matched   map[*State][]tfcode.Claim
	variables map[string]cty.Value // those of a saved plan

	// Rules go state by state, so only the latest evaluation is worth its memory.
	claim      tfcode.Claim
	evaluation *tfcode.Evaluation
}

var declarations = &Analysis[*declared]{Run: func(p *Pass) *declared {
	all := &declared{claiming: map[*tfcode.Root]bool{}, matched: map[*State][]tfcode.Claim{}}
	if p.Plan != nil {
		all.variables = p.Plan.Variables
	}
	for _, state := range slices.DeleteFunc(slices.Clone(p.States), func(s *State) bool { return s.Status == StatusEmpty }) {
		for _, claim := range state.Claims {
			all.claiming[claim.Root] = true
		}
	}
	return all
}}

func (all *declared) attribute(p *Pass, claim tfcode.Claim, address, name string) cty.Value {
	if all.claim != claim {
		all.claim, all.evaluation = claim, claim.Evaluate()
		all.evaluation.SetVariables(all.variables)
	}
	known := len(all.evaluation.Problems())
	v, ok := all.evaluation.Attribute(address, name)
	for _, limit := range all.evaluation.Problems()[known:] {
		if p.Views != nil { // the collector has no report yet
			p.Views.Gaps = append(p.Views.Gaps, Gap{Source: limit.String(), Reason: limit.Reason, Fix: limit.Fix})
		}
	}
	if !ok {
		return cty.DynamicVal
	}
	return v
}
