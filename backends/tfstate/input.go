package tfstate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stateaudit/backends"
	"stateaudit/backends/value"
)

// SniffSize is how much of an object Sniff needs.
const SniffSize = 8 << 10

// stateMembers is every top-level member that a state or its envelope has.
var stateMembers = map[string]bool{
	"version": true, "terraform_version": true, "serial": true, "lineage": true, "outputs": true, "resources": true,
	"check_results": true, "modules": true, "remote": true, "backend": true, "state_store": true,
	"meta": true, "encrypted_data": true, "encryption_version": true,
}

// Sniff reports whether an object that starts with head is worth reading as a
// state. A state whose members were sorted shows little of itself in its head,
// so one is also anything that has shown only a state's members so far.
func Sniff(head []byte) bool {
	d := value.NewDecoder(asUTF8(bytes.NewReader(head)))
	defer d.Release()
	seen, foreign := map[string]bool{}, false
	err := d.Members(func(name string) error {
		seen[name], foreign = true, foreign || !stateMembers[name]
		return d.SkipValue()
	})
	versioned := seen["version"] || seen["encrypted_data"]
	sorted := seen["check_results"] || seen["encrypted_data"] || seen["lineage"] || seen["outputs"]
	return versioned && identified(seen) || sorted && !foreign && errors.Is(err, io.ErrUnexpectedEOF)
}

func identified(seen map[string]bool) bool {
	return seen["serial"] || seen["lineage"] || seen["terraform_version"]
}

// asUTF8 follows a byte-order mark, such as PowerShell puts on terraform state pull > file.
func asUTF8(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 16)
	if head, _ := buffered.Peek(1); string(head) == "{" { // as Terraform writes it, so spare it two copies
		return buffered
	}
	return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
}

// TooLarge refuses an object past MaxSize.
func TooLarge() error {
	return &backends.Problem{
		Reason: fmt.Sprintf("the state is larger than the limit of %d MiB", MaxSize>>20),
		Fix:    "Split the state, or move the object out of the source if it is no state.",
	}
}
