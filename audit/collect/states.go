package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// The needs that download states, and those that decode every instance in them.
const (
	readsStates    = audit.NeedStates | audit.NeedOutputs | readsResources
	readsResources = audit.NeedResources | audit.NeedSecrets | audit.NeedHistory | audit.NeedCloud
)

// Memory is bounded by the bytes being read at once. The least that an object
// counts for bounds the requests.
const (
	maxBytesInFlight = 64 << 20
	minObjectWeight  = maxBytesInFlight / maxParallel
)

// readStates reports whether any of the objects is a state.
func (c *collector) readStates(ctx context.Context, src *source, objects []backends.Object) (found bool) {
	c.Progress.Queued.Add(int64(len(objects)))
	var reading sync.WaitGroup
	for _, object := range objects {
		weight := min(max(src.weight(object), minObjectWeight), maxBytesInFlight)
		if c.inFlight.Acquire(ctx, weight) != nil {
			break
		}
		reading.Go(func() {
			defer c.inFlight.Release(weight)
			defer c.Progress.Read.Add(1)
			if state := c.readState(ctx, src, object); state != nil {
				c.record(func(f *audit.Facts) { f.States, found = append(f.States, state), true })
			}
		})
	}
	reading.Wait()
	return found
}

// weight is what reading a state counts for. Versions that are compared are held
// whole, where one alone is reduced as it streams by, unless it is encrypted.
func (src *source) weight(object backends.Object) int64 {
	versions := src.versionsOf(object.Key)
	if len(versions) < 2 {
		return object.Size / 4
	}
	return slices.MaxFunc(versions, func(a, b backends.Object) int { return cmp.Compare(a.Size, b.Size) }).Size
}

// readState gives nil for an object that is no state.
func (c *collector) readState(ctx context.Context, src *source, object backends.Object) *audit.State {
	state := &audit.State{Place: c.facts.PlaceOf(src.At(object.Key)), Object: object}
	versions := src.versionsOf(object.Key)
	named := namedAsState(src, state.Place)
	if !named && (object.Deleted || object.Size == 0) { // only what it once held can tell
		if named = wasState(ctx, src.store, versions); !named {
			return nil
		}
	}
	if object.Deleted {
		state.Status = audit.StatusDeleted
		c.readHistory(ctx, src, state, &tfstate.State{})
		return state
	}
	how := Reading{Options: c.stateOptions(), Sniff: !named, Sum: c.needs.Any(audit.NeedDigests) && src.Kind == backends.S3}
	if len(versions) < 2 { // history compares whole versions; without it, reduce as we read
		how.Reduce = c.reducer(state)
	}
	read, err := Download(ctx, src.store, object, how)
	if !c.settle(state, read, err, named) {
		return nil
	}
	content, reduce := cmp.Or(read.State, &tfstate.State{}), c.reducer(state)
	for i := range content.Resources {
		reduce(&state.Kept, &content.Resources[i])
	}
	state.Resources.Trim()
	if c.needs.Any(audit.NeedHistory) {
		c.readHistory(ctx, src, state, content)
	}
	return state
}

// stateOptions decodes no more of a state than the rules need, and keeps all of that.
func (c *collector) stateOptions() tfstate.Options {
	options := tfstate.Options{Keys: c.Keys}
	if c.needs.Any(readsResources | audit.NeedOutputs) {
		options.Mask = c.facts.Mask
	}
	if !c.needs.Any(readsResources) {
		options.Wants = func(a tfstate.Address) bool { return a.Data }
	}
	return options
}

// reducer packs what the rules and the clouds need of each instance of a state.
func (c *collector) reducer(state *audit.State) func(*audit.Kept, *tfstate.Resource) {
	return func(kept *audit.Kept, whole *tfstate.Resource) {
		if c.needs.Any(audit.NeedBuckets) {
			state.Homes.Note(whole)
		}
		if c.needs.Any(audit.NeedCloud) {
			c.Clouds.hold(kept, whole)
		}
		r, names := *whole, c.selected(state, whole)
		switch {
		case len(names) == 0 && !c.needs.Any(audit.NeedResources|audit.NeedCloud):
			return
		case len(names) == 0:
			r.Attributes, r.Types = value.Value{}, value.Value{}
		default:
			r.Attributes = only(r.Attributes, names)
		}
		kept.Resources.Add(new(r))
	}
}

// selected names the attributes of an instance that the rules read.
func (c *collector) selected(state *audit.State, r *tfstate.Resource) (names []string) {
	for _, selector := range c.selectors {
		names = append(names, selector(state, r)...)
	}
	return names
}

func only(attributes value.Value, selected []string) value.Value {
	if slices.Contains(selected, audit.AllAttributes) {
		return attributes
	}
	return attributes.Only(func(name string) bool { return slices.Contains(selected, name) })
}

// settle gives a state its content and status, or reports false if the object proved to be none.
func (c *collector) settle(state *audit.State, read Downloaded, err error, named bool) bool {
	if read.State != nil {
		state.Summary, state.Kept, state.Object, state.MD5 = read.State.Summary, read.Kept, read.Object, read.MD5
	}
	switch {
	case err == nil && state.Empty(), errors.Is(err, tfstate.ErrBlank) && state.Object.Size == 0 && state.Location.Kind != backends.GCS:
		state.Status = audit.StatusEmpty // only the gcs backend refuses an object of no bytes
	case err == nil:
		state.Status = audit.StatusOK
	case errors.Is(err, tfstate.ErrEncrypted):
		state.Status = audit.StatusEncrypted
		c.gap(state.URI, encryptedGap(state, err))
	case !named && (errors.Is(err, tfstate.ErrNotState) || errors.Is(err, backends.ErrNotFound)):
		return false
	case errors.Is(err, tfstate.ErrLookAlike), !named && foreignExtension(state.URI) != "":
		c.skip(state.URI, err)
		return false
	default:
		state.Status = audit.StatusUnreadable
		c.gap(state.URI, err)
	}
	return true
}

func encryptedGap(state *audit.State, err error) error {
	gap := audit.GapOf(state.URI, err)
	return &backends.Problem{Reason: fmt.Sprintf("%s (serial %d, lineage %s)", gap.Reason, state.Serial, state.Lineage), Fix: gap.Fix}
}

// namedAsState reports whether the object's name, the user or the code says that it is a state.
func namedAsState(src *source, place audit.Place) bool {
	return strings.HasSuffix(strings.ToLower(strings.TrimSuffix(place.Location.Key, ".backup")), ".tfstate") ||
		place.Location == src.Location ||
		slices.ContainsFunc(place.Claims, func(claim tfcode.Claim) bool { return !claim.Guessed })
}
