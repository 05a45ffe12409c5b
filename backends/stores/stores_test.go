package stores_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"stateaudit/backends"
	"stateaudit/backends/awsapi"
	"stateaudit/backends/stores"
	"stateaudit/backends/tfstate"
	"stateaudit/internal/fake"
)

var epoch = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// rig is one store under test, and the means to fill it.
type rig struct {
	*testing.T
	kind   backends.Kind
	cloud  *fake.Cloud
	bucket *fake.Bucket // nil for the file system
	root   string       // what every key starts with
	clock  time.Time
}

var buckets = []backends.Kind{backends.S3, backends.GCS}

// each runs one test of the contract on the given stores, by default all three.
func each(t *testing.T, test func(*rig), kinds ...backends.Kind) {
	if len(kinds) == 0 {
		kinds = append(buckets, backends.Local)
	}
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			r := &rig{T: t, kind: kind, cloud: fake.Start(t), clock: epoch}
			r.cloud.Setenv(t)
			switch kind {
			case backends.S3:
				r.bucket = r.cloud.S3("b")
			case backends.GCS:
				r.bucket = r.cloud.GCS("b")
			default:
				r.root = filepath.ToSlash(t.TempDir()) + "/"
			}
			if r.bucket != nil {
				r.bucket.PageSize = 7
			}
			test(r)
		})
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) tick() time.Time {
	r.clock = r.clock.Add(time.Minute)
	return r.clock
}

func (r *rig) put(key, body string) string {
	if r.bucket != nil {
		return r.bucket.Put(key, []byte(body), r.tick())
	}
	r.must(os.MkdirAll(filepath.Dir(r.root+key), 0o700))
	r.must(os.WriteFile(r.root+key, []byte(body), 0o600))
	r.must(os.Chtimes(r.root+key, epoch, r.tick()))
	return ""
}

func (r *rig) open() backends.Store {
	store, err := stores.Opener(&awsapi.Sessions{})(r.Context(), backends.Location{Kind: r.kind, Bucket: "b"}, backends.Access{})
	r.must(err)
	return store
}

func (r *rig) list(ctx context.Context, prefix string) (keys []string, err error) {
	err = r.open().List(ctx, r.root+prefix, func(objects []backends.Object) {
		for _, object := range objects {
			keys = append(keys, strings.TrimPrefix(object.Key, r.root))
		}
	})
	slices.Sort(keys)
	return keys, err
}

func (r *rig) read(read backends.Read) (string, error) {
	read.Key = r.root + read.Key
	body, _, err := r.open().Open(r.Context(), read)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(body)
	return string(text), errors.Join(err, body.Close())
}

func TestListsEveryKeyOnceInAnyLayout(t *testing.T) {
	layouts := map[string]string{"flat": "k%[3]d", "folders": "f%[1]d/k%[3]d", "deep": "top/f%[1]d/g%[2]d/k%[3]d", "a folder each": "f%[3]d/k"}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				want := []string{"a-first", "f1.beside-a-folder", "zz-last"}
				for i := range 90 {
					want = append(want, fmt.Sprintf(layout, i%3, i%5, i))
				}
				for _, key := range want {
					r.put(key, "x")
				}
				got, err := r.list(r.Context(), "")
				r.must(err)
				if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); diff != "" {
					r.Error(diff)
				}
			})
		})
	}
}

func TestKeysOfAnyName(t *testing.T) {
	keys := []string{"env:/dev/app", "no-suffix", "with space/a+b&c=d.tfstate", "100%25/é 日本#?.tfstate", "tab\tand\x01control"}
	each(t, func(r *rig) {
		for _, key := range keys {
			r.put(key, "body of "+key)
		}
		listed, err := r.list(r.Context(), "")
		r.must(err)
		versions, err := r.open().Versions(r.Context(), r.root, time.Time{})
		r.must(err)
		for _, key := range keys {
			body, err := r.read(backends.Read{Key: key})
			if body != "body of "+key || !slices.Contains(listed, key) || len(versions[r.root+key]) != 1 {
				r.Errorf("%q: body %q, %v; listed %q; versions %v", key, body, err, listed, versions[r.root+key])
			}
		}
	})
}

func TestDescribesAnObject(t *testing.T) {
	each(t, func(r *rig) {
		r.put("a", "12345")
		before, err := r.open().Stat(r.Context(), r.root+"a")
		r.must(err)
		if before.Size != 5 || !before.Modified.Equal(r.clock) || !before.Current {
			r.Errorf("got %+v", before)
		}
		r.put("a", "54321")
		body, opened, err := r.open().Open(r.Context(), backends.Read{Key: r.root + "a"})
		r.must(err)
		r.must(body.Close())
		if opened.ETag == before.ETag || !opened.Modified.Equal(r.clock) {
			r.Errorf("after a rewrite: %+v, before: %+v", opened, before)
		}
		if head, err := r.read(backends.Read{Key: "a", Head: 2}); !strings.HasPrefix(head, "54") || r.bucket != nil && head != "54" {
			r.Errorf("head %q, %v", head, err)
		}
	})
}

func TestAbsentObject(t *testing.T) {
	each(t, func(r *rig) {
		r.put("app.tfstate.tflock", "x") // shares the absent key's prefix
		_, statErr := r.open().Stat(r.Context(), r.root+"app.tfstate")
		_, readErr := r.read(backends.Read{Key: "app.tfstate"})
		if !errors.Is(statErr, backends.ErrNotFound) || !errors.Is(readErr, backends.ErrNotFound) {
			r.Errorf("Stat: %v; Open: %v", statErr, readErr)
		}
	})
}

func TestCancelled(t *testing.T) {
	each(t, func(r *rig) {
		r.put("a", "x")
		ctx, cancel := context.WithCancel(r.Context())
		cancel()
		if _, err := r.list(ctx, ""); !errors.Is(err, context.Canceled) {
			r.Errorf("got %v", err)
		}
	})
}

func TestVersionsAndDeletionsInOrderAcrossPages(t *testing.T) {
	each(t, func(r *rig) {
		var want []string
		for i := range 20 {
			want = append(want, r.put("a", fmt.Sprint("v", i)))
			if i%4 == 3 {
				r.bucket.Delete("a", r.tick())
				want = append(want, "deleted")
			}
		}
		r.put("b", "x")
		slices.Reverse(want)
		versions, err := r.open().Versions(r.Context(), "", time.Time{})
		r.must(err)
		var got []string
		for i, v := range versions["a"] {
			if got = append(got, v.Version); v.Deleted {
				got[i] = "deleted"
			}
			if v.Current != (i == 0) {
				r.Errorf("entry %d: Current is %v", i, v.Current)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || len(versions["b"]) != 1 {
			r.Errorf("%s\nb: %v", diff, versions["b"])
		}
		if body, err := r.read(backends.Read{Key: "a", Version: want[len(want)-1]}); body != "v0" {
			r.Errorf("the oldest version is %q, %v", body, err)
		}
		if keys, _ := r.list(r.Context(), ""); !slices.Equal(keys, []string{"b"}) {
			r.Errorf("listed %q", keys)
		}
	}, buckets...)
}

func TestLockCyclesWithinOneSecondAlternate(t *testing.T) {
	each(t, func(r *rig) {
		for range 5 {
			r.bucket.Put("l", []byte("x"), epoch)
			r.bucket.Delete("l", epoch)
		}
		versions, err := r.open().Versions(r.Context(), "l", time.Time{})
		r.must(err)
		for i := range 10 {
			if versions["l"][i].Deleted != (i%2 == 0) {
				r.Fatalf("entry %d of %+v", i, versions["l"])
			}
		}
	}, backends.S3)
}

func TestOldVersionsOfABusyKeyAreNotPagedThrough(t *testing.T) {
	each(t, func(r *rig) {
		for range 200 {
			r.put("a/busy", "x")
		}
		since := r.clock.Add(-8 * time.Minute)
		r.put("a/next", "x")
		versions, err := r.open().Versions(r.Context(), "a/", since)
		r.must(err)
		busy := versions["a/busy"]
		if pages := r.cloud.Count(fake.Op("ListObjectVersions")); pages > 3 || !busy[len(busy)-1].Modified.Before(since) || len(versions["a/next"]) != 1 {
			r.Errorf("%d pages gave %d versions of busy and %d of next", pages, len(busy), len(versions["a/next"]))
		}
	}, backends.S3)
}

func TestDenialNamesThePermission(t *testing.T) {
	each(t, func(r *rig) {
		r.put("a", "x")
		r.cloud.Deny(func(fake.Call) bool { return true })
		_, listErr := r.list(r.Context(), "")
		_, readErr := r.read(backends.Read{Key: "a"})
		want := map[backends.Kind][2]string{backends.S3: {"s3:ListBucket", "s3:GetObject"}, backends.GCS: {"storage.objects.list", "storage.objects.get"}}[r.kind]
		for i, err := range []error{listErr, readErr} {
			if !errors.Is(err, backends.ErrDenied) || !strings.Contains(err.Error(), want[i]) {
				r.Errorf("got %v, want a denial of %s", err, want[i])
			}
		}
	}, buckets...)
}

func TestARepeatedPageTokenEndsTheListing(t *testing.T) {
	each(t, func(r *rig) {
		for i := range 20 {
			r.put(fmt.Sprint("k", i), "x")
		}
		r.cloud.Hook(func(_ http.ResponseWriter, request *fake.Request) bool {
			request.Params.Del("continuation-token")
			request.Params.Del("pageToken")
			request.Params.Del("start-after")
			request.Params.Del("startOffset")
			return false
		})
		if _, err := r.list(r.Context(), ""); err == nil || !strings.Contains(err.Error(), "repeated a page token") {
			r.Errorf("got %v", err)
		}
	}, buckets...)
}

func TestEmptyPagesAreFollowedUnlessTheirTokenRepeats(t *testing.T) {
	each(t, func(r *rig) {
		r.put("a", "x")
		var repeats atomic.Bool
		r.cloud.Hook(func(w http.ResponseWriter, request *fake.Request) bool {
			page, _ := strconv.Atoi(request.Params.Get("pageToken")) // the first has none
			if page == 40 {
				request.Params.Del("pageToken")
				return false
			}
			if page < 20 || !repeats.Load() {
				page++
			}
			_, _ = fmt.Fprintf(w, `{"nextPageToken":"%d"}`, page)
			return true
		})
		if keys, err := r.list(r.Context(), ""); len(keys) != 1 || err != nil {
			r.Errorf("after 40 empty pages: %q, %v", keys, err)
		}
		repeats.Store(true)
		if _, err := r.list(r.Context(), ""); err == nil || !strings.Contains(err.Error(), "repeated a page token") {
			r.Errorf("got %v", err)
		}
	}, backends.GCS)
}

func TestTheSameEntriesUnderFreshTokensEndTheListing(t *testing.T) {
	each(t, func(r *rig) {
		var tokens atomic.Int64
		r.cloud.Hook(func(w http.ResponseWriter, request *fake.Request) bool {
			reply := map[string]string{
				"gcs":      `{"items":[{"name":"a","generation":"1"}],"nextPageToken":"%d"}`,
				"dynamodb": `{"TableNames":["t"],"LastEvaluatedTableName":"t%d","Items":[{"LockID":{"S":"a"}}],"LastEvaluatedKey":{"LockID":{"S":"%[1]d"}}}`,
			}[request.Service]
			if reply != "" {
				_, _ = fmt.Fprintf(w, reply, tokens.Add(1))
			}
			return reply != ""
		})
		var errs [2]error
		if tables, ok := r.open().(backends.LockTables); ok {
			_, _, errs[0] = tables.FindTables(r.Context())
			_, errs[1] = tables.Rows(r.Context(), "locks")
		} else {
			_, errs[0] = r.list(r.Context(), "")
			_, errs[1] = r.open().Versions(r.Context(), "", epoch)
		}
		for _, err := range errs {
			if err == nil || !strings.Contains(err.Error(), "the same entries") {
				r.Errorf("got %v", err)
			}
		}
	}, buckets...)
}

func TestAGzipEncodedObjectIsMeasuredBeforeItIsHandedOver(t *testing.T) {
	each(t, func(r *rig) {
		var member bytes.Buffer
		zip, text := gzip.NewWriter(&member), strings.Repeat(" ", 1<<20)
		_, err := io.WriteString(zip, text)
		r.must(errors.Join(err, zip.Close()))
		r.bucket.PutObject(fake.Object{Key: "small", Body: member.Bytes(), Time: epoch, Gzipped: true})
		r.bucket.PutObject(fake.Object{Key: "bomb", Body: bytes.Repeat(member.Bytes(), tfstate.MaxSize/len(text)+1), Time: epoch, Gzipped: true})
		if body, err := r.read(backends.Read{Key: "small"}); body != text {
			r.Errorf("got %d bytes, %v", len(body), err)
		}
		if _, _, err := r.open().Open(r.Context(), backends.Read{Key: "bomb"}); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
			r.Errorf("got %v", err)
		}
	}, backends.GCS)
}

func TestCustomerSuppliedKeys(t *testing.T) {
	key := bytes.Repeat([]byte{7}, 32)
	each(t, func(r *rig) {
		variable := map[backends.Kind]string{backends.S3: "AWS_SSE_CUSTOMER_KEY", backends.GCS: "GOOGLE_ENCRYPTION_KEY"}[r.kind]
		r.bucket.PutObject(fake.Object{Key: "sealed", Body: []byte("sealed"), Time: epoch, CustomerKey: key})
		r.put("plain", "plain")
		_, err := r.read(backends.Read{Key: "sealed"})
		if problem, ok := errors.AsType[*backends.Problem](err); !ok || !strings.Contains(problem.Fix, variable) {
			r.Errorf("without the key: %v", err)
		}
		r.Setenv(variable, base64.StdEncoding.EncodeToString(key))
		for _, name := range []string{"sealed", "plain"} {
			if body, err := r.read(backends.Read{Key: name}); body != name {
				r.Errorf("%s: %q, %v", name, body, err)
			}
		}
	}, buckets...)
}

func TestFindsTheBucketsRegion(t *testing.T) {
	each(t, func(r *rig) {
		r.bucket.Region = "eu-west-2"
		r.put("a", "x")
		if keys, err := r.list(r.Context(), ""); len(keys) != 1 {
			r.Errorf("got %q, %v", keys, err)
		}
	}, backends.S3)
}

func TestAMissingBucketIsNotAnEmptyOne(t *testing.T) {
	each(t, func(r *rig) {
		store, err := stores.Opener(&awsapi.Sessions{})(r.Context(), backends.Location{Kind: r.kind, Bucket: "typo"}, backends.Access{})
		r.must(err)
		err = store.List(r.Context(), r.root+"typo", func([]backends.Object) {})
		if err == nil || r.bucket != nil && !strings.Contains(err.Error(), "bucket typo does not exist") {
			r.Errorf("got %v", err)
		}
	})
}
