package audit

import (
	"time"

	"stateaudit/backends"
)

// Lock is one run's hold on a state: a file, a row, or both.
type Lock struct {
	Place
	Info backends.LockInfo // zero if the body cannot be read
	File *backends.Object
	Row  *backends.Row

	// Confirmed means that a second read found the same lock.
	Confirmed bool
	// Written is when the state was last written; zero if it does not exist.
	Written time.Time
	// Bypasser is another run that wrote the state, under a lock file, while this row was held.
	Bypasser *backends.LockInfo
	// Earlier is how long the state's earlier lock files were held, newest first.
	Earlier []time.Duration

	Region string // of the bucket
	Route  backends.Route
}

// Readable reports whether the lock says who holds it.
func (l Lock) Readable() bool { return l.Info.ID != "" }

// Digest is a lock table's digest that, read twice, did not match its state.
type Digest struct {
	Place
	Row    backends.Row
	Actual string // the object's MD5; empty if it is gone or has no bytes

	Matching *backends.Object // a version that the digest does match
	Deleted  time.Time        // when the object went, if history shows it
	// Destroyed means that the last version before the deletion managed nothing.
	Destroyed bool
}

// Verdict is what can be said of a lock's holder. A lock has no heartbeat, so none is proof.
type Verdict string

// The verdicts on a lock.
const (
	Active  Verdict = "active"  // the state was written under it lately
	Recent  Verdict = "recent"  // young, with no write yet
	Suspect Verdict = "suspect" // held unusually long, or of unknown age
	Stale   Verdict = "stale"   // no sign of life within the threshold
)

// LockEntry is a lock in a report.
type LockEntry struct {
	State     string `json:"state"`
	Workspace string `json:"workspace"`
	Root      string `json:"root,omitempty"`
	Kind      string `json:"kind"`
	Table     string `json:"table,omitempty"`

	UnlockID         string    `json:"unlock_id"`
	Who              string    `json:"who"`
	Operation        string    `json:"operation"`
	TerraformVersion string    `json:"terraform_version"`
	Created          time.Time `json:"created,omitzero"`
	AgeSeconds       int64     `json:"age_seconds"`
	LastSignOfLife   time.Time `json:"last_sign_of_life,omitzero"`
	StateExists      bool      `json:"state_exists"`
	Earlier          Holds     `json:"earlier_locks"`
	Verdict          Verdict   `json:"verdict"`

	UnlockCommand string `json:"unlock_command"`
	// BackendBlock is a root to run the command in, given when no code is at hand.
	BackendBlock string `json:"backend_block,omitempty"`
}

// Holds sums up how long a state's earlier locks were held.
type Holds struct {
	Count          int   `json:"count"`
	MedianSeconds  int64 `json:"median_seconds"`
	LongestSeconds int64 `json:"longest_seconds"`
}
