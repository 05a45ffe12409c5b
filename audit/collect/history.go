package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfstate"
)

// HistoryOptions says what to keep of each state's history.
type HistoryOptions struct {
	// Timeline asks for every writer of a state that is a source by itself.
	Timeline bool
	// Resource, if set, is an address to follow instead, in whichever states hold it.
	Resource string
}

// maxFailures is how many downloads in a row may fail before the rest of a state's are given up.
const maxFailures = 3

// readHistory fills in state.History from src.versionsOf. content is the current version, whole if there are others.
func (c *collector) readHistory(ctx context.Context, src *source, state *audit.State, content *tfstate.State) {
	listed := src.versionsOf(state.Location.Key)
	state.History.Resource = c.History.Resource
	if len(listed) == 0 {
		return
	}
	r := &historyReader{collector: c, src: src, state: state, unread: map[unreadCause][]string{}}
	current, end := r.version(listed[0], state.Status, content), r.reach(listed)
	if end == 1 {
		state.History.Versions = []*audit.Version{current}
	} else {
		r.walk = c.newWalk(state, content)
		r.walk.add(current, content)
	}
	r.read(ctx, listed[1:end])
	if end < len(listed) && mayUndo(state.History.Versions, listed[end]) {
		r.read(ctx, listed[end:end+1])
		end++
	}
	state.History.Cut = slices.ContainsFunc(listed[end:], hasContent)
	state.History.Detailed = c.History.Timeline && src.isOnly(state.Location)
	if c.History.Resource != "" {
		state.History.Detailed = keepFollowed(state, c.History.Resource)
	}
	r.noteUnread()
	c.findWriters(ctx, src, state)
}

// isOnly reports whether the source names this state, or holds nothing else.
func (src *source) isOnly(state backends.Location) bool {
	src.mu.Lock()
	defer src.mu.Unlock()
	_, locked := src.versions[state.Lock().Key]
	return src.Location == state || len(src.versions) == 1 || locked && len(src.versions) == 2
}

type historyReader struct {
	*collector
	src   *source
	state *audit.State
	walk  *walk

	unread   map[unreadCause][]string // version ids
	failures int
	failure  error
}

type unreadCause struct {
	reason, fix string
	isGap       bool
}

func (r *historyReader) early(object backends.Object) bool {
	return object.Modified.Before(r.Settings.Since.Start(r.Now))
}

// reach is how many entries are read: those of the window, and on to the first version before it that has content.
func (r *historyReader) reach(listed []backends.Object) int {
	end := len(listed)
	for end > 0 && r.early(listed[end-1]) {
		end--
	}
	if end == 0 {
		return 1
	}
	return end + 1 + slices.IndexFunc(listed[end:], hasContent)
}

func hasContent(object backends.Object) bool { return object.Size > 0 }

// mayUndo reports whether the window may open with the repair of a fault just
// before it. Only the version before that fault can tell it from a new one.
func mayUndo(read []*audit.Version, next backends.Object) bool {
	if len(read) < 2 {
		return false
	}
	first := read[len(read)-2]
	return first.Previous != nil && first.Size == next.Size && !first.Next()
}

func (r *historyReader) read(ctx context.Context, objects []backends.Object) {
	store := r.newReadAhead(r.src.store, objects)
	defer store.close()
	for _, object := range objects {
		switch {
		case object.Deleted:
			r.walk.add(r.version(object, audit.StatusDeleted, nil), nil)
		case object.Size == 0:
			r.walk.add(r.version(object, audit.StatusEmpty, nil), nil)
		default:
			r.readVersion(ctx, store, object)
		}
	}
}

func (r *historyReader) readVersion(ctx context.Context, store backends.Store, object backends.Object) {
	read, err := r.download(ctx, store, object)
	content, status := read.State, audit.StatusOK
	object.KMSKey = read.Object.KMSKey
	switch {
	case errors.Is(err, tfstate.ErrEncrypted):
		status = audit.StatusEncrypted
	case err != nil:
		status = audit.StatusUnreadable
	case content.Empty():
		status = audit.StatusEmpty
	}
	version := r.version(object, status, content)
	if err != nil {
		gap := audit.GapOf("", err)
		cause := unreadCause{gap.Reason, gap.Fix, curable(err)}
		if errors.Is(err, backends.ErrNotFound) {
			cause = unreadCause{reason: "expired or was removed since it was listed"}
		} else if !cause.isGap && status == audit.StatusUnreadable && !errors.Is(err, backends.ErrArchived) {
			cause.fix = "" // the cure for a corrupt current version is none for an old one
		}
		version.Unread, r.unread[cause] = cause.reason, append(r.unread[cause], object.Version)
	}
	r.walk.add(version, content)
}

func (r *historyReader) download(ctx context.Context, store backends.Store, object backends.Object) (Downloaded, error) {
	if r.failures == maxFailures {
		return Downloaded{}, r.failure
	}
	read, err := Download(ctx, store, object, Reading{Options: r.stateOptions()})
	if r.failures, r.failure = r.failures+1, err; !curable(err) {
		r.failures = 0
	}
	return read, err
}

// curable reports whether a failure lies with this run's access or network, and not with the version.
func curable(err error) bool {
	problem, explained := errors.AsType[*backends.Problem](err)
	if !explained {
		return err != nil
	}
	ofVersion := []error{backends.ErrNotFound, backends.ErrArchived, tfstate.ErrEncrypted, tfstate.ErrCorrupt, tfstate.ErrBlank, tfstate.ErrNotState, tfstate.ErrLookAlike}
	return !slices.Contains(ofVersion, problem.Cause)
}

func (r *historyReader) version(object backends.Object, status audit.Status, content *tfstate.State) *audit.Version {
	version := &audit.Version{Object: object, Status: status, Early: r.early(object), Writer: audit.Writer{Attribution: audit.Untraced}}
	if content != nil {
		version.Header, version.Managed = content.Header, content.Managed
	}
	return version
}

// noteUnread names the versions that were skipped, in one note for each cause.
func (r *historyReader) noteUnread() {
	const named = 5
	for cause, ids := range r.unread {
		which := "version " + ids[0]
		if len(ids) > named {
			which = fmt.Sprintf("versions %s and %d more", strings.Join(ids[:named], ", "), len(ids)-named)
		} else if len(ids) > 1 {
			which = "versions " + strings.Join(ids, ", ")
		}
		r.note(cause.isGap, "history of "+r.state.URI, &backends.Problem{Reason: which + ": " + cause.reason, Fix: cause.fix})
	}
}
