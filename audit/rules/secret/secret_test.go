package secret

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"stateaudit/audit"
	"stateaudit/audit/rules/ruletest"
	"stateaudit/internal/fake"
)

func resource(kind, attributes string) string {
	mode := "managed"
	if rest, data := strings.CutPrefix(kind, "data."); data {
		mode, kind = "data", rest
	}
	return fmt.Sprintf(`{"mode":%q,"type":%q,"name":"a","instances":[{"attributes":{%s}}]}`, mode, kind, attributes)
}

func database(password string) string {
	return resource("aws_db_instance", `"password":"`+password+`"`)
}

// estate is a bucket, b, into which each call of write puts the next version of a state.
type estate struct {
	*testing.T
	bucket *fake.Bucket
	serial int
}

func newEstate(t *testing.T) *estate {
	cloud := fake.Start(t)
	cloud.Setenv(t)
	b := cloud.S3("b")
	b.Set("GetPublicAccessBlock", `<PublicAccessBlockConfiguration><BlockPublicAcls>true</BlockPublicAcls></PublicAccessBlockConfiguration>`)
	return &estate{T: t, bucket: b}
}

func (e *estate) put(key, body string) string {
	e.serial++
	return e.bucket.Put(key+".tfstate", []byte(body), ruletest.Ago(time.Duration(100-e.serial)*time.Hour))
}

func (e *estate) write(key, outputs string, resources ...string) string {
	return e.put(key, fmt.Sprintf(`{"version":4,"serial":%d,"lineage":"l","outputs":{%s},"resources":[%s]}`, e.serial, outputs, strings.Join(resources, ",")))
}

func (e *estate) allow(principal, action, keys string) {
	e.bucket.Set("GetBucketPolicy", fmt.Sprintf(`{"Statement":{"Effect":"Allow","Principal":{"AWS":%q},"Action":%q,"Resource":"arn:aws:s3:::b/%s"}}`, principal, action, keys))
}

func (e *estate) want(findings ...string) *audit.Report {
	e.Helper()
	report := ruletest.Run(e, ruletest.Job(e, Rules, "s3://b"))
	ruletest.Want(e, report, findings...)
	return report
}

func TestOneValueIsOneFinding(t *testing.T) {
	e := newEstate(t)
	first := e.write("app", "", database("Kq7-first-9x"))
	e.write("app", `"pw":{"value":"Kq7-first-9x","sensitive":true}`, database("Kq7-first-9x"), resource("random_password", `"result":"Kq7-first-9x"`))
	e.write("api", "", resource("aws_lambda_function", `"environment":[{"variables":{"DATABASE":"postgres://app:Kq7-first-9x@db/x"}}]`))
	f := e.want("low secret-in-state random_password.a").Findings[0]
	for name, want := range map[string]string{
		"path": "result", "kind": "password", "also_at": "aws_db_instance.a.password, output.pw", "other_states": "s3://b/api.tfstate", "earlier_versions": first,
	} {
		if got := f.Evidence.Get(name); !strings.HasPrefix(got, want) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestRankByKindAndExposure(t *testing.T) {
	e := newEstate(t)
	e.write("open/app", "", database("Kq7-first-9x"))
	e.write("shut/app", "", resource("aws_rds_cluster", `"master_password":"Kq7-second-9x"`), resource("aws_iam_access_key", `"secret":"Kq7-third-9x"`),
		resource("data.aws_eks_cluster_auth", `"token":"Kq7-fourth-9x"`), resource("aws_secretsmanager_secret", `"name":"prod/db-password"`))
	rest := []string{"low secret-in-state aws_rds_cluster.a", "high secret-in-state aws_iam_access_key.a", "info secret-in-state data.aws_eks_cluster_auth.a"}
	e.allow("123456789012", "s3:GetObject", "open/*")
	e.want(append(rest, "low secret-in-state aws_db_instance.a")...)
	e.allow("999999999999", "s3:GetObject", "open/*")
	e.want(append(rest, "high secret-in-state aws_db_instance.a")...)
}

func TestARemovedSecretStaysInHistory(t *testing.T) {
	e := newEstate(t)
	older, newer := e.write("app", "", database("Kq7-first-9x")), e.write("app", "", database("Kq7-first-9x"))
	e.write("app", "", resource("aws_db_instance", `"password":null,"password_wo_version":1`))
	versions := e.want("medium secret-in-history aws_db_instance.a").Findings[0].Evidence.Get("versions")
	if !strings.HasPrefix(versions, newer) || !strings.Contains(versions, older) {
		t.Errorf("versions: %s", versions)
	}
	e.allow("*", "s3:GetObject", "*")
	e.want("medium secret-in-history aws_db_instance.a")
	e.allow("*", "s3:GetObjectVersion", "*")
	e.want("high secret-in-history aws_db_instance.a")
}

func TestRotatedMovedAndDeleted(t *testing.T) {
	e := newEstate(t)
	for _, password := range []string{"Kq7-first-9x", "Kq7-second-9x", "Kq7-third-9x"} {
		e.write("rotated", "", database(password), resource("data.google_client_config", `"access_token":"t`+password+`"`))
	}
	e.write("moved", "", resource("x_old", `"password":"Kq7-fourth-9x"`))
	e.write("moved", "", resource("x_new", `"password":"Kq7-fourth-9x"`))
	e.write("deleted", "", resource("x_gone", `"password":"Kq7-fifth-9x"`))
	e.bucket.Delete("deleted.tfstate", ruletest.Ago(time.Hour))
	e.want("low secret-in-state aws_db_instance.a", "low secret-in-history aws_db_instance.a", "info secret-in-state data.google_client_config.a",
		"low secret-in-state x_new.a", "medium secret-in-history x_gone.a")
}

func captured(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name + ".tfstate")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEncryptionLeavesPlainVersions(t *testing.T) {
	e := newEstate(t)
	e.put("always", captured(t, "encrypted"))
	e.write("app", "", database("Kq7-first-9x"), resource("x", `"password":"Kq7-second-9x"`))
	e.put("app", captured(t, "encrypted"))
	report := ruletest.Run(t, ruletest.Job(t, Rules, "s3://b"))
	report.Gaps = nil // it has no passphrase
	ruletest.Want(t, report, "medium secret-in-history unencrypted versions")
	if f := report.Findings[0]; f.State != "s3://b/app.tfstate" || !strings.Contains(f.Message, "2 known secrets") {
		t.Errorf("%+v", f)
	}
}

func TestCopies(t *testing.T) {
	e := newEstate(t)
	e.write("net", `"handle":{"value":"Kq7-first-9x","sensitive":true},"vpc":{"value":"vpc-0a1b2c3d","sensitive":true},"zone":{"value":"example.test"}`)
	source := resource("data.terraform_remote_state", `"config":{"bucket":"b","key":"net.tfstate"},"outputs":{"handle":"Kq7-first-9x","vpc":"vpc-0a1b2c3d","zone":"example.test"}`)
	held := "low secret-in-state handle"
	e.write("app", `"again":{"value":"Kq7-first-9x","sensitive":true}`, source)
	if others := e.want(held, "low secret-copied handle").Findings[1].Evidence.Get("other_states"); others != "s3://b/app.tfstate" {
		t.Errorf("other states: %q", others)
	}
	e.write("app", "", source)
	e.allow("arn:aws:iam::123456789012:role/ci", "s3:GetObject", "*")
	e.want(held, "low secret-copied handle")
	e.allow("arn:aws:iam::123456789012:role/dev", "s3:GetObject", "app*")
	e.want(held, "high secret-copied handle")
}

func TestTerraformsOwnCopyIsExportedAgain(t *testing.T) {
	e := newEstate(t)
	e.put("network/terraform", captured(t, "producer-s3"))
	e.put("app", captured(t, "consumer"))
	e.want("high secret-copied db_password", "low secret-in-state db_password", "high secret-in-state data.terraform_remote_state.net_staging")
}

func TestAFirebaseKeyIsPublicWhereverItLies(t *testing.T) {
	e := newEstate(t)
	key := "AIza" + strings.Repeat("Kq7x9", 7)
	output, made := `"key":{"value":"`+key+`","sensitive":true}`, resource("google_apikeys_key", `"key_string":"`+key+`"`)
	e.write("old", "", made)
	e.write("old", "")
	e.write("web", output, made)
	e.write("app", "", resource("data.terraform_remote_state", `"outputs":{"key":"`+key+`"}`))
	e.want("low secret-in-state google_apikeys_key.a", "low secret-in-history google_apikeys_key.a", "low secret-copied key")
	e.write("web", output, made, resource("data.google_firebase_web_app_config", `"api_key":"`+key+`"`))
	e.want()
}
