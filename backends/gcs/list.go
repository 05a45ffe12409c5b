package gcs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"cloud.google.com/go/storage"
	"google.golang.org/api/iterator"

	"stateaudit/backends"
	"stateaudit/backends/permit"
)

// List implements backends.Store.
func (s *Store) List(ctx context.Context, prefix string, visit func([]backends.Object)) error {
	return backends.ListAll(ctx, s.pager(false), prefix, visit)
}

// pager follows each generation that has ended with a mark of its end.
func (s *Store) pager(versions bool) backends.Pager {
	return func(ctx context.Context, q backends.Query) (backends.Page, error) {
		entries, next, err := s.fetch(ctx, q, versions)
		page := backends.Page{Next: next}
		for _, attrs := range entries {
			switch {
			case attrs.Prefix != "":
				page.Folders = append(page.Folders, attrs.Prefix)
			case attrs.Deleted.IsZero():
				page.Objects = append(page.Objects, describe(attrs))
			default:
				page.Objects = append(page.Objects, describe(attrs), backends.Object{Key: attrs.Name, Modified: attrs.Deleted, Deleted: true})
			}
		}
		return page, err
	}
}

// fetch takes one page from the iterator, which would follow a repeated token
// for ever. It follows empty pages by itself, so its requests are rationed.
func (s *Store) fetch(ctx context.Context, q backends.Query, versions bool) (entries []*storage.ObjectAttrs, next string, err error) {
	query := storage.Query{Prefix: q.Prefix, StartOffset: q.After, Delimiter: q.Delimiter, Versions: versions}
	if err := query.SetAttrSelection([]string{"Name", "Generation", "Size", "Created", "Deleted", "MD5", "KMSKeyName", "CustomerKeySHA256"}); err != nil {
		return nil, "", err
	}
	objects := s.bucket.Objects(rationed(ctx, 2*backends.MaxAttempts), &query) // more than one page's retries
	info := objects.PageInfo()
	info.Token, info.MaxSize = q.Token, cmp.Or(q.Size, backends.FullPage)
	for first := true; first || info.Remaining() > 0; first = false {
		attrs, err := objects.Next()
		if errors.Is(err, iterator.Done) || errors.Is(err, errRationSpent) {
			break
		} else if err != nil {
			return nil, "", s.explain(err, permit.ObjectsList)
		}
		entries = append(entries, attrs)
	}
	return entries, info.Token, nil
}

// Versions implements backends.Store. GCS cannot list a name's newest
// generations alone, so all are listed.
func (s *Store) Versions(ctx context.Context, prefix string, _ time.Time) (map[string][]backends.Object, error) {
	generations := map[string][]generation{}
	err := backends.ListAll(ctx, s.pager(true), prefix, func(entries []backends.Object) {
		for _, entry := range entries {
			if list := generations[entry.Key]; entry.Deleted {
				list[len(list)-1].ended = entry.Modified
			} else {
				generations[entry.Key] = append(list, generation{Object: entry})
			}
		}
	})
	versions := make(map[string][]backends.Object, len(generations))
	for name, list := range generations {
		versions[name] = history(list)
	}
	return versions, err
}

type generation struct {
	backends.Object
	ended time.Time // zero for the live one
}

// history orders a name's generations, newest first. GCS has no delete markers,
// so one is made wherever a generation ended before the next began.
func history(generations []generation) []backends.Object {
	slices.SortFunc(generations, func(a, b generation) int {
		return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(len(b.Version), len(a.Version)), cmp.Compare(b.Version, a.Version))
	})
	generations = slices.CompactFunc(generations, func(a, b generation) bool { return a.Version == b.Version })
	var entries []backends.Object
	for i, g := range generations {
		if !g.ended.IsZero() && (i == 0 || generations[i-1].Modified.Sub(g.ended) > overwriteSkew) {
			entries = append(entries, backends.Object{Key: g.Key, Modified: g.ended, Current: i == 0, Deleted: true})
		}
		entries = append(entries, g.Object)
	}
	return entries
}

// overwriteSkew is how far apart the two sides of one overwrite may be stamped.
const overwriteSkew = 10 * time.Millisecond
