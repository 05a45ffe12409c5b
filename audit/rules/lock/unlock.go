package lock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfstate"
)

// unlockID is what force-unlock takes. On GCS it refuses the id in the body.
func unlockID(lock audit.Lock) string {
	if lock.Location.Kind == backends.GCS {
		return lock.File.Version
	}
	return lock.Info.ID
}

// unlock gives the command that releases a lock and, if the code has no root
// that could run it as it stands, the backend block of one that can.
func unlock(lock audit.Lock) (command, block string) {
	id, file := unlockID(lock), lock.Location.Lock()
	switch {
	case file.Kind == backends.Local:
		return audit.Command("rm", "--", file.Key), ""
	case file.Kind == backends.GCS && (lock.Written.IsZero() || id == ""): // init would need the lock, to create the state
		return audit.GCSCommand(lock.Route, "rm", "--if-generation-match="+cmp.Or(id, "GENERATION"), file.String()), ""
	case id == "" && lock.File != nil:
		return audit.S3Command("delete-object", file, lock.Route, "--region="+lock.Region), ""
	case id == "":
		return audit.DeleteRowCommand(*lock.Row, lock.Route), ""
	}
	words := []string{"force-unlock", "-force", id}
	if strings.HasPrefix(id, "-") {
		words = slices.Insert(words, 2, "--")
	}
	workspace := lock.Workspace
	switch {
	case workspace != backends.DefaultWorkspace && lock.Written.IsZero():
		// Selecting a workspace that has no state needs its lock. The default one, under the whole key, does not.
		workspace = backends.DefaultWorkspace
	case releasesInRoot(lock):
		return lock.Command(words...), ""
	}
	return audit.TerraformCommand(nil, workspace, words...), backendBlock(lock, workspace)
}

// releasesInRoot reports whether the state's root has one backend, which uses the lock's own mechanisms.
func releasesInRoot(lock audit.Lock) bool {
	if lock.SureRoot() == nil {
		return false
	}
	backend := lock.Claims[0].Backend
	return backend.Kind == backends.GCS ||
		(lock.File == nil || backend.UseLockfile) && (lock.Row == nil || sameTable(backend.LockTable, lock.Row.Table))
}

// sameTable compares names, either of which may be an ARN.
func sameTable(a, b string) bool {
	return a != "" && a[strings.LastIndex(a, "/")+1:] == b[strings.LastIndex(b, "/")+1:]
}

func backendBlock(lock audit.Lock, workspace string) string {
	arguments, width := backendArguments(lock, workspace), 0
	for _, a := range arguments {
		width = max(width, len(a.name))
	}
	block := fmt.Sprintf("terraform {\n  backend %q {\n", lock.Location.Kind)
	for _, a := range arguments {
		block += fmt.Sprintf("    %-*s = %s\n", width, a.name, a.expression)
	}
	return block + "  }\n}\n"
}

type argument struct{ name, expression string }

func backendArguments(lock audit.Lock, workspace string) (all []argument) {
	add := func(name, expression string) { all = append(all, argument{name, expression}) }
	set := func(name, text string) {
		if text != "" {
			add(name, tfstate.Quote(text))
		}
	}
	byName, base := lock.Location.Workspace()
	set("bucket", lock.Location.Bucket)
	if lock.Location.Kind == backends.GCS {
		set("prefix", base)
		set("impersonate_service_account", lock.Route.ServiceAccount)
		return all
	}
	switch workspace {
	case backends.DefaultWorkspace:
		set("key", lock.Location.Key)
	case byName:
		set("key", base)
	default: // only the code could name this workspace
		prefix, key, _ := strings.Cut("/"+lock.Location.Key, "/"+workspace+"/")
		set("key", key)
		add("workspace_key_prefix", tfstate.Quote(strings.TrimPrefix(prefix, "/")))
	}
	set("region", lock.Region)
	set("profile", lock.Route.CommandProfile())
	if lock.Row != nil {
		set("dynamodb_table", lock.Row.Table)
	}
	if lock.File != nil {
		add("use_lockfile", "true")
	}
	if lock.Route.Endpoint != "" {
		add("endpoints", "{ s3 = "+tfstate.Quote(lock.Route.Endpoint)+" }")
		for _, name := range []string{"use_path_style", "skip_credentials_validation", "skip_requesting_account_id", "skip_region_validation"} {
			add(name, "true")
		}
	}
	return all
}

// releaseSteps is the end of a Fix.
func releaseSteps(entry audit.LockEntry) string {
	if entry.BackendBlock == "" {
		return audit.Code(entry.UnlockCommand)
	}
	return audit.Code(entry.UnlockCommand) + "Run that after terraform init in an empty folder with this main.tf:" + audit.Code(entry.BackendBlock)
}
