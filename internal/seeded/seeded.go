// Package seeded runs property tests on the same cases in every run.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// A test binary parses its flags after this, so -rapid.seed still asks for other cases, and 0 for new ones.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check is rapid.Check.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
