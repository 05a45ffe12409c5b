package audit

import (
	"regexp"
	"strings"

	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
)

// Owner is an instance in its state.
type Owner struct {
	State *State
	*tfstate.Resource
}

// joining matches the types that only link, await or adjust objects. Several may rightly bear one id.
var joining = regexp.MustCompile(`_(attachment|association|accepter|membership|validation|verification|permission|tag|connection_options|iam_member|service_identity)$`)

// Owned names the cloud object that an instance manages; empty if it cannot be told from others.
// It includes the id, since some types' arn is that of an object which they point to.
func Owned(r *tfstate.Resource) string {
	name := cloud.Identity(r)
	if name == "" || r.Deposed != "" {
		return ""
	}
	return name + " " + strings.ToLower(r.ID)
}

// SharedObjects lists the owners of each object that has several, and counts the objects of each state.
func SharedObjects(states []*State) (shared [][]Owner, owned map[*State]int) {
	type position struct{ state, resource int32 }
	var first packed.Index[string, position]
	index, owned := map[string]int{}, map[*State]int{}
	for i, state := range states {
		for j := range state.Resources.Len() {
			this := Owner{state, state.Resources.At(j)}
			key := Owned(this.Resource)
			if key == "" || state.StillOwned != nil && !state.StillOwned[key] {
				continue
			}
			owned[state]++
			earlier, taken := first.First(key)
			switch at, known := index[key]; {
			case !taken:
				first.Add(key, position{int32(i), int32(j)})
			case known:
				shared[at] = append(shared[at], this)
			case !joining.MatchString(this.Type):
				other := states[earlier.state]
				if r := other.Resources.At(int(earlier.resource)); Owned(r) == key { // the index knows only a hash
					index[key], shared = len(shared), append(shared, []Owner{{other, r}, this})
				}
			}
		}
	}
	return shared, owned
}
