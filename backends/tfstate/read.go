package tfstate

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"stateaudit/backends"
	"stateaudit/backends/tfstate/mask"
	"stateaudit/backends/value"
)

// MaxSize is the largest state that is read, after any decompression.
const MaxSize = 1 << 30

// What Read may find in place of a state. Each comes inside a *backends.Problem.
var (
	ErrBlank     = errors.New("no content")
	ErrCorrupt   = errors.New("corrupt")
	ErrNotState  = errors.New("not a state")
	ErrLookAlike = errors.New("a backend record, as in .terraform/terraform.tfstate")
	ErrEncrypted = errors.New("encrypted") // the State still has its Header
)

// Options says how much of a state to read. The zero value counts instances and names outputs.
type Options struct {
	// Mask hides secrets and learns them. Without it no value is kept.
	Mask *mask.Masker
	// Wants picks the resources that are decoded at all, by type; nil picks all.
	Wants func(Address) bool
	// Each, if set, takes the decoded instances in place of State.Resources.
	// The attributes that it sees are good only until it returns.
	Each func(*Resource)
	// Keys opens encrypted states.
	Keys *Keyring
}

// Read decodes a state. No error quotes the input; a reader that fails looks like a corrupt state.
func Read(r io.Reader, options Options) (*State, error) {
	source := &io.LimitedReader{R: r, N: MaxSize + 1}
	d := &decoder{Decoder: value.NewDecoder(asUTF8(source)), Options: options, seen: map[string]bool{}}
	defer d.Release()
	err := d.Members(d.member)
	if err == nil {
		err = d.End()
	}
	switch {
	case source.N == 0:
		return nil, TooLarge()
	case err != nil:
		return nil, d.malformed(err)
	case d.seen["encrypted_data"]:
		return d.decrypt()
	}
	return d.finish()
}

type decoder struct {
	*value.Decoder
	Options
	state     State
	envelope  envelope
	seen      map[string]bool // top-level members
	instances []instance      // of the resource being read
}

func (d *decoder) member(name string) (err error) {
	if stateMembers[name] {
		d.seen[name] = true
	}
	switch name {
	case "version":
		var version uint64
		version, err = d.number()
		d.state.Format = int(min(version, 1<<20))
	case "serial":
		d.state.Serial, err = d.number()
	case "terraform_version":
		d.state.TerraformVersion, err = d.text()
	case "lineage":
		d.state.Lineage, err = d.text()
	case "outputs":
		err = d.Members(d.output)
	case "resources":
		err = d.Elements(d.resource)
	case "check_results":
		err = d.Elements(d.check)
	case "modules":
		err = d.Elements(d.legacyModule)
	case "meta":
		d.envelope.meta, err = d.Value()
	case "encrypted_data":
		d.envelope.data, err = d.text()
	default:
		err = d.SkipValue()
	}
	return err
}

func (d *decoder) finish() (*State, error) {
	format := d.state.Format
	switch {
	case !d.seen["version"] || !identified(d.seen) && !d.seen["resources"] && !d.seen["modules"] && !d.seen["backend"]:
		return nil, &backends.Problem{Cause: ErrNotState, Reason: "it is JSON, but not a raw state", Fix: "Save a state with terraform state pull, not terraform show -json."}
	case (d.seen["backend"] || d.seen["state_store"]) && d.state.Empty():
		return nil, &backends.Problem{Cause: ErrLookAlike, Reason: "it records a backend's settings and is not a state", Fix: "Name the bucket that it points to."}
	case format < 1 || format > 4:
		return nil, &backends.Problem{Reason: fmt.Sprintf("state format %d is not supported; formats 1 to 4 are", format), Fix: "Upgrade stateaudit."}
	case format == 4 && d.seen["modules"] || format < 4 && d.seen["resources"]:
		return nil, corrupt(fmt.Sprintf("its layout is not that of format %d", format))
	}
	state := d.state // a copy, so that the decoder's buffers can go
	return &state, nil
}

func (d *decoder) malformed(err error) error {
	offset, depth := d.InputOffset(), d.StackDepth()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, depth = syntax.ByteOffset, strings.Count(string(syntax.JSONPointer), "/")
	}
	switch {
	case errors.Is(err, io.EOF) && d.StackDepth() == 0:
		return &backends.Problem{Cause: ErrBlank, Reason: "the object is empty", Fix: restoreFix}
	case errors.Is(err, value.ErrTooDeep) || depth > value.MaxDepth:
		return corrupt("it is " + value.ErrTooDeep.Error())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return corrupt("it is truncated")
	default:
		return corrupt(fmt.Sprintf("it is not valid state JSON at byte %d", offset))
	}
}

const restoreFix = "Restore an earlier version of the object, or remove it if it is no state."

func corrupt(why string) error {
	return &backends.Problem{Cause: ErrCorrupt, Reason: "the state is corrupt: " + why, Fix: restoreFix}
}

// text reads a string; null is empty.
func (d *decoder) text() (string, error) {
	v, err := d.Value()
	if err == nil && v.Kind != value.String && v.Kind != value.Null {
		err = value.ErrShape
	}
	return v.Text, err
}

func (d *decoder) number() (uint64, error) {
	v, err := d.Value()
	if err != nil {
		return 0, err
	}
	if v.Kind != value.Number {
		return 0, value.ErrShape
	}
	return strconv.ParseUint(v.Text, 10, 64)
}

// addOutput masks an output and adds it to the state.
func (d *decoder) addOutput(output Output) {
	if d.Mask == nil {
		output.Value, output.Type = value.Value{Kind: value.Unknown}, value.Value{}
	} else {
		d.addSecrets(Secret{Address: "output." + output.Name}, d.Mask.Output(output.Name, &output.Value, output.Sensitive))
	}
	d.state.Outputs = append(d.state.Outputs, output)
}

func (d *decoder) count(address Address, instances int) {
	if address.Data {
		d.state.Data += instances
	} else {
		d.state.Managed += instances
	}
}

func (d *decoder) wants(address Address) bool {
	return d.Mask != nil && (d.Wants == nil || d.Wants(address))
}

// addResource masks an instance and adds what is kept of it to the state.
func (d *decoder) addResource(r *Resource, marked []value.Path) {
	if secrets := d.Mask.Attributes(r.Type, &r.Attributes, marked); len(secrets) > 0 {
		d.addSecrets(Secret{Address: r.String(), Of: r.Address}, secrets)
	}
	r.ID, r.ARN = r.Attributes.Get("id").Str(), r.Attributes.Get("arn").Str()
	if d.Each != nil {
		d.Each(r)
		return
	}
	r.Attributes, r.Types = r.Attributes.Clone(), r.Types.Clone() // they may be borrowed
	d.state.Resources = append(d.state.Resources, *r)
}

func (d *decoder) addSecrets(place Secret, secrets []mask.Secret) {
	for _, place.Secret = range secrets {
		d.state.Secrets = append(d.state.Secrets, place)
	}
}
