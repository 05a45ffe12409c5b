package collect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"strings"
	"sync"

	"stateaudit/audit"
	"stateaudit/backends"
)

// survey lists a source and reads its locks. States are read in the
// background, counted by reading, as soon as the listing shows them.
func (c *collector) survey(ctx context.Context, src *source, reading *sync.WaitGroup) {
	err := c.connect(ctx, src)
	if src.fromCode != nil {
		err = cmp.Or(src.fromCode.foreignEndpoint(src), err)
	}
	if err != nil {
		src.store = nil
		c.sourceGap(src, err)
		return
	}
	var rowsErr error
	together(
		func() { err = c.list(ctx, src, reading) },
		func() { rowsErr = c.readRows(ctx, src) },
	)
	src.Listed = err == nil
	if err != nil {
		c.sourceGap(src, err)
	} else if rowsErr != nil { // after a failed listing it would only repeat the cause
		c.tableFailure(src, rowsErr)
	}
	if c.needs.Any(audit.NeedLocks) {
		c.readLocks(ctx, src)
	}
}

func (c *collector) sourceGap(src *source, err error) {
	if src.fromCode != nil {
		err = src.fromCode.explain(src, err)
	}
	c.gap(src.String(), err)
}

func (c *collector) list(ctx context.Context, src *source, reading *sync.WaitGroup) error {
	src.objects, src.versions = map[string]backends.Object{}, map[string][]backends.Object{}
	src.locked = map[backends.Location]func() sighting{}
	later := unlikely{}
	visit := func(objects []backends.Object) {
		c.Progress.Listed.Add(int64(len(objects)))
		candidates, locked := src.sort(objects)
		for _, state := range locked {
			src.locked[state] = c.sight(ctx, src, state, true)
		}
		if c.needs.Any(readsStates) {
			likely := later.sift(c, src, candidates)
			reading.Go(func() { c.readStates(ctx, src, likely) })
		}
	}
	defer func() {
		for extension, objects := range later {
			reading.Go(func() { c.readUnlikely(ctx, src, extension, objects) })
		}
	}()
	err := c.listPrefix(ctx, src, src.Location, visit)
	if src.fromCode == nil || src.Kind == backends.Local || !errors.Is(err, backends.ErrDenied) {
		return err
	}
	return c.listOwnPrefixes(ctx, src, visit, err)
}

// listOwnPrefixes serves an identity that may list only its own part of a shared bucket.
func (c *collector) listOwnPrefixes(ctx context.Context, src *source, visit func([]backends.Object), denied error) error {
	var listed []backends.Location
	failed := map[backends.Location]error{}
	for _, prefix := range src.fromCode.prefixes() {
		if err := c.listPrefix(ctx, src, prefix, visit); err != nil {
			failed[prefix] = err
		} else {
			listed = append(listed, prefix)
		}
	}
	if len(listed) == 0 {
		return denied
	}
	for prefix, err := range failed {
		onlyWorkspaces := prefix.Kind == backends.S3 && strings.HasSuffix(prefix.Key, "/")
		c.note(!onlyWorkspaces, prefix.String(), src.fromCode.explain(src, err))
	}
	src.Within = listed
	return nil
}

// listPrefix lists versions when history is needed, and current objects otherwise or if that fails.
func (c *collector) listPrefix(ctx context.Context, src *source, at backends.Location, visit func([]backends.Object)) error {
	if at.Kind == backends.Local {
		return listLocal(ctx, src, visit)
	}
	prefix := at.Key
	if at.Kind == backends.GCS {
		prefix = strings.TrimSuffix(prefix, ".tfstate") // its lock has another suffix
	}
	if !c.needs.Any(audit.NeedHistory) {
		return src.store.List(ctx, prefix, visit)
	}
	versions, historyErr := src.store.Versions(ctx, prefix, c.Settings.Since.Start(c.Now))
	if historyErr != nil {
		err := src.store.List(ctx, prefix, visit)
		if err == nil {
			c.note(!errors.Is(historyErr, backends.ErrUnsupported), "history of "+at.String(), historyErr)
		}
		return err
	}
	newest := make([]backends.Object, 0, len(versions))
	for _, entries := range versions {
		newest = append(newest, entries[0])
	}
	src.addVersions(versions)
	visit(newest)
	return nil
}

// listLocal also looks beside a single file for its lock, which may outlive it.
func listLocal(ctx context.Context, src *source, visit func([]backends.Object)) error {
	err := src.store.List(ctx, src.Key, visit)
	if lock, lockErr := src.store.Stat(ctx, src.Lock().Key); lockErr == nil {
		visit([]backends.Object{lock})
		if errors.Is(err, backends.ErrNotFound) {
			return nil
		}
	}
	return err
}

// sort tells possible states from lock files, and gives the states of the latter.
func (src *source) sort(objects []backends.Object) (candidates []backends.Object, locked []backends.Location) {
	for _, object := range objects {
		at := src.At(object.Key)
		state, isLock := at.Locked()
		_, repeated := src.objects[object.Key]
		switch {
		case isLock:
			if !object.Deleted && (src.Wants(state) || src.Key == at.Key) {
				locked = append(locked, state)
			}
		case repeated || strings.HasSuffix(object.Key, "/"):
		case src.Wants(at):
			src.objects[object.Key] = object
			candidates = append(candidates, object)
		case src.Contains(at) && !object.Deleted && path.Ext(object.Key) == ".tfstate":
			src.LeftOut = append(src.LeftOut, at)
		}
	}
	return candidates, locked
}

func (src *source) addVersions(versions map[string][]backends.Object) {
	src.mu.Lock()
	defer src.mu.Unlock()
	maps.Copy(src.versions, versions)
}

// versionsOf is the history of a key, newest first; nil if none was listed.
func (src *source) versionsOf(key string) []backends.Object {
	src.mu.Lock()
	defer src.mu.Unlock()
	return src.versions[key]
}
