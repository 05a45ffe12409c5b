package tfcode

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// loader holds what one Load shares between its goroutines.
type loader struct {
	*files
	modules memo[*module]
}

// Load reads all code under dirs. It fails only if a folder cannot be opened, a
// mapping is wrong or ctx ends; faults in the code itself are Code.Problems.
func Load(ctx context.Context, dirs []string, opts Options) (*Code, error) {
	files, err := newFiles(dirs)
	if err != nil {
		return nil, err
	}
	l := &loader{files: files}
	folders := l.codeFolders(dirs)
	mappings, err := l.mappingsByFolder(opts.Mappings, dirs)
	if err != nil {
		return nil, err
	}
	modules := make([]*module, len(folders))
	if err := inParallel(ctx, len(folders), func(i int) { modules[i] = l.module(folders[i]) }); err != nil {
		return nil, err
	}
	code := &Code{Roots: l.findRoots(modules, mappings), StateFiles: l.trackedStates(dirs)}
	if err := inParallel(ctx, len(code.Roots), func(i int) { l.readRoot(code.Roots[i]) }); err != nil {
		return nil, err
	}
	l.markTemplates(code.Roots)
	code.modules = withCalled(modules, code.Roots)
	code.claims = indexClaims(code.Roots, files)
	code.reads = sync.OnceValue(code.indexReads)
	code.Problems = sortProblems(files.problems)
	return code, nil
}

func inParallel(ctx context.Context, n int, work func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { work(i); return nil })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (l *loader) module(dir string) *module {
	return l.modules.get(l.abs(dir), func() *module { return l.readPruned(dir) })
}

// skippedFolders hold tools' working copies, not the user's code.
var skippedFolders = []string{".git", ".terraform", ".terragrunt-cache", ".external_modules", ".venv", "node_modules"}

// codeFolders lists the folders that hold code, each once. Links to folders are not followed.
func (l *loader) codeFolders(dirs []string) []string {
	var folders []string
	seen := map[string]bool{}
	var walk func(dir, target string)
	walk = func(dir, target string) {
		if seen[target] {
			return
		}
		seen[target] = true
		entries := l.list(dir)
		if holdsCode(entries) {
			folders = append(folders, dir)
		}
		l.noteUnread(dir)
		for _, entry := range entries {
			if entry.IsDir() && !slices.Contains(skippedFolders, entry.Name()) {
				walk(filepath.Join(dir, entry.Name()), filepath.Join(target, entry.Name()))
			}
		}
	}
	for _, dir := range dirs {
		walk(filepath.Clean(dir), l.canonical(dir))
	}
	slices.Sort(folders)
	return folders
}

func holdsCode(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && (isCodeFile(e.Name()) || e.Name() == unitFile) })
}

// findRoots picks the Terragrunt units, and the modules that are mapped, have a backend or are called by nothing.
func (l *loader) findRoots(modules []*module, mappings map[string][]Mapping) []*Root {
	units, parts := l.readUnits(modules)
	called := l.calledModules(modules)
	var roots []*Root
	for _, m := range modules {
		root := &Root{Dir: filepath.ToSlash(m.dir), mappings: mappings[l.abs(m.dir)], unit: units[m], files: l.files}
		if root.unit != nil || root.mappings != nil || !parts[m] && (m.backend != nil || !called[m]) {
			roots = append(roots, root)
		}
	}
	return roots
}

// calledModules finds those that another calls, but for one in each cycle of calls that nothing else reaches.
func (l *loader) calledModules(modules []*module) map[*module]bool {
	called, reached := map[*module]bool{}, map[*module]bool{}
	for _, m := range modules {
		for _, callee := range l.callees(m) {
			called[callee] = true
		}
	}
	var reach func(m *module)
	reach = func(m *module) {
		if !reached[m] {
			reached[m] = true
			for _, callee := range l.callees(m) {
				reach(callee)
			}
		}
	}
	for _, inCycles := range []bool{false, true} {
		for _, m := range modules {
			if !reached[m] && (inCycles || !called[m] || m.backend != nil) {
				called[m] = false
				reach(m)
			}
		}
	}
	return called
}

func (l *loader) callees(m *module) (callees []*module) {
	for _, block := range m.calls {
		if dir, local := l.localSource(m, block); local && isDir(dir) {
			callees = append(callees, l.module(dir))
		}
	}
	return callees
}

func (l *loader) readRoot(root *Root) {
	m := l.module(filepath.FromSlash(root.Dir))
	if root.unit != nil {
		m = l.unitModule(root, m)
	}
	l.buildTree(root, m)
	root.Backends = root.findBackends()
	for _, path := range l.autoVarFiles(root.Dir) {
		l.settings(path) // for its problem, whether or not a variable is ever asked for
	}
}

// withCalled adds the modules that roots reach outside the code folders, or downloaded.
func withCalled(modules []*module, roots []*Root) []*module {
	seen := map[*module]bool{}
	for _, m := range modules {
		seen[m] = true
	}
	for _, root := range roots {
		for c := range root.tree.all() {
			if !seen[c.module] {
				seen[c.module] = true
				modules = append(modules, c.module)
			}
		}
	}
	return modules
}

func sortProblems(problems []Problem) []Problem {
	problems = slices.Clone(problems)
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Or(a.Compare(b.Pos), strings.Compare(a.Reason, b.Reason)) })
	return slices.Compact(problems)
}
