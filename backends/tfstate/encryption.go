package tfstate

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"hash"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"stateaudit/backends"
	"stateaudit/backends/value"
)

// The file sets the cost of its own key, so the cost is capped. OpenTofu's default is 600,000.
const (
	maxIterations   = 10_000_000
	maxKeyProviders = 4
)

// Keyring holds the passphrases that may open OpenTofu's encrypted states.
type Keyring struct {
	passphrases []string
	derived     sync.Map // of derivation to func() []byte
}

// NewKeyring takes passphrases from an environment: STATEAUDIT_PASSPHRASE,
// any variable whose name starts with that, and OpenTofu's own TF_ENCRYPTION.
func NewKeyring(environ []string) *Keyring {
	keys := &Keyring{}
	for _, entry := range slices.Sorted(slices.Values(environ)) {
		name, text, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "STATEAUDIT_PASSPHRASE") && text != "" {
			keys.passphrases = append(keys.passphrases, text)
		} else if name == "TF_ENCRYPTION" {
			keys.passphrases = append(keys.passphrases, configuredPassphrases(text)...)
		}
	}
	return keys
}

// configuredPassphrases finds the literal passphrases in an encryption configuration.
func configuredPassphrases(config string) (passphrases []string) {
	file, _ := hclsyntax.ParseConfig([]byte(config), "", hcl.InitialPos)
	if strings.HasPrefix(strings.TrimSpace(config), "{") {
		file, _ = hcljson.Parse([]byte(config), "")
	}
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "key_provider", LabelNames: []string{"type", "name"}}}})
	for _, block := range content.Blocks {
		attributes, _ := block.Body.JustAttributes()
		if attribute := attributes["passphrase"]; attribute != nil {
			if v, diags := attribute.Expr.Value(nil); !diags.HasErrors() && v.Type() == cty.String && !v.IsNull() {
				passphrases = append(passphrases, v.AsString())
			}
		}
	}
	return passphrases
}

// envelope is what an encrypted state holds beside its serial and lineage.
type envelope struct {
	meta value.Value
	data string
}

// derivation is the pbkdf2 key provider's metadata, and a passphrase to try with it.
type derivation struct {
	Salt       string `json:"salt"`
	Iterations int    `json:"iterations"`
	Hash       string `json:"hash_function"`
	KeyLength  int    `json:"key_length"`
	passphrase string
}

func (d *decoder) decrypt() (*State, error) {
	plain, err := d.Keys.open(d.envelope)
	if err != nil {
		return &State{Summary: Summary{Header: Header{Serial: d.state.Serial, Lineage: d.state.Lineage, Encrypted: true}}}, err
	}
	inner := d.Options
	inner.Keys = nil // an envelope never holds another
	state, err := Read(bytes.NewReader(plain), inner)
	if state != nil {
		state.Encrypted = true
	}
	return state, err
}

func (k *Keyring) open(e envelope) ([]byte, error) {
	sealed, err := base64.StdEncoding.DecodeString(e.data)
	if err != nil {
		return nil, corrupt("its encrypted data is not base64")
	}
	derivations := e.derivations()
	switch {
	case len(derivations) == 0:
		return nil, encrypted("with a key provider other than pbkdf2", "Save it with tofu state pull and audit that file.")
	case len(derivations) > maxKeyProviders || slices.ContainsFunc(derivations, func(d derivation) bool { return d.Iterations > maxIterations }):
		return nil, encrypted(fmt.Sprintf("past the limit of %d keys of %d iterations", maxKeyProviders, maxIterations), "Save it with tofu state pull and audit that file.")
	case k == nil || len(k.passphrases) == 0:
		return nil, encrypted("and no passphrase was given", passphraseFix)
	}
	for _, derivation := range derivations {
		for _, derivation.passphrase = range k.passphrases {
			derive, _ := k.derived.LoadOrStore(derivation, sync.OnceValue(derivation.key))
			if plain, err := unseal(derive.(func() []byte)(), sealed); err == nil {
				return plain, nil
			}
		}
	}
	return nil, encrypted("and no given passphrase opens it", passphraseFix+" A method that sets aad is not supported.")
}

const passphraseFix = "Set STATEAUDIT_PASSPHRASE to its passphrase, or TF_ENCRYPTION as for tofu."

func encrypted(how, fix string) error {
	return &backends.Problem{Cause: ErrEncrypted, Reason: "the state is encrypted by OpenTofu " + how, Fix: fix}
}

// derivations goes by content, since an alias can hide a key provider's type.
func (e envelope) derivations() (all []derivation) {
	for _, entry := range e.meta.Items {
		var d derivation
		document, err := base64.StdEncoding.DecodeString(entry.Str())
		if err == nil && json.Unmarshal(document, &d) == nil && d.Iterations > 0 && d.KeyLength <= 32 {
			all = append(all, d)
		}
	}
	return all
}

// key is nil if the metadata is unusable, and then opens nothing.
func (d derivation) key() []byte {
	function, known := map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New}[d.Hash]
	salt, err := base64.StdEncoding.DecodeString(d.Salt)
	if !known || err != nil {
		return nil
	}
	key, _ := pbkdf2.Key(function, d.passphrase, salt, d.Iterations, d.KeyLength)
	return key
}

func unseal(key, sealed []byte) ([]byte, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block) // takes the nonce from the front
	if err != nil {
		return nil, err
	}
	return gcm.Open(nil, nil, sealed, nil)
}
