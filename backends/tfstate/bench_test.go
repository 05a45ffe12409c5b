package tfstate

import (
	"bytes"
	"fmt"
	"testing"

	"stateaudit/backends/tfstate/mask"
)

// BenchmarkRead reads a state made of many copies of twenty real AWS resources.
func BenchmarkRead(b *testing.B) {
	head, rest, _ := bytes.Cut(fixture(b, "aws-20-resources.tfstate"), []byte(`"resources": [`))
	resources := rest[:bytes.LastIndex(rest, []byte("]"))]
	data := fmt.Appendf(nil, `%s"resources": [%s%s]}`, head, bytes.Repeat(fmt.Appendf(nil, "%s,", resources), 100), resources)
	for name, options := range map[string]Options{"count": {}, "mask": {Mask: mask.New(), Each: func(*Resource) {}}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := Read(bytes.NewReader(data), options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
