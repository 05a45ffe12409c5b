package backends

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	maxFolders  = 200 // past this, a request for each folder costs more than paging
	maxListings = 64  // requests in flight for one listing
)

// ListAll hands visit every page of a bucket's objects or versions, those of one key in order.
// Pages come one after another, so a listing longer than a page is cut into spans that run side by side.
func ListAll(ctx context.Context, pager Pager, prefix string, visit func([]Object)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l := &listing{pager: pager, visit: visit, slots: make(chan struct{}, maxListings)}
	top := l.foldersOf(ctx, prefix)
	if prefix == "" { // a whole bucket is likely to be long, so ask at once
		go top() //nolint:errcheck // the result is kept for whoever needs it
	}
	return l.list(ctx, span{prefix: prefix}, top)
}

type listing struct {
	pager Pager
	slots chan struct{}
	mu    sync.Mutex
	visit func([]Object)
}

// span is the keys under a prefix that sort after one text and, if it is set, not after another.
type span struct{ prefix, after, until string }

func (s span) holds(key string) bool { return key > s.after && (s.until == "" || key <= s.until) }

func (s span) of(objects []Object) []Object {
	return slices.DeleteFunc(objects, func(o Object) bool { return !s.holds(o.Key) })
}

func (l *listing) list(ctx context.Context, s span, top func() (Page, error)) error {
	maySplit, headway := true, Headway{}
	return Pages(func(token string) (string, error) {
		page, err := l.fetch(ctx, Query{Prefix: s.prefix, After: s.after, Token: token})
		if err == nil && page.Next != "" {
			err = headway.Page(page.first())
		}
		if err != nil {
			return "", err
		}
		if n := len(page.Objects); n > 0 && s.until != "" && page.Objects[n-1].Key > s.until {
			page.Next = ""
		}
		objects := s.of(page.Objects)
		whole := withoutLastKey(objects)
		l.emit(whole)
		// S3's directory buckets list in no order, and so cannot be cut.
		if maySplit && page.Next != "" && len(whole) > 0 && slices.IsSortedFunc(objects, byKey) {
			maySplit = false
			if split, err := l.split(ctx, s, whole, top); split || err != nil {
				return "", err
			}
		}
		l.emit(objects[len(whole):])
		return page.Next, nil
	})
}

// split lists the rest of a span, which follows a page, if it finds a way to cut it.
func (l *listing) split(ctx context.Context, rest span, page []Object, top func() (Page, error)) (bool, error) {
	rest.after = page[len(page)-1].Key
	if rest.until == "" && spansFolders(rest.prefix, page) {
		if top, err := top(); err == nil && top.Next == "" && len(top.Folders) <= maxFolders {
			l.emit(rest.of(top.Objects))
			return true, l.listEach(ctx, rest.byFolder(top.Folders))
		}
	}
	if busy := len(l.slots) >= maxListings/4; busy || rest.until != "" {
		return false, nil
	}
	var spans []span
	for _, key := range l.keysAfter(ctx, rest.prefix, rest.guesses(page[0].Key)) {
		if rest.holds(key) {
			spans, rest.after = append(spans, span{rest.prefix, rest.after, key}), key
		}
	}
	if spans == nil {
		return false, nil
	}
	return true, l.listEach(ctx, append(spans, rest))
}

// keysAfter turns guesses into real keys, since some stores lose an entry after a marker that is none.
func (l *listing) keysAfter(ctx context.Context, prefix string, guesses []string) []string {
	keys := make([]string, len(guesses))
	var asking sync.WaitGroup
	for i, guess := range guesses {
		asking.Go(func() {
			if page, _ := l.fetch(ctx, Query{Prefix: prefix, After: guess, Size: 1}); len(page.Objects) > 0 {
				keys[i] = page.Objects[0].Key
			}
		})
	}
	asking.Wait()
	return keys
}

func (l *listing) listEach(ctx context.Context, spans []span) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range spans {
		group.Go(func() error { return l.list(ctx, s, l.foldersOf(ctx, s.prefix)) })
	}
	return group.Wait()
}

func (s span) byFolder(folders []string) (spans []span) {
	for _, folder := range folders {
		if strings.HasPrefix(s.after, folder) {
			spans = append(spans, span{prefix: folder, after: s.after})
		} else if folder > s.after {
			spans = append(spans, span{prefix: folder})
		}
	}
	return spans
}

// guesses says where more pages like the one from first up to the span may begin. It counts up
// the last letter or digit that its keys shared, or else the first that they did not.
// A bad guess costs a request, and never a key.
func (s span) guesses(first string) (starts []string) {
	at, last := len(s.prefix), s.after
	for at < len(first) && at < len(last) && first[at] == last[at] {
		at++
	}
	if at >= len(first) || at >= len(last) {
		return nil
	}
	step := int(last[at]-first[at]) + 1
	if at > len(s.prefix) && int(last[at])+step > lastOfKind(last[at]) {
		at, step = at-1, 1
	}
	for c := int(last[at]) + step + 1; c <= lastOfKind(last[at]); c += step {
		starts = append(starts, last[:at]+string(rune(c)))
	}
	return starts
}

// lastOfKind is the last digit or letter, for one of those, and otherwise zero.
func lastOfKind(c byte) int {
	for _, kind := range []string{"09", "AZ", "az"} {
		if kind[0] <= c && c <= kind[1] {
			return int(kind[1])
		}
	}
	return 0
}

// spansFolders reports whether a page suggests a few large folders under prefix.
func spansFolders(prefix string, objects []Object) bool {
	folders := map[string]bool{}
	for _, object := range objects {
		if folder, _, nested := strings.Cut(strings.TrimPrefix(object.Key, prefix), "/"); nested {
			folders[folder] = true
		}
	}
	return len(folders) > 0 && len(folders) <= maxFolders/2
}

// withoutLastKey leaves out the key whose versions may go on in the next page.
func withoutLastKey(objects []Object) []Object {
	end := len(objects)
	for end > 0 && objects[end-1].Key == objects[len(objects)-1].Key {
		end--
	}
	return objects[:end]
}

func byKey(a, b Object) int { return strings.Compare(a.Key, b.Key) }

func (l *listing) foldersOf(ctx context.Context, prefix string) func() (Page, error) {
	return sync.OnceValues(func() (Page, error) { return l.fetch(ctx, Query{Prefix: prefix, Delimiter: "/"}) })
}

func (l *listing) fetch(ctx context.Context, q Query) (Page, error) {
	l.slots <- struct{}{}
	defer func() { <-l.slots }()
	return l.pager(ctx, q)
}

func (l *listing) emit(objects []Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.visit(objects)
}
