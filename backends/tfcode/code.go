// Package tfcode reads Terraform, OpenTofu and Terragrunt code: its roots, the
// states they write, the outputs they read and the resources they declare.
// It executes and downloads nothing; what it cannot work out stays unknown.
package tfcode

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
)

// The stated limits. Passing one gives a gap, never a hang.
const (
	maxFileBytes   = 8 << 20   // of one file, or of one computed string
	maxTokens      = 1_000_000 // words and symbols in one file
	maxNesting     = 200       // brackets within one another
	maxOperators   = 5_000     // in one expression
	maxPieces      = 10_000    // lines of one string; a $ or % starts a piece too
	maxDigits      = 1_000     // of one number
	maxDepth       = 20_000    // expressions and references that wait on one another
	maxModuleDepth = 32        // modules calling modules
	maxModuleCalls = 10_000    // module blocks reached from one root
	maxInstances   = 10_000    // of one count, for_each or generated list
	maxSteps       = 5_000_000 // expressions and elements evaluated for one root and workspace
)

// heavyStep is what a link, a read or a module instance counts for among the steps, by the memory that it keeps.
const heavyStep = 50

// Code is everything found under the folders given to Load. It is safe for concurrent use.
type Code struct {
	Roots      []*Root   // sorted by folder
	Problems   []Problem // sorted by file and line
	StateFiles []string  // state files that git tracks, sorted

	modules []*module
	claims  claimIndex
	reads   func() readIndex
}

// Options are the user's own statements about the code.
type Options struct {
	Mappings []Mapping
}

// Mapping says what a pipeline passes to one root module. A root may have several.
// With State or BackendConfig it names one of the root's states, in place of those
// that the code shows; without, it only adds variables and reads to them.
type Mapping struct {
	// Root is the root's folder: absolute, or relative to the working directory or to a code folder.
	Root string `yaml:"root"`
	// State is the default workspace's state: s3://bucket/key, gs://bucket/prefix or a local path.
	State string `yaml:"state,omitempty"`
	// BackendConfig lists -backend-config files, relative to Root.
	BackendConfig []string `yaml:"backend_config,omitempty"`
	// Workspaces limits the mapping to these workspaces, and says that they exist.
	Workspaces []string `yaml:"workspaces,omitempty"`
	// VarFiles lists -var-file files, relative to Root.
	VarFiles []string `yaml:"var_files,omitempty"`
	// Vars are -var values.
	Vars map[string]string `yaml:"vars,omitempty"`
	// Reads gives the state that a terraform_remote_state block reads, by the block's name or address.
	Reads map[string]string `yaml:"reads,omitempty"`
}

// Pos is a place in the code. File starts with the folder that was given to Load.
type Pos struct {
	File string
	Line int // 0 for a whole file or folder
}

func posOf(r hcl.Range) Pos { return Pos{File: filepath.ToSlash(r.Filename), Line: r.Start.Line} }

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Compare orders places by file, then line.
func (p Pos) Compare(other Pos) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.Line, other.Line))
}

// Problem is code that was not read. Its texts quote no source and no value.
type Problem struct {
	Pos
	Reason string
	Fix    string
	Gap    bool // false for what is merely not checked, such as a module not downloaded
}

// Root is a root module or a Terragrunt unit: a folder that has a backend, or that nothing calls.
type Root struct {
	Dir      string     // slash-separated, starting with the folder given to Load
	Backends []*Backend // at least one; several where side files or mappings give several states
	// Partial is set when some of the root module's own code is not at hand,
	// so nothing follows from what the root seems to lack.
	Partial bool
	// Pinned is set when Terragrunt deploys a git revision of the module, which the work tree may not match.
	Pinned bool
	// Template is set for a Terragrunt unit that a stack has copied. It may still be run where it lies.
	Template bool
	// Missing lists the module calls, at any depth, whose code is absent or partly unreadable.
	Missing []MissingModule

	tree     *call
	mappings []Mapping
	unit     *unit // nil without Terragrunt
	files    *files
	wired    memo[wiring]
}

// MissingModule is a module call whose resources are not all known.
type MissingModule struct {
	Pos
	Address string // without instance keys: module.a.module.b
}

// Outputs gives the place of each output that the root declares.
func (r *Root) Outputs() map[string]Pos {
	outputs := map[string]Pos{}
	for name, block := range r.tree.module.outputs {
		outputs[name] = posOf(block.TypeRange)
	}
	return outputs
}

// Program is the command that runs the root: terraform, tofu or terragrunt.
func (r *Root) Program() string {
	switch {
	case r.unit != nil:
		return "terragrunt"
	case r.tree.module.tofu:
		return "tofu"
	}
	return "terraform"
}
