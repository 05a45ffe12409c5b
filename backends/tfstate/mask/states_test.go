package mask_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stateaudit/backends/tfstate"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
	"stateaudit/internal/synth"
)

// BenchmarkRead is the work that security does on each state, decoding included.
func BenchmarkRead(b *testing.B) {
	state, m := synth.State{Resources: 50}.Bytes(), mask.New()
	b.SetBytes(int64(len(state)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := tfstate.Read(bytes.NewReader(state), tfstate.Options{Mask: m, Each: func(*tfstate.Resource) {}}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkAttributes is the masking alone.
func BenchmarkAttributes(b *testing.B) {
	text, m := synth.State{Resources: 50}.Bytes(), mask.New()
	state, err := value.Parse(text)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		for _, r := range state.Get("resources").Items {
			m.Attributes(r.Get("type").Str(), r.Get("instances").Index(0).Member("attributes"), nil)
		}
	}
}

// TestCorpusSecrets holds every secret that is reported in the states of other projects to a list that was read through.
func TestCorpusSecrets(t *testing.T) {
	corpus := os.Getenv("STATEAUDIT_CORPUS")
	if corpus == "" {
		t.Skip("STATEAUDIT_CORPUS is not set")
	}
	files, _ := filepath.Glob(filepath.Join(corpus, "*", "*.tfstate"))
	var got []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if state, err := tfstate.Read(bytes.NewReader(data), tfstate.Options{Mask: mask.New()}); err == nil {
			for _, s := range state.Secrets {
				got = append(got, fmt.Sprintf("%s %s %s: %s", filepath.Base(file), s.Address, s.Path, s.Kind))
			}
		}
	}
	want := []string{
		"apprun.tfstate sakuracloud_container_registry.myregistry user[0].password: password",
		"basic.tfstate output.a_sensitive_value : value marked sensitive",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
