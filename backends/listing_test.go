package backends

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestEndlessListingsEndAndLongOnesAreNotCut(t *testing.T) {
	const forever = -1
	keyed := func(key func(page int) int) func(int) []Object {
		return func(page int) []Object { return []Object{{Key: strconv.Itoa(key(page))}} }
	}
	fresh, none := keyed(func(page int) int { return page }), func(int) []Object { return nil }
	for name, c := range map[string]struct {
		pages   int
		delay   time.Duration
		objects func(page int) []Object
		want    string
	}{
		"fresh entries":       {forever, 0, fresh, "after 25000 pages"},
		"slow pages":          {forever, 15 * time.Second, none, "after an hour"},
		"empty pages":         {forever, 0, none, "2000 empty pages"},
		"the same entries":    {forever, 0, keyed(func(int) int { return 0 }), "the same entries"},
		"a round of entries":  {forever, 0, keyed(func(page int) int { return page % 50 }), "the same entries"},
		"the longest listing": {maxPages, 100 * time.Millisecond, fresh, ""},
		"many empty pages":    {maxEmptyPages + 1, time.Second, none, ""},
		"one key's versions":  {100, 0, func(page int) []Object { return []Object{{Key: "a", Version: strconv.Itoa(page)}} }, ""},
		"few pages not empty": {5 * maxEmptyPages, 0, func(page int) []Object { return fresh(page)[min(page%maxEmptyPages, 1):] }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pager := Pager(func(_ context.Context, q Query) (Page, error) {
					time.Sleep(c.delay)
					at, _ := strconv.Atoi(q.Token)
					page := Page{Objects: c.objects(at)}
					if at+1 != c.pages {
						page.Next = strconv.Itoa(at + 1)
					}
					return page, nil
				})
				err := ListAll(t.Context(), pager, "p", func([]Object) {})
				problem, named := errors.AsType[*Problem](err)
				if c.want == "" && err != nil || c.want != "" && (!named || !strings.Contains(problem.Reason, c.want)) {
					t.Errorf("got %v, want %q", err, c.want)
				}
			})
		})
	}
}
