package collect

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"stateaudit/audit"
	"stateaudit/backends"
)

// holdsWindow is how far back a state's earlier locks are looked for.
const holdsWindow = 30 * 24 * time.Hour

// sighting is the first reading of a state's lock file, and that file's history.
type sighting struct {
	file   *audit.Lock
	cycles []backends.Object
}

// sight starts on a state's locks while the listing goes on, and gives a way to wait for the result.
func (c *collector) sight(ctx context.Context, src *source, state backends.Location, hasFile bool) func() sighting {
	var seen sighting
	var reading sync.WaitGroup
	if c.needs.Any(audit.NeedLocks) && c.spare.Acquire(ctx, 1) == nil {
		reading.Go(func() {
			defer c.spare.Release(1)
			if hasFile {
				reading.Go(func() { seen.file = c.readLockFile(ctx, src, state) })
			}
			seen.cycles = c.lockHistory(ctx, src, state)
		})
	}
	return func() sighting {
		reading.Wait()
		return seen
	}
}

func (c *collector) readLocks(ctx context.Context, src *source) {
	sightings, rows := maps.Clone(src.locked), map[backends.Location][]backends.Row{}
	for _, row := range src.lockRows {
		state := src.At(row.Key)
		if rows[state] = append(rows[state], row); sightings[state] == nil {
			sightings[state] = c.sight(ctx, src, state, false)
		}
	}
	each(slices.Collect(maps.Keys(sightings)), func(state backends.Location) {
		locks := c.observe(ctx, src, state, sightings[state](), rows[state])
		c.record(func(f *audit.Facts) {
			f.Locks, src.locks = append(f.Locks, locks...), src.locks+len(locks)
		})
	})
	if src.Listed {
		c.checked("lock files in " + src.String())
		c.noteCopiedLocks(ctx, src)
	}
}

// observe reads a state's locks again: a run may end, and another begin, at any moment.
func (c *collector) observe(ctx context.Context, src *source, state backends.Location, first sighting, firstRows []backends.Row) (locks []audit.Lock) {
	var file *audit.Lock
	var written time.Time
	var writtenErr error
	rows := make([]*audit.Lock, len(firstRows))
	again := []func(){
		func() { file = c.confirmLockFile(ctx, src, first.file) },
		func() { written, writtenErr = lastWrite(ctx, src, state) },
	}
	for i, row := range firstRows {
		again = append(again, func() { rows[i] = c.confirmRow(ctx, src, row) })
	}
	together(again...)

	for _, lock := range merge(file, rows) {
		lock.Region, lock.Earlier = src.region(ctx), holdTimes(first.cycles)
		if writtenErr == nil {
			lock.Written = written
		} else {
			lock.Confirmed = false
			c.gap(lock.URI, writtenErr)
		}
		if lock.File == nil && lock.Readable() {
			lock.Bypasser = bypasser(ctx, src, lock, first.cycles)
		}
		locks = append(locks, lock)
	}
	return locks
}

// readLockFile gives nil if there is none. One that cannot be read still blocks, so it is still a lock.
func (c *collector) readLockFile(ctx context.Context, src *source, state backends.Location) *audit.Lock {
	at := state.Lock()
	info, object, err := readLock(ctx, src.store, backends.Object{Key: at.Key})
	if err != nil && !errors.Is(err, backends.ErrNotFound) {
		c.gap(at.String(), err)
		object, _ = src.store.Stat(ctx, at.Key) // its age, if that much may be seen
	} else if err != nil {
		return nil
	}
	object.Key = at.Key
	return &audit.Lock{Place: c.facts.PlaceOf(state), Route: src.Route, Info: info, File: &object}
}

func (c *collector) confirmLockFile(ctx context.Context, src *source, first *audit.Lock) *audit.Lock {
	if first == nil {
		return nil
	}
	second := c.readLockFile(ctx, src, first.Location)
	if second != nil {
		second.Confirmed = second.Info.ID == first.Info.ID && second.File.Version == first.File.Version
	}
	return second
}

func (c *collector) confirmRow(ctx context.Context, src *source, first backends.Row) *audit.Lock {
	row, err := src.store.(backends.LockTables).Row(ctx, first)
	if errors.Is(err, backends.ErrNotFound) {
		return nil
	} else if err != nil {
		c.gap("lock table "+first.Table, err)
		row = first
	}
	info, _ := backends.ParseLock([]byte(row.Text))
	return &audit.Lock{Place: c.facts.PlaceOf(src.At(row.Key)), Route: src.Route, Info: info, Row: &row, Confirmed: err == nil && row == first}
}

// merge makes one lock of the file and the row that one run holds.
func merge(file *audit.Lock, rows []*audit.Lock) (locks []audit.Lock) {
	for _, row := range rows {
		switch {
		case row == nil:
		case file != nil && file.Row == nil && file.Readable() && file.Info.ID == row.Info.ID:
			file.Row = row.Row
		default:
			locks = append(locks, *row)
		}
	}
	if file != nil {
		locks = append(locks, *file)
	}
	return locks
}

// readLock reads one version of a lock file. The info is zero if the body is no lock's.
func readLock(ctx context.Context, store backends.Store, version backends.Object) (info backends.LockInfo, read backends.Object, err error) {
	read, err = stream(ctx, store, version, 0, func(body io.Reader) error {
		text, err := io.ReadAll(io.LimitReader(body, backends.MaxLockSize))
		info, _ = backends.ParseLock(text)
		return err
	})
	return info, read, err
}

// lastWrite is zero for a state that does not exist.
func lastWrite(ctx context.Context, src *source, state backends.Location) (time.Time, error) {
	object, err := src.store.Stat(ctx, state.Key)
	if errors.Is(err, backends.ErrNotFound) {
		return time.Time{}, nil
	}
	return object.Modified, err
}

// lockHistory is the versions of a state's lock file and their deletions, newest first.
func (c *collector) lockHistory(ctx context.Context, src *source, state backends.Location) []backends.Object {
	key := state.Lock().Key
	if listed := src.versionsOf(key); listed != nil || src.Kind == backends.Local {
		return listed
	}
	versions, err := src.store.Versions(ctx, key, c.Now.Add(-holdsWindow))
	if err != nil {
		c.skip("earlier locks in "+src.String(), err)
	}
	return versions[key]
}

// holdTimes measures each released lock from its version to the deletion that follows it.
func holdTimes(cycles []backends.Object) (holds []time.Duration) {
	for i := 1; i < len(cycles); i++ {
		if taken, released := cycles[i], cycles[i-1]; !taken.Deleted && released.Deleted {
			holds = append(holds, max(0, released.Modified.Sub(taken.Modified)))
		}
	}
	return holds
}

// bypasser finds another run that held the lock file when the state was last written, during this row's hold.
func bypasser(ctx context.Context, src *source, row audit.Lock, cycles []backends.Object) *backends.LockInfo {
	at := slices.IndexFunc(cycles, func(v backends.Object) bool { return !v.Deleted && !v.Modified.After(row.Written) })
	if at < 0 || !row.Written.After(row.Info.Created) || at > 0 && cycles[at-1].Modified.Before(row.Written) {
		return nil
	}
	info, _, err := readLock(ctx, src.store, cycles[at])
	if err != nil || info.ID == "" || info.ID == row.Info.ID || info.Command() == "plan" {
		return nil
	}
	return &info
}

func byState(a, b audit.Lock) int {
	return cmp.Or(strings.Compare(a.URI, b.URI), a.Info.Created.Compare(b.Info.Created), strings.Compare(a.Info.ID, b.Info.ID))
}

// region is that of an S3 bucket, and empty for other stores.
func (src *source) region(ctx context.Context) string {
	if tables, ok := src.store.(backends.LockTables); ok {
		return tables.Region(ctx)
	}
	return ""
}
