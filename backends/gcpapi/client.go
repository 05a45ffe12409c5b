// Package gcpapi is what every Google Cloud client here shares: credentials
// and the wording of errors.
package gcpapi

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"strings"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"cloud.google.com/go/auth/credentials/impersonate"
	"cloud.google.com/go/auth/httptransport"
	"github.com/go-json-experiment/json"

	"stateaudit/backends"
)

const cloudPlatform = "https://www.googleapis.com/auth/cloud-platform"

// Anonymous is a client that sends no credentials, for emulators.
func Anonymous() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	backends.Tune(transport)
	return &http.Client{Transport: transport}
}

// Client signs in as Terraform's gcs backend would, from the same variables.
func Client(ctx context.Context, access backends.Access) (*http.Client, error) {
	creds, err := ownCredentials()
	if err != nil {
		return nil, noCredentials("no Google Cloud credentials were found", signInFix)
	}
	failure := noCredentials("the Google Cloud credentials gave no token", signInFix)
	account := access.ServiceAccount()
	if account != "" {
		failure = noCredentials("no credentials for "+account+": it could not be impersonated",
			"Grant roles/iam.serviceAccountTokenCreator on that account to the auditing identity.")
		creds, err = impersonate.NewCredentials(&impersonate.CredentialsOptions{
			TargetPrincipal: account, Scopes: []string{cloudPlatform}, Credentials: creds,
		})
		if err != nil {
			return nil, failure
		}
	}
	limited, cancel := context.WithTimeout(ctx, backends.CredentialsTimeout)
	defer cancel()
	if _, err := creds.Token(limited); err != nil {
		return nil, cmp.Or(ctx.Err(), failure)
	}
	return httptransport.NewClient(&httptransport.Options{
		Credentials: creds, BaseRoundTripper: Anonymous().Transport, DisableTelemetry: true,
		Headers: http.Header{}, // without a map, the library drops the quota project
	})
}

func ownCredentials() (*auth.Credentials, error) {
	if token := os.Getenv("GOOGLE_OAUTH_ACCESS_TOKEN"); token != "" {
		return auth.NewCredentials(&auth.CredentialsOptions{TokenProvider: accessToken(token)}), nil
	}
	options := &credentials.DetectOptions{Scopes: []string{cloudPlatform}}
	given := PathOrContents(cmp.Or(os.Getenv("GOOGLE_BACKEND_CREDENTIALS"), os.Getenv("GOOGLE_CREDENTIALS")))
	if given == "" {
		return credentials.DetectDefault(options)
	}
	var file struct {
		Type credentials.CredType `json:"type"`
	}
	if err := json.Unmarshal([]byte(given), &file); err != nil {
		return nil, err
	}
	return credentials.NewCredentialsFromJSON(file.Type, []byte(given), options)
}

// PathOrContents reads a setting that Terraform takes as a file's path or as its contents.
func PathOrContents(setting string) string {
	if contents, err := os.ReadFile(setting); err == nil {
		return strings.TrimPrefix(string(contents), "\uFEFF")
	}
	return setting
}

type accessToken string

func (t accessToken) Token(context.Context) (*auth.Token, error) {
	return &auth.Token{Value: strings.TrimSpace(string(t)), Type: "Bearer"}, nil
}
