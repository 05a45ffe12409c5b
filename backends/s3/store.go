// Package s3 reads S3 and S3-compatible buckets, and the DynamoDB tables that lock them.
package s3

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"stateaudit/backends"
	"stateaudit/backends/awsapi"
)

// Store is one bucket.
type Store struct {
	bucket      string
	config      aws.Config
	client      *s3.Client
	customerKey customerKey

	findRegion sync.Once
	region     atomic.Pointer[string] // the identity's, until the bucket's is known
}

var (
	_ backends.Store      = (*Store)(nil)
	_ backends.LockTables = (*Store)(nil)
	_ backends.Hosted     = (*Store)(nil)
)

// Open finds credentials for a bucket. It sends nothing to the bucket itself.
func Open(ctx context.Context, sessions *awsapi.Sessions, bucket string, access backends.Access) (*Store, error) {
	key, err := readCustomerKey(access.KeyVariable(backends.S3))
	if err != nil {
		return nil, err
	}
	cfg, err := sessions.Config(ctx, access)
	if err != nil {
		return nil, err
	}
	s := &Store{bucket: bucket, config: cfg, customerKey: key}
	s.region.Store(&cfg.Region)
	s.client = s3.NewFromConfig(cfg, func(o *s3.Options) {
		if endpoint := cmp.Or(access.Endpoint, aws.ToString(o.BaseEndpoint), os.Getenv("AWS_S3_ENDPOINT")); endpoint != "" {
			o.BaseEndpoint, o.UsePathStyle = &endpoint, true
		}
	})
	return s, nil
}

// Endpoint is the address of an S3-compatible store; it is empty for AWS itself.
func (s *Store) Endpoint() string {
	endpoint, err := url.Parse(aws.ToString(s.client.Options().BaseEndpoint))
	if err != nil || strings.HasSuffix(strings.TrimSuffix(endpoint.Hostname(), ".cn"), ".amazonaws.com") {
		return ""
	}
	endpoint.User = nil
	return endpoint.String()
}

// Region asks the bucket where it is. S3 answers that even when it denies the request.
func (s *Store) Region(ctx context.Context) string {
	s.findRegion.Do(func() {
		out, err := s.client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &s.bucket})
		region := awsapi.Response(err).Header.Get("X-Amz-Bucket-Region")
		if err == nil {
			region = aws.ToString(out.BucketRegion)
		}
		if region != "" {
			s.region.Store(&region)
		}
	})
	return *s.region.Load()
}

// call makes one request, and again in the bucket's own region if it went to another.
func call[In, Out any](ctx context.Context, s *Store, api func(context.Context, In, ...func(*s3.Options)) (Out, error), in In, options ...func(*s3.Options)) (Out, error) {
	growStack(false)
	region := *s.region.Load()
	options = append(options, func(o *s3.Options) { o.Region = region })
	out, err := api(ctx, in, options...)
	switch awsapi.Response(err).StatusCode {
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusBadRequest:
		if actual := s.Region(ctx); actual != region {
			region = actual
			return api(ctx, in, options...)
		}
	}
	return out, err
}

// growStack makes room for the SDK's hundred frames while there are few to
// copy. Growing under them would take a fifth of a request's time.
// The room is made on entry, so it need not be used, which would clear it.
//
//go:noinline
func growStack(use bool) {
	if use {
		var room [40 << 10]byte
		runtime.KeepAlive(&room)
	}
}

// explain adds S3's own errors to awsapi.Explain.
func (s *Store) explain(err error, permission string) error {
	switch awsapi.Code(err) {
	case "NoSuchBucket":
		return &backends.Problem{Cause: err, Reason: fmt.Sprintf("the bucket %s does not exist", s.bucket), Fix: "Check the bucket's name and the endpoint."}
	case "NoSuchKey", "NoSuchVersion", "NotFound":
		return backends.Gone()
	case "InvalidObjectState":
		return &backends.Problem{Cause: backends.ErrArchived, Reason: "the object is archived", Fix: "Restore it with aws s3api restore-object, then run again."}
	default:
		return awsapi.Explain(err, permission)
	}
}
