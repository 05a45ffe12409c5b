package backends

import (
	"testing"

	"stateaudit/internal/seeded"

	"pgregory.net/rapid"
)

func mustParse(t *testing.T, source string) Location {
	t.Helper()
	at, err := ParseLocation(source)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestWorkspacesAndLockNames(t *testing.T) {
	for _, c := range []struct{ state, workspace, base, lock string }{
		{"s3://b/net/app", "default", "net/app", "s3://b/net/app.tflock"},
		{"S3://b/env:/dev/net/app.tfstate", "dev", "net/app.tfstate", "s3://b/env:/dev/net/app.tfstate.tflock"},
		{"gs://b/a/net/staging.tfstate", "staging", "a/net", "gs://b/a/net/staging.tflock"},
		{"gs://b/default.tfstate", "default", "", "gs://b/default.tflock"},
		{"./app/terraform.tfstate", "default", "app", "app/.terraform.tfstate.lock.info"},
		{"app/terraform.tfstate.d/dev/terraform.tfstate", "dev", "app", "app/terraform.tfstate.d/dev/.terraform.tfstate.lock.info"},
	} {
		state := mustParse(t, c.state)
		workspace, base := state.Workspace()
		back, isLock := state.Lock().Locked()
		if _, mistaken := state.Locked(); workspace != c.workspace || base != c.base || state.Lock().String() != c.lock || back != state || !isLock || mistaken {
			t.Errorf("%s: workspace %q, base %q, lock %s, locking %s", c.state, workspace, base, state.Lock(), back)
		}
	}
}

func TestAPrefixIsAWholeKeyOrFolder(t *testing.T) {
	for _, c := range []struct {
		prefix, object string
		want           bool
	}{
		{"s3://b", "s3://b/x", true}, {"s3://b/", "s3://b/x", true}, {"s3://b/net", "s3://b/net/x", true}, {"s3://b/net", "s3://b/net", true},
		{".", "a/b", true}, {"/", "/a", true},
		{"s3://b/net", "s3://b/network/x", false}, {"s3://b", "gs://b/x", false}, {"s3://b", "s3://c/x", false}, {".", "../a", false},
	} {
		if got := mustParse(t, c.prefix).Contains(mustParse(t, c.object)); got != c.want {
			t.Errorf("%s contains %s: %v", c.prefix, c.object, got)
		}
	}
}

func TestBadSources(t *testing.T) {
	for _, source := range []string{"", "s3://", "s3:///key", "https://b.s3.amazonaws.com/k", "azurerm://x", "s3://user:pass@b/k"} {
		if at, err := ParseLocation(source); err == nil {
			t.Errorf("%q gave %+v", source, at)
		}
	}
}

func TestAnyKeySurvivesItsURI(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want := Location{Kind: rapid.SampledFrom([]Kind{S3, GCS}).Draw(t, "kind"), Bucket: "b", Key: rapid.String().Draw(t, "key")}
		if got, err := ParseLocation(want.String()); got != want {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func FuzzParseLocation(f *testing.F) {
	f.Add("s3://b/env:/dev/k")
	f.Add("a/../.x.lock.info")
	f.Fuzz(func(t *testing.T, source string) {
		at, err := ParseLocation(source)
		if err != nil {
			return
		}
		at.Workspace()
		if state, isLock := at.Locked(); isLock && state == at {
			t.Fatalf("%+v is its own lock", at)
		}
		if again, err := ParseLocation(at.String()); again != at || !at.Contains(at) {
			t.Fatalf("%+v came back as %+v, %v", at, again, err)
		}
	})
}
