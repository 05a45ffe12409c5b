//go:build lab

package lab

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"stateaudit/backends"
	"stateaudit/backends/awsapi"
	"stateaudit/backends/cloud"
	"stateaudit/backends/cloud/aws"
	"stateaudit/backends/stores"
	"stateaudit/cmd/stateaudit/demo"
	"stateaudit/internal/fake"
)

// demoNow is the time at which the demo is always audited.
var demoNow = time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC)

// record saves the estate as the demo, read through the product's own
// backends. It changes only the times, and the names of the auditor and the locks' holders.
func (s *story) record() {
	for _, entry := range s.auditorEnv {
		name, value, _ := strings.Cut(entry, "=")
		s.t.Setenv(name, value)
	}
	s.Must(os.RemoveAll(filepath.Join(demoDir, filepath.Dir(demo.Manifest))))
	sessions := &awsapi.Sessions{}
	estate := demo.Estate{Now: demoNow, Buckets: map[string]*demo.Bucket{}, AWS: s.recordAWS(sessions)}
	for _, at := range []backends.Location{{Kind: backends.S3, Bucket: acmeS3}, {Kind: backends.GCS, Bucket: acmeGCS}} {
		store, err := stores.Opener(sessions)(s.t.Context(), at, backends.Access{})
		s.Must(err)
		estate.Buckets[at.String()] = s.recordBucket(at, store)
	}
	manifest, err := json.Marshal(estate, json.Deterministic(true), json.OmitZeroStructFields(true), jsontext.WithIndent(" "))
	s.Must(err)
	s.save(demo.Manifest, manifest)
	s.save(filepath.Join(demo.Exports, demo.Plan), []byte(s.plan))
	for _, name := range demo.Assets {
		export, err := os.ReadFile(filepath.Join(googleEstate, "drifted", name))
		s.Must(err)
		s.save(filepath.Join(demo.Exports, name), export)
	}
}

func (s *story) recordAWS(sessions *awsapi.Sessions) cloud.Inventory {
	provider := &aws.Provider{Sessions: sessions, Identities: []backends.Access{{}}, Regions: []string{fake.Region}}
	inventory, err := provider.Read(s.t.Context(), cloud.Request{Named: true})
	s.Must(err)
	inventory.Identities = []string{"arn:aws:sts::" + s.Account + ":assumed-role/audit/stateaudit"}
	inventory.Objects.Edit(func(o *cloud.Object) { o.Created, _ = s.retell(o.Created) })
	return inventory
}

func (s *story) recordBucket(at backends.Location, store backends.Store) *demo.Bucket {
	ctx := s.t.Context()
	history, err := store.Versions(ctx, "", time.Time{})
	s.Must(err)
	for key, versions := range history {
		_, isLock := at.At(key).Locked()
		for i := range versions {
			version := &versions[i]
			if !version.Deleted {
				s.recordVersion(store, version, isLock)
			}
			version.Modified, _ = s.retell(version.Modified)
		}
	}
	bucket := &demo.Bucket{History: history, Config: store.(backends.Configured).Settings(ctx)}
	if failures := bucket.Config.Failures(); len(failures) > 0 {
		s.t.Fatalf("settings of %s: %v", at, failures)
	}
	if tables, ok := store.(backends.LockTables); ok {
		bucket.Location = tables.Region(ctx)
		bucket.TableRows, err = tables.Rows(ctx, acmeTable)
		s.Must(err)
		bucket.TableProtected, err = store.(backends.ProtectedTables).DeletionProtected(ctx, acmeTable)
		s.Must(err)
	}
	return bucket
}

func (s *story) recordVersion(store backends.Store, version *backends.Object, isLock bool) {
	stream, _, err := store.Open(s.t.Context(), backends.Read{Key: version.Key, Version: version.Version})
	s.Must(err)
	defer stream.Close()
	body, err := io.ReadAll(stream)
	s.Must(err)
	if info, _ := backends.ParseLock(body); isLock {
		created, who := s.retell(info.Created)
		retold := strings.NewReplacer(info.Who, who, info.Created.Format(time.RFC3339Nano), created.Format(time.RFC3339Nano))
		body = []byte(retold.Replace(string(body)))
		version.Size = int64(len(body))
	}
	s.save(filepath.Join(demo.Objects, version.Version), body)
}

// retell gives the story's time for a real one, and who was at work then.
func (s *story) retell(actual time.Time) (time.Time, string) {
	for _, scene := range slices.Backward(s.scenes) {
		if !actual.Before(scene.began) {
			return demoNow.Add(actual.Sub(scene.began) - scene.ago), scene.who
		}
	}
	return actual, ""
}

func (s *story) save(name string, content []byte) {
	path := filepath.Join(demoDir, name)
	s.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.Must(os.WriteFile(path, content, 0o644))
}
