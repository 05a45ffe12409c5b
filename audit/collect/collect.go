// Package collect does all fetching and re-reading, driven by what the chosen
// rules need. Whatever it cannot read becomes a gap, and the rest goes on.
package collect

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
)

// Job says what to collect and how to reach it.
type Job struct {
	// Sources are the arguments. Without any they come from the settings, or else from the code.
	Sources  []backends.Location
	Settings *audit.Settings
	Now      time.Time

	Rules []*audit.Rule
	// Needs and Attributes ask for facts beyond those of the rules.
	Needs      audit.Need
	Attributes audit.Selector

	CodeOnly bool
	Suffices Suffices

	// Identities are tried in turn on each source that the settings give none.
	Identities []backends.Access
	Open       backends.Opener
	Keys       *tfstate.Keyring
	Clouds     Clouds
	History    HistoryOptions

	Progress *Progress
	// LocksRead, if set, is shown the locks before any digest is checked.
	LocksRead func(*audit.Facts)
}

// Suffices is the least that a job must find. Less is a gap.
type Suffices int

// What may suffice.
const (
	SufficesState   Suffices = iota // a state or a lock
	SufficesCode                    // that, or a root module
	SufficesNothing                 // the command brings its own input
)

// Progress counts work as it is done, for another goroutine to show.
type Progress struct {
	Listed, Queued, Read, Resources atomic.Int64
}

type collector struct {
	Job
	needs     audit.Need
	selectors []audit.Selector
	inFlight  *semaphore.Weighted
	spare     *semaphore.Weighted // requests beyond one for each state being read
	stores    memo[storeKey, backends.Store]
	rows      memo[tablesKey, []backends.Row]

	mu    sync.Mutex // guards facts while stages run side by side
	facts *audit.Facts
}

// Collect gathers the facts. It fails only on a bad request or a cancelled context.
func Collect(ctx context.Context, job Job) (*audit.Facts, error) {
	c := newCollector(job)
	if err := c.readCode(ctx); err != nil {
		return nil, err
	}
	if job.CodeOnly {
		return c.facts, nil
	}
	sources, err := c.sources()
	if err != nil {
		return nil, err
	}
	var reading sync.WaitGroup
	each(sources, func(src *source) { c.survey(ctx, src, &reading) })
	slices.SortFunc(c.facts.Locks, byState)
	if job.LocksRead != nil && ctx.Err() == nil {
		job.LocksRead(&audit.Facts{Locks: c.facts.Locks, Mask: c.facts.Mask})
	}
	c.readBuckets(ctx, sources)
	reading.Wait()
	slices.SortFunc(c.facts.States, func(a, b *audit.State) int { return strings.Compare(a.URI, b.URI) })
	c.account(sources)
	c.confirmOwners(ctx, sources)
	together(
		func() { each(sources, func(src *source) { c.checkDigests(ctx, src) }) },
		func() { err = c.readCloud(ctx, sources) },
	)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	c.dropPublicSecrets()
	return c.facts, err
}

// dropPublicSecrets comes last, since any state may show that a value is public by design.
func (c *collector) dropPublicSecrets() {
	public := func(secret tfstate.Secret) bool { return c.facts.Mask.Public(secret.Digest) }
	for _, state := range c.facts.States {
		state.Secrets = slices.DeleteFunc(state.Secrets, public)
		state.History.Secrets = slices.DeleteFunc(state.History.Secrets, func(past *audit.PastSecret) bool { return public(past.Secret) })
	}
}

func newCollector(job Job) *collector {
	c := &collector{
		Job: job, needs: job.Needs, facts: &audit.Facts{Mask: mask.New()},
		inFlight: semaphore.NewWeighted(maxBytesInFlight), spare: semaphore.NewWeighted(maxParallel),
	}
	if c.Progress == nil {
		c.Progress = &Progress{}
	}
	if job.Attributes != nil {
		c.selectors = append(c.selectors, job.Attributes)
	}
	for _, rule := range job.Rules {
		c.needs |= rule.Needs
		if rule.Attributes != nil {
			c.selectors = append(c.selectors, rule.Attributes)
		}
	}
	if c.needs.Any(audit.NeedHistory) && !job.CodeOnly {
		c.facts.Scope.Window = job.Settings.Since.Describe(job.Now)
	}
	if job.Settings.Since.CurrentOnly() {
		c.needs &^= audit.NeedHistory
	}
	return c
}

func (c *collector) readCode(ctx context.Context) error {
	dirs := c.Settings.Code
	if len(dirs) == 0 && (c.CodeOnly || len(c.Sources)+len(c.Settings.Sources) == 0) {
		dirs = []string{"."}
	}
	if len(dirs) == 0 {
		return nil
	}
	code, err := tfcode.Load(ctx, dirs, tfcode.Options{Mappings: c.Settings.Roots})
	if err != nil {
		return err
	}
	for _, problem := range code.Problems {
		c.note(problem.Gap, problem.String(), &backends.Problem{Reason: problem.Reason, Fix: problem.Fix})
	}
	if len(code.Roots) == 0 {
		named := len(c.Settings.Code) > 0 || c.CodeOnly && c.Suffices != SufficesNothing
		if named {
			c.gap(strings.Join(dirs, ", "), &backends.Problem{Reason: "no Terraform code was found", Fix: "Point --code at a folder that holds .tf files."})
		}
		return nil
	}
	c.facts.Code, c.facts.Blocks, c.facts.Scope.Code = code, audit.IndexBlocks(code), dirs
	if c.needs.Any(audit.NeedScripts) {
		c.facts.Shortcuts = code.Shortcuts(dirs)
	}
	c.checked(audit.Count(len(code.Roots), "root module"))
	return nil
}

// record changes the facts from any goroutine.
func (c *collector) record(change func(*audit.Facts)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(c.facts)
}

// gap records something named that could not be read.
func (c *collector) gap(subject string, err error) { c.note(true, subject, err) }

// skip records something that was only tried in passing.
func (c *collector) skip(subject string, err error) { c.note(false, subject, err) }

func (c *collector) note(isGap bool, subject string, err error) {
	gap := audit.GapOf(subject, err)
	c.record(func(f *audit.Facts) {
		if isGap {
			f.Gaps = append(f.Gaps, gap)
		} else {
			f.Scope.NotChecked = append(f.Scope.NotChecked, audit.Skipped{Subject: subject, Reason: gap.Reason, Fix: gap.Fix})
		}
	})
}

// checked adds a line to the account of what was done.
func (c *collector) checked(line string) {
	c.record(func(f *audit.Facts) { f.Scope.Checked = append(f.Scope.Checked, line) })
}
