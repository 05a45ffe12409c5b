package tfstate

import (
	"bytes"
	"testing"

	"stateaudit/backends/tfstate/mask"
	"stateaudit/internal/synth"
)

// BenchmarkRead reads a hundred states of fifty real AWS resources.
func BenchmarkRead(b *testing.B) {
	var states [][]byte
	for i := range 100 {
		states = append(states, synth.State{First: 50 * i, Resources: 50}.Bytes())
	}
	for name, masker := range map[string]func() *mask.Masker{"count": func() *mask.Masker { return nil }, "mask": mask.New} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(bytes.Join(states, nil))))
			for b.Loop() {
				options := Options{Mask: masker(), Each: func(*Resource) {}}
				for _, state := range states {
					if _, err := Read(bytes.NewReader(state), options); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
