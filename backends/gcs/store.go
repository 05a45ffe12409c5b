// Package gcs reads Google Cloud Storage buckets.
package gcs

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/option"

	"stateaudit/backends"
	"stateaudit/backends/gcpapi"
	"stateaudit/backends/permit"
	"stateaudit/backends/tfstate"
)

// Store is one bucket.
type Store struct {
	bucket      *storage.BucketHandle
	endpoint    string
	customerKey []byte
}

var (
	_ backends.Store  = (*Store)(nil)
	_ backends.Hosted = (*Store)(nil)
)

// Open finds credentials for a bucket. It sends nothing to the bucket itself.
func Open(ctx context.Context, bucket string, access backends.Access) (*Store, error) {
	variable := access.KeyVariable(backends.GCS)
	key, err := backends.CustomerKey(variable, gcpapi.PathOrContents(os.Getenv(variable)))
	if err != nil {
		return nil, err
	}
	emulator, httpClient := os.Getenv("STORAGE_EMULATOR_HOST"), gcpapi.Anonymous()
	if emulator == "" {
		if httpClient, err = gcpapi.Client(ctx, access); err != nil {
			return nil, err
		}
	}
	httpClient.Transport = rationing{abortOnBreak{httpClient.Transport}}
	options := []option.ClientOption{option.WithHTTPClient(httpClient), storage.WithJSONReads()}
	endpoint := cmp.Or(access.Endpoint, os.Getenv("GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT"), os.Getenv("GOOGLE_STORAGE_CUSTOM_ENDPOINT"))
	if endpoint != "" {
		options = append(options, option.WithEndpoint(endpoint))
	}
	client, err := storage.NewClient(ctx, options...)
	if err != nil {
		return nil, &backends.Problem{Cause: err, Reason: "the storage endpoint is not a valid URL", Fix: "Check STORAGE_EMULATOR_HOST and any custom endpoint."}
	}
	client.SetRetry(storage.WithMaxAttempts(backends.MaxAttempts),
		storage.WithBackoff(gax.Backoff{Initial: 2 * backends.FirstBackoff, Max: backends.MaxBackoff}))
	return &Store{bucket: client.Bucket(bucket), endpoint: cmp.Or(endpoint, emulator), customerKey: key}, nil
}

// Endpoint is the emulator or custom endpoint in use; it is empty for Google's own.
func (s *Store) Endpoint() string { return s.endpoint }

// Stat implements backends.Store.
func (s *Store) Stat(ctx context.Context, key string) (backends.Object, error) {
	attrs, err := s.bucket.Object(key).Attrs(ctx)
	if err != nil {
		return backends.Object{}, s.explain(err, permit.ObjectsGet)
	}
	return describe(attrs), nil
}

// Open implements backends.Store. It always pins a generation, so that the
// body and its description agree.
func (s *Store) Open(ctx context.Context, read backends.Read) (io.ReadCloser, backends.Object, error) {
	if read.Version != "" {
		return s.openGeneration(ctx, read)
	}
	for attempt := 1; ; attempt++ {
		current, err := s.Stat(ctx, read.Key)
		if err != nil {
			return nil, current, err
		}
		read.Version = current.Version
		body, _, err := s.openGeneration(ctx, read)
		if !errors.Is(err, backends.ErrNotFound) {
			return body, current, err
		}
		if attempt == backends.MaxAttempts {
			return nil, current, &backends.Problem{Reason: "the object kept changing while it was read", Fix: "Run again."}
		}
	}
}

// openGeneration reads a gzip-encoded object twice. Its listed size says nothing
// of what it expands to, so that is measured before any of it is held in memory.
func (s *Store) openGeneration(ctx context.Context, read backends.Read) (io.ReadCloser, backends.Object, error) {
	body, attrs, err := s.download(ctx, read)
	for attempt := 1; err == nil && attrs.Decompressed && read.Head == 0; attempt++ {
		size, broke := io.Copy(io.Discard, io.LimitReader(body, tfstate.MaxSize+1))
		_ = body.Close() // only read from
		switch {
		case size > tfstate.MaxSize:
			return nil, backends.Object{}, tfstate.TooLarge()
		case broke != nil && attempt == 2:
			return nil, backends.Object{}, s.explain(broke, permit.ObjectsGet)
		}
		if body, attrs, err = s.download(ctx, read); broke == nil {
			break
		}
	}
	return body, backends.Object{Key: read.Key, Version: read.Version, Size: attrs.Size, Modified: attrs.LastModified}, err
}

func (s *Store) download(ctx context.Context, read backends.Read) (_ io.ReadCloser, attrs storage.ReaderObjectAttrs, _ error) {
	generation, err := strconv.ParseInt(read.Version, 10, 64)
	if err != nil {
		return nil, attrs, backends.Gone()
	}
	object, length := s.bucket.Object(read.Key).Generation(generation), cmp.Or(read.Head, -1)
	ctx, abort := abortable(ctx)
	body, err := object.NewRangeReader(ctx, 0, length)
	if gcpapi.Status(err) == http.StatusBadRequest && s.customerKey != nil {
		body, err = object.Key(s.customerKey).NewRangeReader(ctx, 0, length)
	}
	if err != nil {
		abort(err)
	}
	if gcpapi.Status(err) == http.StatusBadRequest {
		return nil, attrs, &backends.Problem{
			Cause:  err,
			Reason: "the object seems to be encrypted with a customer-supplied key",
			Fix:    "Set GOOGLE_ENCRYPTION_KEY to that key, in base64.",
		}
	}
	if err != nil {
		return nil, attrs, s.explain(err, permit.ObjectsGet)
	}
	return &download{body, ctx, abort}, body.Attrs, nil
}

func describe(attrs *storage.ObjectAttrs) backends.Object {
	generation := strconv.FormatInt(attrs.Generation, 10)
	kmsKey, _, _ := strings.Cut(attrs.KMSKeyName, "/cryptoKeyVersions/")
	return backends.Object{
		Key:      attrs.Name,
		Version:  generation,
		Size:     attrs.Size,
		Modified: attrs.Created, // Updated also moves with the metadata
		ETag:     cmp.Or(hex.EncodeToString(attrs.MD5), generation),
		KMSKey:   kmsKey,
		Keyed:    attrs.CustomerKeySHA256 != "",
		Current:  attrs.Deleted.IsZero(),
	}
}

func (s *Store) explain(err error, permission string) error {
	switch {
	case errors.Is(err, storage.ErrBucketNotExist):
		return &backends.Problem{Cause: err, Reason: fmt.Sprintf("the bucket %s does not exist", s.bucket.BucketName()), Fix: "Check the bucket's name."}
	case errors.Is(err, storage.ErrObjectNotExist):
		return backends.Gone()
	default:
		return gcpapi.Explain(err, permission)
	}
}
