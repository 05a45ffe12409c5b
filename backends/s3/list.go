package s3

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"stateaudit/backends"
	"stateaudit/backends/permit"
)

// List implements backends.Store.
func (s *Store) List(ctx context.Context, prefix string, visit func([]backends.Object)) error {
	return backends.ListAll(ctx, s.page, prefix, visit)
}

func (s *Store) page(ctx context.Context, q backends.Query) (backends.Page, error) {
	in := &s3.ListObjectsV2Input{
		Bucket:            &s.bucket,
		Prefix:            optional(q.Prefix),
		Delimiter:         optional(q.Delimiter),
		StartAfter:        optional(q.After),
		ContinuationToken: optional(q.Token),
		MaxKeys:           new(int32(cmp.Or(q.Size, backends.FullPage))),
		EncodingType:      types.EncodingTypeUrl, // XML cannot carry every key
	}
	var reply listing
	if _, err := call(ctx, s, s.client.ListObjectsV2, in, reply.intercept); err != nil {
		return backends.Page{}, s.explain(err, permit.ListBucket)
	}
	return reply.page(reply.nextToken)
}

// Versions implements backends.Store.
func (s *Store) Versions(ctx context.Context, prefix string, since time.Time) (map[string][]backends.Object, error) {
	versions, deletions := map[string][]backends.Object{}, map[string][]backends.Object{}
	pager := func(ctx context.Context, q backends.Query) (backends.Page, error) {
		return s.versionsPage(ctx, q, since)
	}
	err := backends.ListAll(ctx, pager, prefix, func(entries []backends.Object) {
		for _, entry := range entries {
			if entry.Deleted {
				deletions[entry.Key] = append(deletions[entry.Key], entry)
			} else {
				versions[entry.Key] = append(versions[entry.Key], entry)
			}
		}
	})
	for key, marks := range deletions {
		versions[key] = interleave(versions[key], marks)
	}
	return versions, err
}

// versionsPage has tokens of its own: a version id, a line break and a key.
func (s *Store) versionsPage(ctx context.Context, q backends.Query, since time.Time) (backends.Page, error) {
	version, key, _ := strings.Cut(q.Token, "\n")
	var reply listing
	_, err := call(ctx, s, s.client.ListObjectVersions, &s3.ListObjectVersionsInput{
		Bucket:          &s.bucket,
		Prefix:          optional(q.Prefix),
		Delimiter:       optional(q.Delimiter),
		KeyMarker:       optional(cmp.Or(key, q.After)),
		VersionIdMarker: optional(version),
		MaxKeys:         new(int32(cmp.Or(q.Size, backends.FullPage))),
		EncodingType:    types.EncodingTypeUrl,
	}, reply.intercept)
	if err != nil {
		return backends.Page{}, s.explain(err, permit.ListBucketVersions)
	}
	key, version = reply.nextKey, reply.nextVersion
	if slices.ContainsFunc(reply.entries, func(o backends.Object) bool { return o.Key == key && !o.Deleted && o.Modified.Before(since) }) {
		version = "" // the rest of this key is older still: go on to the next
	}
	slices.SortStableFunc(reply.entries, func(a, b backends.Object) int { return strings.Compare(a.Key, b.Key) })
	if key != "" {
		key = version + "\n" + key
	}
	return reply.page(key)
}

// interleave puts a key's versions and delete markers, which some stores
// list apart, back in one order. Each list keeps its own. Within one second
// they are taken to alternate, as a lock file's do.
func interleave(versions, deletions []backends.Object) []backends.Object {
	all := make([]backends.Object, 0, len(versions)+len(deletions))
	for len(versions) > 0 && len(deletions) > 0 {
		v, d := versions[0], deletions[0]
		deletionFirst := d.Modified.After(v.Modified)
		switch {
		case v.Current || d.Current:
			deletionFirst = d.Current
		case d.Modified.Equal(v.Modified):
			deletionFirst = len(all) > 0 && !all[len(all)-1].Deleted
		}
		if deletionFirst {
			all, deletions = append(all, d), deletions[1:]
		} else {
			all, versions = append(all, v), versions[1:]
		}
	}
	return append(append(all, versions...), deletions...)
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
