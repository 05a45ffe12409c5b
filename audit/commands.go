package audit

import (
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"stateaudit/backends"
	"stateaudit/backends/tfcode"
	"stateaudit/backends/value"
)

// Command joins a command's words, quoted so that a POSIX shell takes each as text.
func Command(words ...string) string { return shellescape.QuoteCommand(words) }

// SureRoot is the root that writes the state and no other; nil if the code does not show one.
func (p Place) SureRoot() *tfcode.Root {
	if len(p.Claims) == 0 || p.Claims[0].Guessed || len(p.Claims[0].Root.Backends) > 1 {
		return nil
	}
	return p.Claims[0].Root
}

// TerraformCommand runs the program of a root, or with none terraform in the current folder, in a workspace if one is given.
func TerraformCommand(root *tfcode.Root, workspace string, words ...string) string {
	program := []string{"terraform"}
	if root != nil && root.Program() == "terragrunt" {
		program = []string{"terragrunt", "run", "--working-dir=" + root.Dir, "--"}
	} else if root != nil {
		program = []string{root.Program(), "-chdir=" + root.Dir}
	}
	command := Command(append(program, words...)...)
	if workspace == "" {
		return command
	}
	return "TF_WORKSPACE=" + Command(workspace) + " " + command
}

// Command is a Terraform command on this state. Only the code can tell the
// default workspace from one under a custom prefix, so without it none is selected.
func (p Place) Command(words ...string) string {
	if p.SureRoot() == nil && p.Workspace == backends.DefaultWorkspace {
		return TerraformCommand(nil, "", words...)
	}
	return TerraformCommand(p.SureRoot(), p.Workspace, words...)
}

// RouteTo is the way by which a state was reached.
func (f *Facts) RouteTo(state backends.Location) backends.Route { return f.sourceOf(state).Route }

// RoleNote follows commands that need a role, which no option of theirs can name. It is empty if there is none.
func RoleNote(route backends.Route) string {
	if route.Role == "" {
		return ""
	}
	role := route.Role
	if route.Profile != "" {
		role += ", assumed from the profile " + route.Profile
	}
	return "The bucket was read as the role " + role + ". First assume that role, or one in its account that may write.\n"
}

// withOption adds an option if it has a value.
func withOption(words []string, name, text string) []string {
	if text == "" {
		return words
	}
	return append(words, name+"="+text)
}

func awsCommand(route backends.Route, words ...string) string {
	return "aws " + Command(withOption(words, "--profile", route.CommandProfile())...)
}

// S3Command is an aws s3api operation on an object, or with no key on its bucket, sent to the store in which it was found.
func S3Command(operation string, at backends.Location, route backends.Route, flags ...string) string {
	words := []string{"s3api", operation, "--bucket=" + at.Bucket}
	if strings.Contains(at.Key, "://") { // the CLI would replace file://PATH with that file's content
		words = append(words, "--cli-input-json", `{"Key":`+quoteJSON(at.Key)+"}") // refused as one word
	} else if at.Key != "" {
		words = append(words, "--key="+at.Key)
	}
	return awsCommand(route, withOption(append(words, flags...), "--endpoint-url", route.Endpoint)...)
}

// GCSCommand is a gcloud storage command.
func GCSCommand(route backends.Route, words ...string) string {
	return "gcloud storage " + Command(withOption(words, "--impersonate-service-account", route.ServiceAccount)...)
}

// RestoreSteps is the part of a Fix that makes an earlier version of a state in a bucket its current one.
// It names the version's key, since a copy would take the bucket's default.
func (f *Facts) RestoreSteps(state backends.Location, version backends.Object) string {
	route := f.RouteTo(state)
	if state.Kind == backends.GCS {
		words := []string{"cp", state.String() + "#" + version.Version, state.String()}
		if now := f.State(state); route.KeyVariable != "" && (version.Keyed || now != nil && now.Object.Keyed) {
			return Code(GCSCommand(route, words...) + " --encryption-key=" + keyReference(route)) // it also decrypts
		}
		return Code(GCSCommand(route, withOption(words, "--encryption-key", version.KMSKey)...))
	}
	flags := []string{"--copy-source=" + state.Bucket + "/" + state.Key + "?versionId=" + version.Version} // the CLI encodes it
	if strings.HasPrefix(version.KMSKey, "arn:") {
		flags = append(flags, "--server-side-encryption=aws:kms", "--ssekms-key-id="+version.KMSKey)
	}
	command := S3Command("copy-object", state, route, flags...)
	if route.KeyVariable == "" || version.KMSKey != "" {
		return Code(command)
	}
	// The CLI takes a key in base64 only together with its MD5.
	key := keyReference(route)
	sum := `"$(printf %s ` + key + ` | openssl base64 -d -A | openssl md5 -binary | openssl base64)"`
	for _, option := range []string{" --copy-source-sse-customer-", " --sse-customer-"} {
		command += option + "algorithm=AES256" + option + "key=" + key + option + "key-md5=" + sum
	}
	return Code(command) + "If this state has no customer-supplied key, leave out the six sse-customer options.\n"
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// keyReference is a shell word that expands to the customer-supplied key.
func keyReference(route backends.Route) string {
	word := `"$` + route.KeyVariable + `"`
	if !shellName.MatchString(route.KeyVariable) {
		word = `"$(` + Command("printenv", "--", route.KeyVariable) + `)"`
	}
	if route.KeyInFile {
		return `"$(cat -- ` + word + `)"`
	}
	return word
}

// DeleteRowCommand removes a row from its lock table.
func DeleteRowCommand(row backends.Row, route backends.Route) string {
	return awsCommand(route, "dynamodb", "delete-item", "--table-name="+row.Table, `--key={"LockID":{"S":`+quoteJSON(row.ID)+"}}", "--region="+row.Region)
}

func quoteJSON(text string) string { return value.OfString(text).String() }
