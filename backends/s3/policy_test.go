package s3

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stateaudit/backends"
	"stateaudit/internal/seeded"
)

func TestPatternsMatchAsIAMDoes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		pattern, key := rapid.StringMatching(`[ab/*?]{0,6}`).Draw(t, "pattern"), rapid.StringMatching(`[ab/]{0,8}`).Draw(t, "key")
		want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$").MatchString(key)
		if backends.Matches(pattern, key) != want {
			t.Fatalf("Matches(%q, %q) is not %t", pattern, key, want)
		}
	})
}

func TestAResourceCoversTheKeysThatItMatches(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		path, key := rapid.StringMatching(`[ab/*?]{0,6}`).Draw(t, "path"), rapid.StringMatching(`[ab/]{1,4}`).Draw(t, "key")
		keys := keysOf(path, "ab")
		if slices.ContainsFunc(keys, func(pattern string) bool { return backends.Matches(pattern, key) }) != backends.Matches(path, "ab/"+key) {
			t.Fatalf("%q gives %q, which is wrong for %q", path, keys, key)
		}
	})
}

func FuzzParsePolicy(f *testing.F) {
	f.Add(`{"Statement":{"Effect":"Allow","Principal":"*","Action":"s3:*","NotResource":["arn:aws:s3:::b/${aws:userid}"],"Condition":{"Bool":{"a":false}}}}`)
	f.Add(`{"Statement":[{"Effect":"Deny","NotPrincipal":{"AWS":["arn:aws:iam::1:root"]},"NotAction":[],"Resource":"b"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		statements, _ := parsePolicy("b", text)
		for _, s := range statements {
			if s.Actions&backends.OnObjects != 0 && len(s.Keys) == 0 && !s.ExceptKeys {
				t.Errorf("%s acts on objects and covers none", s.Name)
			}
		}
	})
}
