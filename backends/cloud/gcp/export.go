package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
)

func exportFix(of content) string {
	return "Save one, without --asset-types, and pass it with --inventory: gcloud asset list --project=PROJECT " + of.flag + " --format=json"
}

// readExports takes each file to be as old as its last change.
func (e *estate) readExports(ctx context.Context, paths []string) {
	for _, path := range paths {
		if err := e.readExport(ctx, path); err != nil {
			e.fail(failure(err, "", true))
		}
	}
	switch {
	case e.items.Len() > 0:
		e.keepScopes()
		e.tellOmissions()
	case len(e.Failures) == 0:
		e.fail(cloud.Failure{Named: true, Fix: exportFix(resourceContent),
			Reason: "no export holds data of a resource that can be compared: one made with " + resourceContent.flag + " is needed"})
	}
}

func (e *estate) readExport(ctx context.Context, path string) error {
	problem := func(format string, args ...any) error {
		return &backends.Problem{Reason: "the export " + path + " " + fmt.Sprintf(format, args...), Fix: exportFix(resourceContent)}
	}
	s, count, undated, lastDated := newSurvey(), 0, 0, false
	file, err := os.Open(path)
	var info fs.FileInfo
	if err == nil {
		defer file.Close()
		info, err = file.Stat()
	}
	if err == nil && info.IsDir() {
		return problem("is a folder")
	}
	if err == nil {
		err = decodeExport(file, func(a asset) error {
			s.add(a)
			if count, lastDated = count+1, a.dated; !a.dated {
				undated++
			}
			return ctx.Err()
		})
	}
	// A parser's own words are left out: they can quote the file.
	switch unopened, ok := errors.AsType[*fs.PathError](err); {
	case ok:
		return problem("cannot be read: %v", unopened.Err)
	case errors.Is(err, errNoAsset):
		return problem("is not a list of assets: entry %d has no name or no assetType", count+1)
	case err != nil:
		return problem("is not valid JSON or YAML, or is cut short, at entry %d", count+1)
	case count == 0:
		return problem("holds no asset")
	case count > 1 && undated == 1 && !lastDated:
		return problem("is cut short, at entry %d", count)
	case len(s.resourceKinds) == 0 && len(s.policyKinds) == 0:
		return problem("holds only names: it was made without %s or %s", resourceContent.flag, policyContent.flag)
	}
	e.asOf(info.ModTime())
	e.merge(s, s.covered())
	return nil
}

// covered is the types of which an export surely holds every object. It does
// not record an --asset-types filter, so a type of which it holds nothing
// counts only if it has what every project has and a filter would leave out.
func (s *survey) covered() (types []string) {
	unfiltered := s.resourceKinds[projectAsset] && s.resourceKinds[serviceAsset]
	for _, r := range table().rows {
		if unfiltered || s.resourceKinds[r.source()] {
			types = append(types, r.keyType())
		}
		if len(r.iam) > 0 && s.policyKinds[r.asset] {
			types = append(types, r.grantType())
		}
	}
	return types
}

// keepScopes narrows exports to the scopes that the user named.
func (e *estate) keepScopes() {
	if len(e.request.Scopes) == 0 {
		return
	}
	kept, found := map[string]bool{}, map[string]bool{}
	for it := range e.items.All() {
		for _, scope := range e.request.Scopes {
			if account := e.account(it.Account); account == e.account(accountOf(scope)) || slices.Contains(it.ancestors, scope) {
				kept[account], found[scope] = true, true
			}
		}
	}
	for _, scope := range e.request.Scopes {
		if !found[scope] {
			e.fail(cloud.Failure{Place: placeOf(e.account(accountOf(scope))), Named: true, Reason: "no export holds anything of " + scope, Fix: exportFix(resourceContent)})
		}
	}
	e.only = kept
	maps.DeleteFunc(e.listed, func(account string, _ []string) bool { return !kept[e.account(account)] })
}

// tellOmissions names the types that states hold and the exports leave unknown.
func (e *estate) tellOmissions() {
	listed, omitted := e.coverage(), map[string]map[string]bool{}
	buckets := map[string]string{} // their grants name no project
	for it := range e.items.All() {
		if len(it.row.pattern) == 1 {
			buckets[it.Name] = it.Account
		}
	}
	for key := range e.request.Claimed() {
		on, _, _ := strings.Cut(key.Name, grantsOn)
		account := e.account(cmp.Or(key.Account, buckets[on]))
		if listed[account] != nil && !listed[account][key.Type] {
			if omitted[account] == nil {
				omitted[account] = map[string]bool{}
			}
			omitted[account][key.Type] = true
		}
	}
	noPolicy := "the exports hold no IAM policy: none was made with " + policyContent.flag
	for _, account := range slices.Sorted(maps.Keys(omitted)) {
		f := cloud.Failure{Place: placeOf(account), Types: slices.Sorted(maps.Keys(omitted[account])), Reason: noPolicy, Fix: exportFix(policyContent)}
		switch {
		case slices.ContainsFunc(f.Types, func(name string) bool { return !slices.Contains(table().grantTypes, name) }):
			f.Reason, f.Fix = "the exports hold only some asset types, as if made with --asset-types", exportFix(resourceContent)
		case e.policies.Len() > 0:
			f.Reason = "the exports hold no IAM policy of some asset types: either --asset-types left them out or their grants are gone"
			f.Fix = "Run without --inventory, since the API can tell which."
		}
		e.fail(f)
	}
	if e.policies.Len() == 0 && len(omitted) == 0 {
		e.fail(cloud.Failure{Reason: noPolicy, Fix: exportFix(policyContent)})
	}
}
