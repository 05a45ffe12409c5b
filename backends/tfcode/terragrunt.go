package tfcode

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	unitFile    = "terragrunt.hcl"
	stackFile   = "terragrunt.stack.hcl"
	stackFolder = ".terragrunt-stack" // where a stack's units are generated
)

// OrderOnly is the address of the links that a dependencies block makes, which read nothing.
const OrderOnly = "dependencies"

// unit is a folder that Terragrunt runs.
type unit struct {
	path   string
	source string // the folder of the module that it deploys; empty for its own folder
	remote bool   // its source is not at hand
	pinned bool   // its source names a git revision, which the work tree may not match
}

// noteUnread lists, as not checked, the Terragrunt files in a folder whose kind is not read.
func (f *files) noteUnread(dir string) {
	const jsonFile = unitFile + ".json"
	if f.has(dir, stackFile) && !f.has(dir, stackFolder) {
		f.report(Problem{Pos: Pos{File: filepath.Join(dir, stackFile)}, Reason: "the stack's units are not generated", Fix: "Run `terragrunt stack generate` to have them checked."})
	}
	if f.has(dir, jsonFile) {
		f.report(Problem{Pos: Pos{File: filepath.Join(dir, jsonFile)}, Reason: "Terragrunt's JSON syntax is not read", Fix: "Write the unit as " + unitFile + " to have it checked."})
	}
}

// markTemplates finds the units of which a stack has generated a copy that is among the roots.
func (f *files) markTemplates(roots []*Root) {
	byFile, stacks := map[string]*Root{}, map[string]bool{}
	for _, root := range roots {
		if root.unit == nil {
			continue
		}
		byFile[f.abs(root.unit.path)] = root
		if at := strings.LastIndex("/"+root.Dir, "/"+stackFolder+"/"); at >= 0 {
			stacks[filepath.Clean(root.Dir[:at])] = true
		}
	}
	for dir := range stacks {
		if !f.has(dir, stackFile) {
			continue
		}
		stack := Claim{Root: &Root{Dir: dir, unit: &unit{path: filepath.Join(dir, stackFile)}, files: f}}.Evaluate().unitConfig()
		for _, block := range blocksOf(stack.body, "unit") {
			source, local := stack.open(stack.frame().argument(block.Body, "source"))
			path, known := stack.frame().argument(block.Body, "path").string()
			generated := byFile[f.abs(filepath.Join(dir, stackFolder, path, unitFile))]
			if template := byFile[f.abs(source)]; local && known && template != nil && generated != nil {
				template.Template = true
			}
		}
	}
}

// readUnits finds the units among the folders, and the modules that are only parts of units:
// their sources, and the folders of the files that they include.
func (l *loader) readUnits(modules []*module) (units map[*module]*unit, parts map[*module]bool) {
	units, parts = map[*module]*unit{}, map[*module]bool{}
	for _, m := range modules {
		if l.has(m.dir, unitFile) {
			units[m] = &unit{path: filepath.Join(m.dir, unitFile)}
		}
	}
	var parents []*module
	for m, u := range units {
		root := &Root{Dir: m.dir, unit: u, files: l.files}
		for _, include := range (Claim{Root: root}).Evaluate().unitConfig().includes() {
			if filepath.Base(include.path) == unitFile {
				parents = append(parents, l.module(filepath.Dir(include.path)))
			}
		}
		if u.findSource(root); u.source != "" {
			parts[l.module(u.source)] = true
		}
	}
	for _, m := range parents {
		delete(units, m)
		parts[m] = true
	}
	return units, parts
}

// findSource takes the local branch of a source that an environment variable switches.
func (u *unit) findSource(root *Root) {
	for _, distrust := range []bool{false, true} {
		e := Claim{Root: root}.Evaluate()
		e.distrust = distrust
		config, block := e.unitConfig().block("terraform", "source")
		if block == nil {
			return
		}
		for _, pattern := range config.frame().argument(block.Body, "source").patterns() {
			address, revision, _ := strings.Cut(strings.TrimPrefix(string(pattern), "git::"), "?")
			if dir := resolve(root.Dir, strings.TrimPrefix(address, "file://")); root.files.inside(dir) && isDir(dir) {
				if u.pinned = revision != ""; root.files.abs(dir) != root.files.abs(root.Dir) {
					u.source = root.files.shorten(dir, root.Dir)
				}
				return
			}
		}
	}
	u.remote = true
}

// shorten spells an absolute path from a folder, so that it starts like the folder does.
func (f *files) shorten(path, dir string) string {
	if rel, err := filepath.Rel(f.abs(dir), f.abs(path)); err == nil {
		return filepath.Join(dir, rel)
	}
	return path
}

// unitModule is the code that Terragrunt would run: the source, the unit's own files, and those that it generates.
func (l *loader) unitModule(root *Root, own *module) *module {
	u, config := root.unit, Claim{Root: root}.Evaluate().unitConfig()
	root.Pinned, root.Partial = u.pinned, u.remote || slices.ContainsFunc(config.chain(), func(c *unitConfig) bool { return c.broken })
	if u.remote {
		l.report(Problem{Pos: Pos{File: u.path}, Reason: "the unit's source is not in this checkout", Fix: "Scan with its state, which shows its outputs."})
	}
	m := own
	if u.source != "" {
		if m = l.module(u.source); len(own.blocks)+len(own.locals) > 0 || own.backend != nil || own.broken {
			m = l.readPruned(u.source, own.dir)
		}
	}
	generated := config.generated()
	if generated != nil {
		m = m.clone()
	}
	for _, file := range generated {
		body, _ := parseSource(file.File, file.src)
		if body == nil {
			root.Partial = root.Partial || file.outputs
			continue
		}
		for _, block := range body.Blocks {
			l.addBlock(m, block, file.src, false)
		}
	}
	return m
}

type generatedFile struct {
	Pos
	outputs bool   // it may declare some
	src     []byte // after enough empty lines to number it as the file that holds it does
}

// generated lists the generated files that may hold a backend, a link or an output.
func (c *unitConfig) generated() []generatedFile {
	var all []generatedFile
	c.eachLabelled("generate", func(holder *unitConfig, block *hclsyntax.Block) {
		f, contents := holder.frame(), block.Body.Attributes["contents"]
		path := string(f.argument(block.Body, "path").pattern())
		if contents == nil || !isCodeFile(path) {
			return
		}
		at, src := posOf(contents.NameRange), string(f.eval(contents.Expr).pattern())
		if outputs := strings.Contains(path+src, "output"); outputs || strings.Contains(src, "backend") {
			all = append(all, generatedFile{at, outputs, []byte(strings.Repeat("\n", at.Line) + src + "\n")})
		}
	})
	return all
}

// backend is the unit's remote_state, as a block or as an attribute.
func (u *unit) backend(e *Evaluation) (declaration, bool) {
	for _, c := range e.unitConfig().chain() {
		var state value
		var at Pos
		if blocks := blocksOf(c.body, "remote_state"); blocks != nil {
			state, at = c.frame().body(blocks[0].Body), posOf(blocks[0].TypeRange)
		} else if attr := c.body.Attributes["remote_state"]; attr != nil {
			state, at = c.frame().eval(attr.Expr), posOf(attr.NameRange)
		} else {
			continue
		}
		config := state.index(text("config")).settled()
		d := declaration{at: at, kind: state.index(text("backend")).pattern().text(), arguments: settingsOf(config)}
		d.uncertain = config.summary().inner&assumed != 0
		return d, true
	}
	return declaration{}, false
}

// walk evaluates everything in which the unit may read a dependency.
func (c *unitConfig) walk() {
	c.attribute("dependency")
	for _, holder := range c.chain() {
		f := holder.frame()
		if attr := holder.body.Attributes["generate"]; attr != nil {
			f.eval(attr.Expr).escape()
		}
		for _, block := range holder.body.Blocks {
			switch block.Type {
			case "dependencies":
				for _, path := range f.argument(block.Body, "paths").elements(listKind).values() {
					f.link(&Link{Pos: posOf(block.TypeRange), Address: OrderOnly, Unit: c.folder(path)})
				}
			case "generate", "terraform", "remote_state":
				f.body(block.Body).escape()
			}
		}
	}
	if inputs := c.attribute("inputs"); inputs.isOutputs() || c.claim.Root.Partial {
		inputs.escape()
	}
}

func (c *unitConfig) folder(path value) Pattern {
	return Pattern(filepath.ToSlash(resolve(c.dir, strings.TrimSuffix(string(path.shown().pattern()), unitFile))))
}

// dependencies gives the dependency blocks, by name. A mock excuses nothing, unless the outputs are never read.
func (c *unitConfig) dependencies() value {
	var items []item
	c.eachLabelled("dependency", func(holder *unitConfig, block *hclsyntax.Block) {
		f, name := holder.frame(), block.Labels[0]
		argument := func(argument string) value {
			from, merged := c.labelledWith("dependency", name, argument)
			if merged == nil || merged != block && from.strategy != "deep" && argument != "config_path" {
				return null
			}
			return from.frame().argument(merged.Body, argument)
		}
		if enabled := argument("enabled"); !enabled.isNull() {
			f = f.under(enabled, true)
		}
		l := &Link{Pos: posOf(block.TypeRange), Address: "dependency." + name}
		if path := argument("config_path"); !path.isNull() {
			l.Unit = c.folder(path)
		}
		mocks := argument("mock_outputs")
		for _, mock := range mocks.elements(objectKind).items {
			l.Mocks = append(l.Mocks, mock.key)
		}
		if skipped, _ := argument("skip_outputs").bool(); skipped || f.need == Latent {
			l.defaults = mocks
		}
		items = append(items, item{name, f.link(l)})
	})
	return objectOf(items...)
}
