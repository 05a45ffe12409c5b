// Package backends is the read-only contract of a state store. Its
// subpackages read the outside world; none judges and none can write.
package backends

import (
	"context"
	"io"
	"time"
)

// Store is one bucket, or the local file system. It is safe for concurrent use.
// Its errors are a *Problem, or the context's own.
type Store interface {
	// List hands visit every current object whose key starts with prefix,
	// a page at a time, in no order and never from two goroutines at once.
	List(ctx context.Context, prefix string, visit func([]Object)) error

	// Versions returns the history of every key that starts with prefix,
	// deleted keys included, newest first in the store's own order. It holds
	// all entries since the given time and at least the one before them;
	// older ones may be left out. A store with no history gives one entry a key.
	Versions(ctx context.Context, prefix string, since time.Time) (map[string][]Object, error)

	// Stat describes the current object at key.
	Stat(ctx context.Context, key string) (Object, error)

	// Open streams an object, and describes the version that it opened.
	Open(ctx context.Context, read Read) (io.ReadCloser, Object, error)
}

// Opener opens the store that holds a location.
type Opener func(context.Context, Location, Access) (Store, error)

// Read selects what Store.Open reads.
type Read struct {
	Key     string
	Version string // empty for the current one
	Head    int64  // if positive, the store may stop after this many bytes
}

// Object is one version of a key, or the mark that its deletion left.
type Object struct {
	Key      string
	Version  string // S3 version id or GCS generation; empty where the reply has none
	Size     int64
	Modified time.Time // by the store's clock; whole seconds on S3
	ETag     string    // changes with the content; often, but not always, its MD5 in hex
	KMSKey   string    // that encrypts it, if any; S3 tells only when it is opened
	Keyed    bool      // encrypted with a customer-supplied key; only GCS's store tells
	Current  bool      // the newest entry of its key
	Deleted  bool      // a deletion, with no content
	Archived bool      // must be restored before it can be read
}

// Access is how the user says a store or cloud is reached. It never comes
// from audited code or state.
type Access struct {
	Profile     string `yaml:"profile"`
	RoleARN     string `yaml:"role_arn"`
	ExternalID  string `yaml:"external_id"`
	Region      string `yaml:"region"`
	Endpoint    string `yaml:"endpoint"`
	Impersonate string `yaml:"impersonate"`
	// CustomerKeyEnv names the variable that holds a customer-supplied key.
	CustomerKeyEnv string `yaml:"customer_key_env"`
}
