package backends

import (
	"context"
	"fmt"
	"time"
)

// Query asks a bucket for one page of names, in name order.
type Query struct {
	Prefix    string
	After     string // keys before this one need not be listed
	Delimiter string // roll keys up into folders that end with this
	Size      int    // the most entries; zero for a full page
	Token     string
}

// Page is a bucket's answer to a Query. It may be empty with more to come.
// In a listing of versions, those of its last key may go on in the next page.
type Page struct {
	Objects []Object
	Folders []string
	Next    string // the token of the next page; empty on the last
}

// FullPage is the most entries that S3 and GCS put in a page.
const FullPage = 1000

// Pager fetches one Page.
type Pager func(context.Context, Query) (Page, error)

// The limits on one chain of page tokens. The services promise none, so these lie far beyond what they need.
const (
	maxPages         = 25_000
	maxPagingTime    = time.Hour
	maxEmptyPages    = 2_000 // in a row
	maxRepeatedPages = 10
)

// Pages calls fetch with each page's token until fetch returns none.
// A service that repeats a token, or never stops giving new ones, is an error, not an endless loop.
func Pages(fetch func(token string) (next string, err error)) error {
	seen, start := map[string]bool{}, time.Now()
	for token := ""; ; {
		next, err := fetch(token)
		switch {
		case err != nil || next == "":
			return err
		case seen[next]:
			return endless("repeated a page token")
		case len(seen)+1 == maxPages:
			return endless(fmt.Sprintf("still had more after %d pages", maxPages))
		case time.Since(start) > maxPagingTime:
			return endless("still had more after an hour")
		}
		seen[next], token = true, next
	}
}

func endless(fault string) error {
	return &Problem{
		Reason: "the listing cannot be finished: the service " + fault,
		Fix:    "Run again; if it persists, check any proxy in front of the service, or audit a smaller part at a time.",
	}
}

// Headway ends a chain of pages that brings nothing new, long before Pages
// would, which sees only tokens. The zero value is ready for use.
type Headway struct {
	firsts          map[string]bool
	empty, repeated int
}

// Page takes the name of a page's first entry, or "" if it has none.
func (h *Headway) Page(first string) error {
	switch {
	case first == "":
		if h.empty++; h.empty > maxEmptyPages {
			return endless(fmt.Sprintf("gave more than %d empty pages in a row", maxEmptyPages))
		}
	case h.firsts[first]:
		if h.repeated++; h.repeated > maxRepeatedPages {
			return endless("kept giving the same entries")
		}
	default:
		if h.firsts == nil {
			h.firsts = map[string]bool{}
		}
		h.firsts[first], h.empty = true, 0
	}
	return nil
}

func (p Page) first() string {
	switch {
	case len(p.Objects) > 0:
		return fmt.Sprintln(p.Objects[0].Key, p.Objects[0].Version, p.Objects[0].Size)
	case len(p.Folders) > 0:
		return p.Folders[0]
	default:
		return ""
	}
}
