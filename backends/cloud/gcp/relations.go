package gcp

import (
	"cmp"
	"slices"
	"strings"

	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
)

// relations is what only the whole estate can tell of an item.
type relations struct {
	*estate
	byName     packed.Index[string, int]
	makers     map[string]maker     // by the name of what they made
	audited    map[cloud.Key]bool   // the projects, folders and organizations under audit
	containers map[string]cloud.Key // by account: those that were only found in one
}

type maker struct {
	cloud.Key
	reason string
}

// relations indexes the items that count: the first of each name.
func (e *estate) relations() *relations {
	all := &relations{estate: e, makers: map[string]maker{}, audited: map[cloud.Key]bool{}, containers: map[string]cloud.Key{}}
	var hierarchy []*item
	for i := range e.items.Len() {
		it := e.item(i)
		if all.byName.Has(it.Name) || e.only != nil && !e.only[it.Account] {
			continue
		}
		all.byName.Add(it.Name, i)
		for _, made := range it.made {
			all.makers[e.Unalias(made.name)] = maker{it.Key, made.reason}
		}
		if it.row.host == hierarchyHost {
			hierarchy = append(hierarchy, it)
		}
	}
	inUse := e.inUse()
	for _, it := range hierarchy {
		found := slices.ContainsFunc(it.ancestors, func(ancestor string) bool {
			above := all.find("//" + hierarchyHost + "/" + ancestor)
			return above != nil && above.Key != it.Key
		})
		if it.Origin == cloud.Deliberate && (!found || inUse[it.Account]) {
			all.audited[it.Key] = true
		} else {
			all.containers[it.Account] = it.Key
		}
	}
	return all
}

// find gives the item with a full resource name, or nil.
func (all *relations) find(name string) *item {
	if i, found := all.byName.First(all.Unalias(name)); found {
		return all.item(i)
	}
	return nil
}

// settle gives an item its import id, and puts it under what made it or else what it
// lies in. All that a project or folder holds falls under it, unless that is audited.
func (all *relations) settle(it *item) {
	if it.row.terraform != "" && it.row.importID != noImport {
		template := strings.ReplaceAll(cmp.Or(it.row.importID, it.row.name), "{account}", it.Account)
		it.ImportID = it.row.pattern.expand(template, it.parts)
	}
	parent := all.find(it.Parent.Name)
	if it.Parent = (cloud.Key{}); parent != nil {
		it.Parent = parent.Key
	} else if container := all.containers[it.Account]; container != it.Key {
		it.Parent = container
	}
	for _, name := range append(memberKeys(it), it.Name) {
		if by, made := all.makers[name]; made {
			it.Parent = by.Key
			it.aside(cloud.Implied, by.reason)
		}
	}
	if all.audited[it.Key] {
		it.aside(cloud.Default, "the project, folder or organization under audit")
	}
}
