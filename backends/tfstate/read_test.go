package tfstate

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"

	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustRead(t *testing.T, data []byte, environ ...string) *State {
	t.Helper()
	state, err := Read(bytes.NewReader(data), Options{Mask: mask.New(), Keys: NewKeyring(environ)})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func addresses(state *State) (all []string) {
	for _, r := range state.Resources {
		all = append(all, fmt.Sprint(r.Address, map[bool]string{true: " tainted"}[r.Tainted]))
	}
	return all
}

func TestFormat4(t *testing.T) {
	state := mustRead(t, fixture(t, "tainted-deposed.tfstate"))
	want := []string{
		"null_resource.cbd tainted", "null_resource.cbd (deposed 56736df7)", "null_resource.plain[0] tainted",
		"random_password.db", `module.m["a"].terraform_data.x`, `module.m["b.c"].terraform_data.x`,
	}
	if diff := cmp.Diff(want, addresses(state)); diff != "" {
		t.Error(diff)
	}
	if state.Header != (Header{4, "1.15.5", 2, "08ce7469-fefd-c20e-1cba-bbbc6726b4c0", false}) || state.Managed != 6 {
		t.Errorf("got %+v, %d managed", state.Header, state.Managed)
	}
	password := state.Resources[3]
	if password.Attributes.Get("result").Kind != value.Masked || password.Attributes.Get("length").Str() != "12" || password.ProviderName() != "random" {
		t.Errorf("got %+v", password)
	}
}

func TestDynamicValuesAreUnwrapped(t *testing.T) {
	if got := mustRead(t, fixture(t, "consumer.tfstate")).Resources[0].Attributes.Get("config").Get("prefix").Str(); got != "network" {
		t.Errorf("config.prefix is %q", got)
	}
}

func TestLegacyFormats(t *testing.T) {
	state := mustRead(t, []byte(`{"version": 3, "serial": 4, "lineage": "l", "modules": [
	  {"path": ["root"], "outputs": {"token": {"sensitive": true, "value": "s"}}, "resources": {
	    "data.aws_ami.x": {"primary": {"id": "ami-1"}}}},
	  {"path": ["root", "a", "b"], "outputs": {"inner": {"value": "v"}}, "resources": {
	    "aws_security_group.web.1": {"deposed": [{"id": "sg-0"}], "primary": {"id": "sg-1", "tainted": true, "attributes": {
	      "ingress.#": "1", "ingress.2541437006.cidr_blocks.#": "2", "ingress.2541437006.cidr_blocks.0": "a", "ingress.2541437006.cidr_blocks.1": "b",
	      "egress.#": "0", "tags.%": "1", "tags.example.com/team": "web", "labels.#": "1", "labels.old": "map"}}}}}]}`))
	want := []string{"data.aws_ami.x", "module.a.module.b.aws_security_group.web[1] tainted", "module.a.module.b.aws_security_group.web[1] (deposed 1)"}
	if diff := cmp.Diff(want, addresses(state)); diff != "" || state.Managed != 2 || state.Data != 1 {
		t.Errorf("%s%d managed, %d data", diff, state.Managed, state.Data)
	}
	const attributes = `{"egress": [], "ingress": [{"cidr_blocks": ["a", "b"]}], "labels": {"old": "map"}, "tags": {"example.com/team": "web"}, "id": "sg-1"}`
	if got := state.Resources[1].Attributes.String(); got != attributes {
		t.Error(got)
	}
	if len(state.Outputs) != 1 || state.Outputs[0].Value.Kind != value.Masked {
		t.Errorf("outputs: %+v", state.Outputs)
	}
	first := mustRead(t, []byte(`{"version": 1, "serial": 1, "modules": [{"path": ["root"], "outputs": {"o": "v"},
	  "resources": {"null_resource.a": {"tainted": [{"id": "1"}]}}}]}`))
	if !slices.Equal(addresses(first), []string{"null_resource.a tainted"}) || first.Outputs[0].Value.Str() != "v" {
		t.Errorf("format 1: %+v", first)
	}
}

func TestSavedOtherwiseReadsTheSame(t *testing.T) {
	original := fixture(t, "tainted-deposed.tfstate")
	sorted := jsontext.Value(bytes.Clone(original))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(original)
	if err := errors.Join(err, sorted.Canonicalize()); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"CRLF":   bytes.ReplaceAll(original, []byte("\n"), []byte("\r\n")),
		"BOM":    append([]byte("\uFEFF"), original...),
		"UTF-16": utf16,
		"sorted": sorted,
	} {
		if diff := cmp.Diff(mustRead(t, original), mustRead(t, data)); diff != "" || !Sniff(data[:600]) {
			t.Errorf("%s: sniffed %v\n%s", name, Sniff(data[:600]), diff)
		}
	}
}

func TestWhatIsNoState(t *testing.T) {
	tofuRecord := `{"version":3,"serial":1,"lineage":"l","backend":{"type":"s3"},"modules":[{"path":["root"],"outputs":{},"resources":{}}]}`
	for _, c := range []struct {
		data    []byte
		want    error
		sniffed bool
	}{
		{fixture(t, "dot-terraform-s3.tfstate"), ErrLookAlike, true},
		{fixture(t, "dot-terraform-gcs.tfstate"), ErrLookAlike, true},
		{[]byte(tofuRecord), ErrLookAlike, true},
		{fixture(t, "state-producer.json"), ErrNotState, false},
		{[]byte(`{"version": 2, "name": "package-lock"}`), ErrNotState, false},
		{nil, ErrBlank, false},
	} {
		if _, err := Read(bytes.NewReader(c.data), Options{}); !errors.Is(err, c.want) || Sniff(c.data) != c.sniffed {
			t.Errorf("%.60q: %v, sniffed %v", c.data, err, Sniff(c.data))
		}
	}
	if !mustRead(t, fixture(t, "empty-new-workspace.tfstate")).Empty() {
		t.Error("a new workspace is not empty")
	}
}

func TestRefusalsNameTheCauseAndQuoteNothing(t *testing.T) {
	const head = `{"version":4,"serial":1,`
	for text, want := range map[string]string{
		head + `"outputs":{"SECRET":{"value":"SECRET`:                   "truncated",
		head + `"outputs":{"SECRET":SECRET}}`:                           "not valid state JSON at byte",
		head + `"resources":{"SECRET":1}}`:                              "not valid state JSON",
		head + `"resources":[{"instances":[]}]}`:                        "not valid state JSON",
		head + `"resources":[]} SECRET`:                                 "not valid state JSON",
		head + `"modules":[]}`:                                          "layout is not that of format 4",
		head + `"encryption_version":"v0","encrypted_data":""}`:         "encrypted",
		`{"version":5,"serial":1}`:                                      "format 5 is not supported",
		head + `"outputs":{"a":{"value":` + strings.Repeat("[", 300):    "more than 200 levels",
		head + `"resources":[{"skipped":` + strings.Repeat("[", 20_000): "more than 200 levels",
	} {
		_, err := Read(strings.NewReader(text), Options{Mask: mask.New()})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.70s: got %v, want %q", text, err, want)
		}
	}
}

func TestNoTruncationIsAState(t *testing.T) {
	data := bytes.TrimSpace(fixture(t, "consumer.tfstate"))
	seeded.Check(t, func(t *rapid.T) {
		cut := rapid.IntRange(1, len(data)-1).Draw(t, "cut")
		for _, options := range []Options{{}, {Mask: mask.New()}} {
			if _, err := Read(bytes.NewReader(data[:cut]), options); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("got %v", err)
			}
		}
	})
}

func TestEncryptedState(t *testing.T) {
	const passphrase = "correct-horse-battery-staple"
	data, want := fixture(t, "encrypted.tfstate"), mustRead(t, fixture(t, "plaintext.tfstate"))
	want.Encrypted = true
	if diff := cmp.Diff(want, mustRead(t, data, "STATEAUDIT_PASSPHRASE=wrong", "STATEAUDIT_PASSPHRASE_PROD="+passphrase)); diff != "" {
		t.Error(diff)
	}
	for _, config := range []string{`key_provider "pbkdf2" "a" { passphrase = "p" }`, `{"key_provider": {"pbkdf2": {"a": {"passphrase": "p"}}}}`} {
		if got := NewKeyring([]string{"TF_ENCRYPTION=" + config}).passphrases; !slices.Equal(got, []string{"p"}) {
			t.Errorf("%s gave %q", config, got)
		}
	}
	state, err := Read(bytes.NewReader(data), Options{Keys: NewKeyring([]string{"TF_ENCRYPTION=not { hcl"})})
	if !errors.Is(err, ErrEncrypted) || state.Serial != 1 || state.Lineage != want.Lineage {
		t.Errorf("without a passphrase: %+v, %v", state, err)
	}
	costly := base64.StdEncoding.EncodeToString([]byte(`{"salt":"AA==","iterations":2000000000,"hash_function":"sha512","key_length":32}`))
	_, err = Read(strings.NewReader(`{"meta":{"k":"`+costly+`"},"encrypted_data":"AAAA"}`), Options{Keys: NewKeyring([]string{"STATEAUDIT_PASSPHRASE=p"})})
	if !errors.Is(err, ErrEncrypted) || !strings.Contains(err.Error(), "past the limit") {
		t.Errorf("a costly key: %v", err)
	}
}

func TestCorpusCounts(t *testing.T) {
	dir := os.Getenv("STATEAUDIT_CORPUS")
	if dir == "" {
		t.Skip("STATEAUDIT_CORPUS is not set")
	}
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma = '\t'
	rows, csvErr := reader.ReadAll()
	if err := errors.Join(err, csvErr); err != nil || len(rows) < 2 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows[1:] {
		data, err := os.ReadFile(filepath.Join(dir, row[0]))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Read(bytes.NewReader(data), Options{}); errors.Is(err, ErrLookAlike) && strings.Contains(row[0], "backend-record") {
			continue
		}
		s := mustRead(t, data)
		got := fmt.Sprintf("%d\t%s\t%d\t%d\t%d\t%d", s.Format, s.TerraformVersion, s.Serial, s.Managed, s.Data, len(s.Outputs))
		if got != strings.Join(row[1:], "\t") || len(s.Resources) != s.Managed+s.Data || !Sniff(data[:min(len(data), SniffSize)]) {
			t.Errorf("%q: got %s, %d resources", row, got, len(s.Resources))
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fixture(f, "tainted-deposed.tfstate"))
	f.Add([]byte(`{"version":3,"serial":1,"modules":[{"path":["root"],"resources":{"a.b":{"primary":{"attributes":{"x.#":"1","x.0.y.%":"1","x.0.y.k":"v"}}}}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		Sniff(data)
		whole, err := Read(bytes.NewReader(data), Options{Mask: mask.New()})
		if err != nil {
			return
		}
		counted, err := Read(bytes.NewReader(data), Options{})
		if err != nil || counted.Managed != whole.Managed || counted.Data != whole.Data || len(whole.Resources) != whole.Managed+whole.Data {
			t.Fatalf("counting gave %+v, %v; decoding gave %+v", counted, err, whole)
		}
	})
}
