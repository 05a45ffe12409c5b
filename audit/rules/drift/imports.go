package drift

import (
	"fmt"
	"regexp"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// addresses are those that are in use. Terraform passes over an import to one of them without a word.
type addresses struct {
	held  packed.Set[instance]
	taken packed.Set[string] // in any state, or by an earlier finding
	tries map[string]int     // the last number put after each
}

type instance struct {
	state *audit.State
	tfstate.Address
}

func addressesIn(states []*audit.State) *addresses {
	all := &addresses{tries: map[string]int{}}
	for _, state := range states {
		for r := range state.Resources.All() {
			all.held.Add(instance{state, r.Address})
			all.taken.Add(r.Config())
		}
	}
	return all
}

var (
	arnPrefix = regexp.MustCompile(`arn:([^:]*:){4}`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// fresh makes a new address of an object's name.
func (all *addresses) fresh(typeName, name string) string {
	name = strings.Trim(notInName.ReplaceAllString(arnPrefix.ReplaceAllString(strings.ToLower(name), ""), "_"), "_")
	if name == "" || name[0] <= '9' {
		name = "imported_" + name
	}
	first := typeName + "." + name
	address := first
	for all.taken.Has(address) {
		all.tries[first]++
		address = fmt.Sprintf("%s_%d", first, all.tries[first]+1)
	}
	all.taken.Add(address)
	return address
}

func (s *survey) strayFix(one stray, dropped *drop, inUse *addresses) string {
	const otherwise = "If it is not wanted, delete it from the cloud."
	switch {
	case one.inline:
		return fmt.Sprintf("If it is wanted, add it to %s of %s; the next apply removes it otherwise. %s", one.parent.Attribute, one.parent.By.Address, otherwise)
	case one.ImportID == "" || s.secret(one.ImportID):
		return "If it is wanted, add it to the code. " + otherwise
	}
	var address string
	where, command := "a root whose provider reaches "+one.Place.String(), "terraform plan -generate-config-out=imported.tf"
	vacant := dropped != nil && dropped.Deposed == "" && !inUse.held.Has(instance{dropped.state, dropped.Address}) && !s.secret(dropped.Address.String())
	switch {
	case vacant && s.Declaration(dropped.state, &tfstate.Resource{Address: dropped.Address}).Block != nil:
		address, where, command = dropped.Address.String(), "the root of that state, which still has its block", "terraform plan"
	case vacant && dropped.Module+dropped.Key == "": // Terraform generates code for no other
		address, where = dropped.Address.String(), "the root of that state"
	default:
		address = inUse.fresh(typeOf(one.Object), s.brief(one.match, one.Object))
	}
	id := strings.Trim(tfstate.InstanceKey(value.OfString(one.ImportID)), "[]") // quoted as HCL, with no template left alive
	return fmt.Sprintf("If it is wanted, paste this into %s, then run %s:", where, command) +
		audit.Code(fmt.Sprintf("import {\n  to = %s\n  id = %s\n}", address, id)) + otherwise
}
