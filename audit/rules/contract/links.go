package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

// link is a block of one stage, with the stages that it may read.
type link struct {
	*tfcode.Link
	consumer  *stage
	producers []*stage
	copy      *tfstate.Resource // the block in the consumer's state

	// at is the one state that it certainly names; its Kind is empty if there is none.
	at backends.Location
	// intended is the producer's workspace that matches the consumer's, where the link reads default instead.
	intended *audit.State
}

type linkKey struct {
	consumer *stage
	link     *tfcode.Link
}

func (e *estate) addLinks() {
	consumers := slices.DeleteFunc(slices.Clone(e.stages), e.idle)
	var claims []tfcode.Claim
	for _, s := range consumers {
		if s.Root != nil {
			claims = append(claims, s.Claim)
		}
	}
	tfcode.Wire(claims)
	for _, s := range consumers {
		for _, l := range e.linksOf(s) {
			if e.resolve(l); !l.Direct || l.readsAState() {
				e.links, e.byLink[linkKey{s, l.Link}] = append(e.links, l), l
			}
		}
	}
}

// linksOf pairs the links in a stage's code with their copies in its state. Where
// the code is not at hand, the copies alone are links, of which any output may be read.
func (e *estate) linksOf(s *stage) (links []*link) {
	var copies []*tfstate.Resource
	if s.state != nil && s.state.Data > 0 {
		for r := range s.state.Resources.All() {
			if Attributes(nil, r) != nil {
				copies = append(copies, r)
			}
		}
	}
	if s.Root != nil {
		byBlock := map[string][]*tfstate.Resource{}
		for _, r := range copies {
			byBlock[r.String()] = []*tfstate.Resource{r}
		}
		for _, group := range groupBy(copies, func(r *tfstate.Resource) string { return r.Config() }) {
			byBlock[group[0].Config()+"[*]"] = group
		}
		inCode, problems := s.Links()
		for _, p := range problems {
			e.Views.Gaps = append(e.Views.Gaps, audit.Gap{Source: p.String(), Reason: p.Reason, Fix: p.Fix})
		}
		for _, l := range inCode {
			links = append(links, paired(s, l, byBlock))
		}
	}
	for _, r := range copies {
		if s.Root == nil || s.Root.Partial && !slices.ContainsFunc(links, func(l *link) bool { return l.copy == r }) || inMissingModule(s.Root, r) {
			stored := &tfcode.Link{Address: r.String(), ReadsAll: true, Direct: r.Type != mask.RemoteState, Unnamed: storedWorkspace(r) == ""}
			links = append(links, &link{Link: stored, consumer: s, copy: r})
		}
	}
	return links
}

var instanceKeys = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*"|[^\]]*)\]`)

// blockOf is an address without its instance keys.
func blockOf(address string) string { return instanceKeys.ReplaceAllString(address, "") }

func paired(s *stage, l *tfcode.Link, copies map[string][]*tfstate.Resource) *link {
	key := l.Address
	if strings.Contains(key, "[*]") {
		key = blockOf(key) + "[*]"
	}
	result := &link{Link: l, consumer: s}
	if found := copies[key]; len(found) == 1 {
		result.copy = found[0]
	}
	return result
}

func inMissingModule(root *tfcode.Root, r *tfstate.Resource) bool {
	return slices.ContainsFunc(root.Missing, func(m tfcode.MissingModule) bool { return strings.HasPrefix(r.Config(), m.Address+".") })
}

func storedWorkspace(r *tfstate.Resource) string {
	workspace := cmp.Or(r.Attributes.Get("workspace").Str(), r.Attributes.Get("environment").Str())
	if r.Attributes.Get("workspace").Kind == value.Null && workspace == backends.DefaultWorkspace {
		return ""
	}
	return workspace
}

// storedTarget is the state that the link read at the consumer's last apply.
func (l *link) storedTarget() (tfcode.Target, bool) {
	if l.copy == nil {
		return tfcode.Target{}, false
	}
	attributes := l.copy.Attributes
	if reader, ok := tfcode.ObjectReaders[l.copy.Type]; ok {
		at := backends.Location{Kind: reader.Kind, Bucket: attributes.Get("bucket").Str(), Key: attributes.Get(reader.KeyArgument).Str()}
		return tfcode.TargetOf(at), true
	}
	config := attributes.Get("config")
	if config.Kind == value.List { // Terraform 0.11.14
		config = config.Index(0)
	}
	arguments := map[string]tfcode.Pattern{}
	for _, member := range config.Items {
		if member.Scalar() {
			arguments[member.Name] = tfcode.Pattern(member.Str())
		} else if member.Kind != value.Null {
			arguments[member.Name] = tfcode.AnyText
		}
	}
	dir := string(tfcode.AnyText)
	if l.consumer.Root != nil {
		dir = l.consumer.Root.Dir
	} else if at := l.consumer.state.Location; at.Kind == backends.Local {
		_, dir = at.Workspace()
	}
	target := tfcode.StoredTarget(attributes.Get("backend").Str(), arguments, storedWorkspace(l.copy), dir)
	return target, config.Kind != value.Masked && attributes.Get("workspace").Kind != value.Masked
}

// targets gives the states that the link may name. What the consumer's state recorded
// settles what the code leaves open, but not what the code has since changed.
func (l *link) targets() (targets []tfcode.Target, assumed bool) {
	stored, ok := l.storedTarget()
	if !ok {
		return l.Targets, l.Assumed
	}
	candidates := l.Targets
	if l.Assumed {
		candidates = l.looseTargets()
	}
	fits := func(t tfcode.Target) bool { return t.Kind == "" || t.Overlaps(stored) }
	if l.File == "" || stored.Key.Known() && slices.ContainsFunc(candidates, fits) {
		return []tfcode.Target{stored}, false
	}
	return l.Targets, l.Assumed
}

// looseTargets is what the link may name if the variables' defaults are overridden.
func (l *link) looseTargets() (targets []tfcode.Target) {
	loose := l.consumer.LooseLinks()
	i, _ := slices.BinarySearchFunc(loose, l.Address, func(other *tfcode.Link, address string) int { return strings.Compare(other.Address, address) })
	if i < len(loose) && loose[i].Address == l.Address {
		return loose[i].Targets
	}
	for _, other := range loose {
		if other.Pos == l.Pos {
			targets = append(targets, other.Targets...)
		}
	}
	return targets
}

// readsAState reports whether the object that a direct link reads is a state, and another stage's.
func (l *link) readsAState() bool {
	targets, _ := l.targets()
	named := slices.ContainsFunc(targets, func(t tfcode.Target) bool { return strings.HasSuffix(string(t.Key), ".tfstate") })
	return (named || l.at.Kind != "" && l.known()) && !slices.Contains(l.producers, l.consumer)
}

// known reports whether the code or the state of a producer was found.
func (l *link) known() bool {
	return slices.ContainsFunc(l.producers, func(s *stage) bool { return !s.external() })
}

// finding starts a finding about the link.
func (l *link) finding(subject string) audit.Finding {
	return audit.Finding{State: l.consumer.uri, Subject: subject, File: l.File, Line: l.Line}
}
