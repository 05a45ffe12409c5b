package main

import (
	"bytes"
	"crypto/md5"
	"encoding/base64"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stateaudit/audit/rules/ruletest"
	"stateaudit/internal/fake"
)

func TestSuggestedCommandsReachTheBucketAsTheAuditDid(t *testing.T) {
	const role = "arn:aws:iam::123456789012:role/audit"
	raw := bytes.Repeat([]byte{0xfb}, 32)
	sum := md5.Sum(raw)
	key, keySum := base64.StdEncoding.EncodeToString(raw), base64.StdEncoding.EncodeToString(sum[:])
	dir := ruletest.Files(t, map[string]string{
		"key": key + "\n", "config": "[profile my prod]\naws_access_key_id = a\naws_secret_access_key = b\n",
		"odd.yaml": "sources:\n  - uri: gs://b\n    customer_key_env: MY-KEY;x\n",
	})
	for name, c := range map[string]struct {
		args            []string
		variable, value string
		sealed          []byte
		want            []string // in the restore's arguments as a shell expands them, or in the fixes
		not             string
	}{
		"no identity": {args: []string{"s3://b"}, want: []string{"<copy-object>"}, not: "profile"},
		"no key":      {args: []string{"s3://b"}, not: "customer"},
		"a profile": {args: []string{"s3://b", "--profile", "my prod"}, not: "role", want: []string{
			"<--profile=my prod>", "--region=us-east-1 '--profile=my prod'", `= "my prod"`,
		}},
		"a role":            {args: []string{"s3://b", "--profile", "my prod", "--role-arn", role}, want: []string{role + ", assumed from the profile my prod"}, not: "--profile"},
		"a profile, on GCS": {args: []string{"gs://b", "--profile", "my prod"}, want: []string{"<cp>"}, not: "profile"},
		"a service account": {args: []string{"gs://b", "--impersonate", "a@p.iam"}, want: []string{"<--impersonate-service-account=a@p.iam>"}, not: "encryption"},
		"SSE-C": {[]string{"s3://b"}, "AWS_SSE_CUSTOMER_KEY", key, raw, []string{
			"<--copy-source-sse-customer-key=" + key + ">", "<--sse-customer-key=" + key + ">", "<--sse-customer-key-md5=" + keySum + ">",
		}, "kms"},
		"CSEK":            {[]string{"gs://b"}, "GOOGLE_ENCRYPTION_KEY", key, raw, []string{"<--encryption-key=" + key + ">"}, "cat"},
		"CSEK in a file":  {[]string{"gs://b"}, "GOOGLE_ENCRYPTION_KEY", filepath.Join(dir, "key"), raw, []string{"<--encryption-key=" + key + ">"}, dir},
		"an odd variable": {[]string{"--config", filepath.Join(dir, "odd.yaml")}, "MY-KEY;x", key, raw, []string{"printenv -- 'MY-KEY;x'"}, "$MY"},
		"another's CSEK":  {[]string{"gs://b"}, "GOOGLE_ENCRYPTION_KEY", key, nil, nil, "encryption"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := fake.Start(t)
			cloud.Setenv(t)
			t.Setenv("AWS_CONFIG_FILE", filepath.Join(dir, "config"))
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			good := []byte(`{"version":4,"serial":1,"lineage":"l","resources":[{"mode":"managed","type":"t","name":"n","instances":[{}]}]}`)
			for _, bucket := range []*fake.Bucket{cloud.S3("b"), cloud.GCS("b")} {
				bucket.PutObject(fake.Object{Key: "a.tfstate", Body: good, Time: hoursAgo(9), CustomerKey: c.sealed})
				bucket.PutObject(fake.Object{Key: "a.tfstate", Time: hoursAgo(8), CustomerKey: c.sealed})
			}
			cloud.Table("locks").PutDigest("b/a.tfstate", good)
			cloud.S3("b").Put("a.tfstate.tflock", []byte(`{"ID":"1","Created":"2020-01-01T00:00:00Z"}`), hoursAgo(7))

			got := invoke(t.Context(), append([]string{"scan", "--cloud", "none", "--format", "json"}, c.args...)...)
			var report struct{ Findings []struct{ Rule, Fix string } }
			if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || strings.Contains(got.stdout, key) || strings.Contains(got.stdout, keySum) {
				t.Fatal("no report, or one that shows the key:", err, got.stderr)
			}
			var told string
			for _, f := range report.Findings {
				if f.Rule == "history-emptied" || strings.HasPrefix(f.Rule, "lock-") {
					told += f.Fix + expandRestore(t, f.Fix)
				}
			}
			for _, want := range append(c.want, "><") {
				if !strings.Contains(told, want) || strings.Contains(told, c.not) {
					t.Fatalf("want %q and not %q in:\n%s", want, c.not, told)
				}
			}
		})
	}
}

// expandRestore gives the arguments that a shell makes of a fix's restore command, each in angle brackets.
func expandRestore(t *testing.T, fix string) string {
	t.Helper()
	for line := range strings.Lines(fix) {
		if strings.Contains(line, " copy-object ") || strings.Contains(line, " storage cp ") {
			out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+line).CombinedOutput()
			if err != nil {
				t.Fatal(err, string(out))
			}
			return string(out)
		}
	}
	return ""
}
