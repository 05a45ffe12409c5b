package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"stateaudit/internal/seeded"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func settingsOf(t *testing.T, text string) *Settings {
	t.Helper()
	settings, err := parseSettings(SettingsFile, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

// asWindowsSaves gives a text in each of the forms that Notepad and PowerShell write.
func asWindowsSaves(t *testing.T, text string) map[string]string {
	t.Helper()
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{"CRLF": crlf, "byte-order mark": "\uFEFF" + crlf, "UTF-16": utf16}
}

func TestSettingsSavedOnWindows(t *testing.T) {
	const text = "waivers:\n  - rule: lock-stale\n    owner: équipe\n    reason: >-\n      two\n      lines\n    expires: 2027-06-30\n"
	for form, text := range asWindowsSaves(t, text) {
		settings, err := LoadSettings(saved(t, SettingsFile, text))
		if err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		if got := fmt.Sprint(settings.Waivers[0].Waiver); got != "{équipe two lines 2027-06-30}" {
			t.Errorf("%s: %s", form, got)
		}
	}
}

func TestDateSpellings(t *testing.T) {
	for _, date := range []string{"2027-06-30", `"2027-6-30"`, "2027/06/30", "20270630", "30 June 2027", "Jun 30, 2027", "30-jun-2027", "2027-06-30T23:00:00-08:00"} {
		settings := settingsOf(t, "waivers:\n- gap: x\n  owner: o\n  reason: r\n  expires: "+date)
		if got := settings.Waivers[0].Expires.String(); got != "2027-06-30" {
			t.Errorf("%s is read as %s", date, got)
		}
	}
}

func TestShorthandsAndPaths(t *testing.T) {
	path := saved(t, SettingsFile, `
code: &here stacks\net
sources: [s3://b/p, local.tfstate, {uri: "gs://g", impersonate: a@b}]
lock_tables: none
roots: [{root: ., state: x.tfstate, var_files: env\a.tfvars}, {root: *here}]
ignores: [{resource: a.b, folder: *here, owner: o, reason: r, review: 2027-01-01}]
`)
	s, err := LoadSettings(path)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.ToSlash(filepath.Dir(path))
	got := []string{
		s.Code[0], s.Sources[0].URI, s.Sources[1].URI, s.Sources[2].Impersonate, s.LockTables[0],
		s.Roots[0].Root, s.Roots[0].State, s.Roots[0].VarFiles[0], s.Roots[1].Root, string(s.Ignores[0].Folder),
	}
	want := []string{dir + "/stacks/net", "s3://b/p", dir + "/local.tfstate", "a@b", "none", dir, dir + "/x.tfstate", "env/a.tfvars", "stacks/net", dir + "/stacks/net"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEmptySettingsAreTheDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "---\n", "sources:\nwaivers:\n"} {
		if s := settingsOf(t, text); s.FailOn != Medium || s.StaleAfter != Duration(2*time.Hour) {
			t.Errorf("%q gives %+v", text, s)
		}
	}
}

func TestMergeKeys(t *testing.T) {
	s := settingsOf(t, "waivers:\n- &w {rule: a, owner: o, reason: r, expires: 2027-01-01}\n- {<<: *w, rule: b}\n")
	if w := s.Waivers[1]; w.Rule != "b" || w.Owner != "o" {
		t.Errorf("%+v", w)
	}
}

func TestSettingsErrors(t *testing.T) {
	const secret = "wJalrXUtnFEMI7K7MDENG"
	const waiver = "waivers:\n- owner: o\n  reason: r\n"
	for text, want := range map[string]string{
		"code: .\nwaivres: []":                              `:2: unknown key "waivres" in the file; did you mean waivers?`,
		"sources:\n- uri: s3://b\n  roleArn: " + secret:     `:3: unknown key "roleArn" in an entry of sources; did you mean role_arn?`,
		secret + ": 1":                                      ":1: unknown key in the file",
		"stale_after: " + secret:                            ":1: the value of stale_after is no duration",
		"fail_on: " + secret:                                "the value of fail_on is no severity",
		"schema: " + secret:                                 "the value of schema is no whole number",
		"since: !!int " + secret:                            "the value of since",
		"code: *" + secret:                                  "put a value that starts with * in quotes",
		"password = " + secret:                              "the file must be made of keys and values",
		"sources: [s3://key:" + secret + "@b]":              "names no valid bucket",
		"sources:\n  uri: s3://b":                           ":2: sources must be a list",
		"sources:\n- profile: p":                            ":2: an entry of sources has no uri",
		"code: a\ncode: b":                                  `:2: the key "code" is given twice`,
		"code: a\n---\ncode: b":                             ":2: a second document",
		"sources:\n\t- a":                                   ":2: found character that cannot start any token; indent with spaces",
		`code: "C:\work"`:                                   "forward slashes",
		"code: caf\xe9\n":                                   "save the file as UTF-8",
		"schema: 2\nfuture: true":                           "has schema 2, and this stateaudit reads up to schema 1",
		"severities: {lock-stale: never}":                   "never is no severity for a finding",
		waiver + "  rule: a":                                ":2: an entry of waivers has no expires",
		waiver + "  rule: a\n  expires: 01/02/2027":         ":5: the value of expires is not a date that can be read in only one way",
		waiver + "  state: s\n  expires: 2027-01-01":        "a waiver needs rule, fingerprint or gap",
		waiver + "  rule: a\n  subject:":                    ":5: subject has no value",
		waiver + "  rule: a\n  state: ''":                   ":5: state has no value",
		"waivers: [&w {<<: *w}]":                            "cannot be expanded",
		waiver + "  rule: a\n  gap: b\n  expires: 2027-1-1": "write two waivers",
	} {
		_, err := parseSettings(SettingsFile, []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret[:8]) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestUnknownRule(t *testing.T) {
	rules := []*Rule{{ID: "lock-stale"}, {ID: "bucket-no-tls"}}
	if err := settingsOf(t, "severities: {lock-stale: low, bucket-*: info}").CheckRules(rules); err != nil {
		t.Error(err)
	}
	err := settingsOf(t, "owners:\n- owner: o\n  rule: bucket-tls").CheckRules(rules)
	if want := `stateaudit.yaml:3: unknown rule "bucket-tls"; did you mean bucket-no-tls?`; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestOversizedSettingsAreRefused(t *testing.T) {
	_, err := LoadSettings(saved(t, SettingsFile, strings.Repeat("#\n", maxSettingsSize)))
	if !strings.Contains(fmt.Sprint(err), "limit of 4 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestPatternsAgreeWithRegexps(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		pattern, text := rapid.StringMatching(`[ab/\[*]{1,7}`).Draw(t, "pattern"), rapid.StringMatching(`[ab/\[]{0,7}`).Draw(t, "text")
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
		if Pattern(pattern).Matches(text) != want {
			t.Fatalf("want %v", want)
		}
	})
}

func FuzzSettings(f *testing.F) {
	f.Add("sources: [s3://b]\nwaivers: [&w {rule: a, owner: o, reason: r, expires: 2027-01-01}, {<<: *w}]\nseverities: {a: low}")
	f.Add("code: &a [*a]\nroots: &r [{vars: {a: b}, root: *r}]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseSettings(SettingsFile, []byte(text)); err != nil && !strings.HasPrefix(err.Error(), SettingsFile) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
