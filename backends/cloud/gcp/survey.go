package gcp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
	"stateaudit/backends/value"
)

// survey is one listing or export, reduced as it is read.
type survey struct {
	items    packed.List[item, *item]
	policies packed.List[policy, *policy]
	aliases  map[string]string // names by the numbers that stand for them
	skipped  map[string]int
	accounts map[string]bool

	resourceKinds, policyKinds map[string]bool // the asset types seen with each content
}

// policy is the IAM policy of the object with a full resource name.
type policy struct {
	on        string
	bindings  value.Value
	truncated bool
}

func (p *policy) Fields(c *packed.Codec) {
	c.Text(&p.on)
	c.Flag(&p.truncated)
	p.bindings.Fields(c)
}

// item is an object, with what only the whole inventory can settle.
type item struct {
	cloud.Object
	row       *row
	ancestors []string
	truncated bool
	made      []product

	// These are not packed.
	parts []string    // of its relative name
	data  value.Value // only while it is inspected
}

func (it *item) Fields(c *packed.Codec) {
	it.Object.Fields(c)
	var number int
	if it.row != nil {
		number = it.row.number
	}
	packed.Number(c, &number)
	it.row = table().rows[number]
	c.Flag(&it.truncated)
	for i := range packed.Slice(c, &it.ancestors) {
		c.Text(&it.ancestors[i])
	}
	for i := range packed.Slice(c, &it.made) {
		c.Text(&it.made[i].name, &it.made[i].reason)
	}
}

// product is an object that another brings with it.
type product struct {
	name   string // its full resource name; for the VMs of a group, see memberKey
	reason string
}

func newSurvey() *survey {
	return &survey{
		aliases: map[string]string{}, skipped: map[string]int{}, accounts: map[string]bool{},
		resourceKinds: map[string]bool{}, policyKinds: map[string]bool{},
	}
}

func (s *survey) add(a asset) {
	r, parts := rowOf(a)
	if a.data.Kind == value.Object {
		s.resourceKinds[a.kind] = true
		if r == nil {
			s.skipped[a.kind]++
		} else if r.skip == nil || !r.skip(a.data) {
			s.addItem(a, r, parts, a.data)
		}
	}
	if a.policy.Kind == value.Object {
		s.policyKinds[a.kind] = true
		if bindings := get(a.policy, "bindings"); r != nil && len(r.iam) > 0 {
			s.policies.Add(&policy{r.key(parts).Name, bindings, a.truncated})
			s.accounts[a.account(parts)] = true
		} else if !bindings.Empty() {
			s.skipped[a.kind+" (IAM policy)"]++
		}
	}
}

func rowOf(a asset) (*row, []string) {
	segments := split(a.name)
	for _, r := range table().byAsset[a.kind] {
		if parts := r.pattern.match(segments); parts != nil {
			return r, parts
		}
	}
	return nil, nil
}

// account is in the name of all but a bucket.
func (a asset) account(parts []string) string {
	if account := accountOf(strings.Join(parts, "/")); account != "" || len(a.ancestors) == 0 {
		return cmp.Or(account, text(a.data, "projectNumber"))
	}
	return accountOf(a.ancestors[0])
}

func (s *survey) addItem(a asset, r *row, parts []string, data value.Value) {
	it := &item{row: r, parts: parts, ancestors: a.ancestors, truncated: a.truncated, data: data}
	it.Key, it.Parent = r.key(parts), r.parentKey(parts, data)
	it.Account = a.account(parts)
	it.Created, _ = time.Parse(time.RFC3339, at("creationTimestamp", "createTime", "timeCreated", "creationTime", "metadata.creationTimestamp")(data, "").Str())
	if !a.truncated {
		it.Attributes = r.attributes.read(data)
	}
	if r.inline != "" && !a.truncated {
		it.Element = replaced(it.Attributes, r.ownAttribute(), value.OfString(parts[len(parts)-1]))
	}
	it.recognizeMaker()
	if r.inspect != nil {
		r.inspect(it)
	}
	s.items.Add(it)
	s.accounts[it.Account] = true
	s.learnNames(it, data)
	for _, child := range r.children {
		if child.within == "" {
			continue
		}
		for _, element := range get(data, child.within).Items {
			s.addItem(a, child, child.under(parts, cmp.Or(text(element, child.ownAttribute()), "0")), element)
		}
	}
}

// learnNames notes what numbers stand for: the inventory names a project, a
// service account or a DNS zone by its number where Terraform does not.
func (s *survey) learnNames(it *item, data value.Value) {
	learn := func(number, name string) {
		if isNumber(number) && name != "" && !isNumber(name) {
			s.aliases[number] = name
		}
	}
	if len(it.ancestors) > 0 && it.parts[0] == "projects" {
		learn(accountOf(it.ancestors[0]), it.Account)
	}
	switch it.row.asset {
	case projectAsset:
		learn(text(data, "projectNumber"), text(data, "projectId"))
		learn(it.Account, text(data, "projectId"))
	case accountAsset:
		learn(text(data, "uniqueId"), text(data, "email"))
	case zoneAsset, dnsPolicyAsset:
		learn(it.own(), text(data, "name"))
	}
}

// own is the last segment of the object's name.
func (it *item) own() string { return it.parts[len(it.parts)-1] }

func (it *item) text(path string) string { return text(it.data, path) }

// aside says why the object is not unmanaged. What is later added to it still is.
func (it *item) aside(origin cloud.Origin, reason string) { it.Origin, it.Reason = origin, reason }

// makes says that the object brings with it the one that a link or relative name of its own service gives.
func (it *item) makes(link, reason string) { it.makesIn(it.row.host, link, reason) }

func (it *item) makesIn(host, link, reason string) {
	it.made = append(it.made, product{"//" + host + "/" + relative(link), reason})
}

// unhealthyIn reports a status field that has one of the bad values.
func (it *item) unhealthyIn(path string, bad ...string) {
	if status := it.text(path); slices.Contains(bad, status) {
		it.Unhealthy = "has the status " + status
	}
}

// health is the inspection of what has only a status to tell.
func health(path string, bad ...string) func(*item) {
	return func(it *item) { it.unhealthyIn(path, bad...) }
}

// always is the inspection of what is never unmanaged.
func always(origin cloud.Origin, reason string) func(*item) {
	return func(it *item) { it.aside(origin, reason) }
}

// whereText skips an asset by the value of one field.
func whereText(path string, values ...string) func(value.Value) bool {
	return func(data value.Value) bool { return slices.Contains(values, text(data, path)) }
}
