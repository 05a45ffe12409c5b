package collect

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
)

// Clouds is the clouds to compare. With none, nothing is asked of any.
type Clouds []Cloud

// Cloud is a provider, and what the user asked of it.
type Cloud struct {
	cloud.Provider
	// Named has it read even if no state holds a resource of it.
	Named  bool
	Scopes []string
}

// hold adds a resource to the holdings of the cloud that manages it, if that is compared.
func (clouds Clouds) hold(kept *audit.Kept, r *tfstate.Resource) {
	for _, provider := range clouds {
		if catalog := provider.Catalog(); catalog.Manages(r) {
			if kept.Holdings == nil {
				kept.Holdings = map[string]*cloud.Holdings{}
			}
			if kept.Holdings[catalog.Name] == nil {
				kept.Holdings[catalog.Name] = catalog.NewHoldings()
			}
			kept.Holdings[catalog.Name].Add(r)
		}
	}
}

// readCloud runs once all states are read. If one changes while the cloud is
// read, both are read once more; what changes again is marked as moving.
func (c *collector) readCloud(ctx context.Context, sources []*source) error {
	if !c.needs.Any(audit.NeedCloud) {
		return nil
	}
	result := audit.Cloud{
		Off: len(c.Clouds) == 0, Named: slices.ContainsFunc(c.Clouds, func(p Cloud) bool { return p.Named }),
		Moving: map[string]bool{},
	}
	states := c.facts.StatesByURI()
	for again := true; ; again = false {
		var err error
		if result.Matches, err = c.compare(ctx, sources, states); err != nil || len(result.Matches) == 0 {
			c.record(func(f *audit.Facts) { f.Cloud = result })
			return err
		}
		changed := c.lookAgain(ctx, sources, states, result.Moving)
		if len(changed) == 0 || !again {
			for _, uri := range changed {
				result.Moving[uri] = true
			}
			break
		}
	}
	c.readDriftignore(&result.Driftignore)
	c.record(func(f *audit.Facts) { f.Cloud = result })
	return nil
}

func (c *collector) compare(ctx context.Context, sources []*source, states map[string]*audit.State) (matches []*cloud.Match, err error) {
	var foreignStores []backends.Kind
	for _, src := range sources {
		if src.Endpoint != "" {
			foreignStores = append(foreignStores, src.Kind)
		}
	}
	for _, provider := range c.Clouds {
		catalog, request := provider.Catalog(), cloud.Request{Named: provider.Named, Scopes: provider.Scopes, ForeignStores: foreignStores}
		for _, uri := range slices.Sorted(maps.Keys(states)) {
			if holdings := states[uri].Holdings[catalog.Name]; holdings != nil && !states[uri].Backup() {
				holdings.Close(uri, states[uri].Object.Modified)
				request.States = append(request.States, holdings)
			}
		}
		if !request.Named && len(request.States) == 0 {
			continue
		}
		inventory, err := provider.Read(ctx, request)
		if err != nil {
			return nil, err
		}
		c.prepare(&inventory, sources)
		matches = append(matches, cloud.Join(catalog, &inventory, request.States, c.facts.Declares()))
	}
	return matches, nil
}

// prepare masks the objects, and sets aside the backend itself, which has to
// exist before any state can and so is often made by hand.
func (c *collector) prepare(inventory *cloud.Inventory, sources []*source) {
	backend := map[[2]string]bool{}
	for _, src := range sources {
		backend[[2]string{bucketTypes[src.Kind], src.Bucket}] = true
		tables, _ := c.tablesInCode(src)
		for _, row := range slices.Concat(src.lockRows, slices.Concat(slices.Collect(maps.Values(src.Digests))...)) {
			tables = append(tables, row.Table)
		}
		for _, table := range slices.Concat(tables, src.lockTables, c.Settings.LockTables) {
			backend[[2]string{"aws_dynamodb_table", path.Base(table)}] = true
		}
	}
	inventory.Objects.Edit(func(o *cloud.Object) {
		c.facts.Mask.Attributes(o.Type, &o.Attributes, nil)
		if backend[[2]string{o.Type, path.Base(o.Name)}] {
			o.Origin, o.Reason = cloud.Controlled, "part of the backend of the audited states"
		}
	})
}

var bucketTypes = map[backends.Kind]string{backends.S3: "aws_s3_bucket", backends.GCS: "google_storage_bucket"}

// lookAgain lists the sources a second time. It marks the states whose lock
// files are new as moving, reads those that were written, and returns their URIs.
func (c *collector) lookAgain(ctx context.Context, sources []*source, states map[string]*audit.State, moving map[string]bool) (changed []string) {
	for _, src := range sources {
		for _, object := range c.objectsNow(ctx, src, states) {
			at := src.At(object.Key)
			if state, isLock := at.Locked(); isLock {
				moving[state.String()] = moving[state.String()] || src.Wants(state) && src.locked[state] == nil
				continue
			}
			known, seen := src.objects[object.Key]
			if state := states[at.String()]; state != nil {
				known = state.Object
			} else if seen || !src.Wants(at) {
				continue
			}
			if known.Size == object.Size && (known.ETag != "" && known.ETag == object.ETag || known.Modified.Equal(object.Modified)) {
				continue
			}
			object.Version = ""
			state := &audit.State{Place: c.facts.PlaceOf(at)}
			switch read, err := Download(ctx, src.store, object, Reading{Options: c.stateOptions(), Sniff: true, Reduce: c.reducer(state)}); {
			case err == nil:
				state.Summary, state.Kept, state.Object = read.State.Summary, read.Kept, object
				states[state.URI], changed = state, append(changed, state.URI)
			case states[state.URI] != nil:
				moving[state.URI] = true
			}
		}
	}
	maps.DeleteFunc(moving, func(_ string, moved bool) bool { return !moved })
	return changed
}

// objectsNow falls back on asking after each state, where the source cannot be listed.
func (c *collector) objectsNow(ctx context.Context, src *source, states map[string]*audit.State) (objects []backends.Object) {
	if src.store == nil {
		return nil
	}
	if src.Listed && src.Within == nil && src.store.List(ctx, src.Key, func(page []backends.Object) { objects = append(objects, page...) }) == nil {
		return objects
	}
	for _, state := range states {
		if src.Wants(state.Location) {
			if object, err := src.store.Stat(ctx, state.Location.Key); err == nil {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// readDriftignore looks in the working folder and at the top of each folder of code.
func (c *collector) readDriftignore(lines *cloud.Driftignore) {
	for _, dir := range append([]string{"."}, c.Settings.Code...) {
		name := filepath.Join(dir, ".driftignore")
		switch text, err := os.ReadFile(name); {
		case err == nil:
			lines.Add(string(text))
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
			c.gap(name, &backends.Problem{Reason: "the file cannot be read", Fix: "Check that it is a file, and its permissions."})
		}
	}
}
