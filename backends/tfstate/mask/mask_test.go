package mask

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

const marker = "Zq7x9Kp2mW4vT8r"

// Put together here, so that no scanner takes this file for a leak.
var (
	gitHubToken = "ghp_" + marker + "a1B2c3D4e5F6g7H8i9J0k"
	privateKey  = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + marker + "MIIEowIBAAKCAQEA\n-----END RSA PRIVATE KEY-----\n"
)

func parse(t testing.TB, text string) value.Value {
	t.Helper()
	v, err := value.Parse([]byte(strings.ReplaceAll(text, "@@", marker)))
	if err != nil {
		t.Fatal(err, text)
	}
	return v
}

func encode(text string) string {
	return base64.StdEncoding.EncodeToString([]byte(strings.ReplaceAll(text, "@@", marker)))
}

func zip(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	fmt.Fprint(w, strings.ReplaceAll(text, "@@", marker))
	w.Close()
	return base64.StdEncoding.EncodeToString(b.Bytes())
}

func marks(names string) (paths []value.Path) {
	for name := range strings.FieldsSeq(names) {
		var path value.Path
		for step := range strings.SplitSeq(name, ".") {
			path = append(path, value.Attr(step))
		}
		paths = append(paths, path)
	}
	return paths
}

func describe(secrets []Secret) string {
	var all []string
	for _, s := range secrets {
		all = append(all, s.Path.String()+": "+s.Kind)
	}
	return strings.Join(all, "; ")
}

func TestSecretsAreMaskedAndNamed(t *testing.T) {
	for _, c := range []struct{ resourceType, attributes, marked, want string }{
		{"aws_db_instance", `{"password":"@@","username":"app"}`, "", "password: password"},
		{"x", `{"note":"@@"}`, "note", "note: value marked sensitive"},
		{"x", `{"a":{"b":"@@"}}`, "a.b", "a.b: value marked sensitive"},
		{"x", `{"a":{"value":{"b":"@@"},"type":"x"}}`, "a.b", "a: value marked sensitive"},
		{"x", `{"db":{"host":"h.example.test","password":"@@"}}`, "db", "db.password: password"},
		{"x", `{"username":"@@"}`, "username", ""},
		{"x", `{"settings":[{"clientSecret":"@@"}]}`, "", "settings[0].clientSecret: secret key"},
		{"x", `{"tags":{"DB_PASSWORD":"@@"}}`, "", "tags.DB_PASSWORD: password"},
		{"x", `{"passwords":{"alice":"@@"}}`, "", "passwords.alice: password"},
		{"x", `{"password_for_admin":"@@"}`, "", ""},
		{"x", `{"parameter":[{"name":"api_key","value":"@@"}]}`, "", "parameter[0].value: secret key"},
		{"x", `{"description":"see postgres://app:@@@db:5432/x"}`, "", "description: password"},
		{"x", `{"description":"Server=db;Password=@@;Pooling=true"}`, "", "description: password"},
		{"x", `{"command":"run --db-password @@ --fast"}`, "", "command: password"},
		{"x", `{"description":"use ` + gitHubToken + `"}`, "", "description: token"},
		{"x", `{"body":` + strconv.Quote(privateKey) + `}`, "", "body: private key"},
		{"x", `{"blob":"` + encode(privateKey) + `"}`, "", "blob: private key"},
		{"x", `{"args":["--verbose","--db-password","@@","--port","1"]}`, "", "args[2]: password"},
		{"x", `{"command":"register --registration-token @@"}`, "", "command: token"},
		{"x", `{"command":"curl -u admin:@@ https://example.test"}`, "", "command: password"},
		{"x", `{"sql":"CREATE USER app WITH PASSWORD '@@';"}`, "", "sql: password"},
		{"x", `{"sql":"CREATE USER app IDENTIFIED BY '@@';"}`, "", "sql: password"},
		{"x", `{"xml":"<user><password>@@</password></user>"}`, "", "xml: password"},
		{"x", `{"php":"['password' => '@@']"}`, "", "php: password"},
		{"x", `{"note":"user:app password:@@"}`, "", "note: password"},
		{"x", `{"script":"PASSWORD={@@"}`, "", "script: password"},
		{"x", `{"netrc":"machine example.test\n  login app\n  password @@\n"}`, "", "netrc: password"},
		{"x", `{"ini":"password\t= @@"}`, "", "ini: password"},
		{"x", `{"yaml":"password: >-\r\n  @@\r\nport: 1"}`, "", "yaml: password"},
		{"x", `{"db":"app:@@@tcp(db:3306)/x"}`, "", "db: password"},
		{"x", `{"db":"jdbc:oracle:thin:app/@@@db:1521"}`, "", "db: password"},
		{"x", `{"url":"https://@@12345@example.test/a.git"}`, "", ""},
		{"x", `{"endpoint":"https://events.pagerduty.com/integration/@@12345/enqueue"}`, "", "endpoint: token"},
		{"x", `{"note":"eyJhbGci-iJIUzI1NiJ9.eyJzdWIiOiIxMjM0.@@"}`, "", "note: token"},
		{"x", `{"labels":{"service_key":"@@"}}`, "", "labels.service_key: secret key"},
		{"x", `{"encrypted_private_key":"@@","encryptedData":{"password":"x@@"},"tags":{"checksum/secret":"y@@"}}`, "", ""},
		{"x", `{"oauth2_client_secret_sha256":"@@","password_hash":"x@@"}`, "password_hash", ""},
		{"x", `{"unencrypted_password":"@@"}`, "", "unencrypted_password: password"},
		{"aws_cloudwatch_event_connection", `{"header":[{"key":"X-A","value":"x@@","is_value_secret":true}],"api_key":[{"key":"X-B","value":"@@"}]}`, "", "api_key[0].value: secret key"},
		{"aws_elastic_beanstalk_environment", `{"setting":[{"name":"A","value":"x@@"},{"name":"DB_PASSWORD","value":"@@"}]}`, "", "setting[1].value: password"},
		{"aws_grafana_workspace_api_key", `{"key":"@@"}`, "", "key: secret key"},
		{"google_compute_backend_bucket_signed_url_key", `{"key_value":"@@"}`, "", "key_value: secret key"},
		{"google_storage_bucket_object", `{"content":"<html>@@</html>"}`, "content", ""},
		{"google_storage_bucket_object", `{"content":"DB_PASSWORD=@@"}`, "content", "content: password"},
		{"random_password", `{"result":"@@","bcrypt_hash":"$2a$10$@@@@"}`, "result bcrypt_hash", "result: password"},
		{"random_string", `{"result":"@@"}`, "", ""},
		{"tls_private_key", `{"private_key_openssh":` + strconv.Quote(strings.ReplaceAll(privateKey, "RSA", "OPENSSH")) + `,"private_key_pem":` + strconv.Quote(privateKey) + `}`, "", "private_key_pem: private key"},
		{"aws_iam_access_key", `{"secret":"@@","ses_smtp_password_v4":"x@@"}`, "", "secret: cloud credential"},
		{"google_service_account_key", `{"private_key":"` + encode(`{"private_key":`+strconv.Quote(privateKey)+`}`) + `"}`, "", "private_key: cloud credential"},
		{"aws_ssm_parameter", `{"name":"/a/b","type":"SecureString","value":"@@"}`, "value", "value: secret value"},
		{"aws_ssm_parameter", `{"name":"/a/colour","type":"String","value":"@@"}`, "value", ""},
		{"aws_ssm_parameter", `{"name":"/a/db_password","type":"String","value":"@@"}`, "value", "value: password"},
		{"aws_secretsmanager_secret_version", `{"secret_string":"{\"username\":\"app\",\"password\":\"@@\"}"}`, "", "secret_string.password: password"},
		{"aws_instance", `{"user_data":"#!/bin/sh\necho @@"}`, "", ""},
		{"aws_instance", `{"user_data":"#!/bin/sh\nexport AWS_SECRET_ACCESS_KEY='@@'\n"}`, "", "user_data: cloud credential"},
		{"aws_instance", `{"user_data_base64":"` + zip("#cloud-config\npassword: @@\n") + `"}`, "", "user_data_base64: password"},
		{"aws_lambda_function", `{"environment":[{"variables":{"A":"x@@","API_TOKEN":"@@"}}]}`, "", "environment[0].variables.API_TOKEN: token"},
		{"aws_ecs_task_definition", `{"container_definitions":"[{\"environment\":[{\"name\":\"A\",\"value\":\"x@@\"},{\"name\":\"DB_PASSWORD\",\"value\":\"@@\"}]}]"}`, "", "container_definitions[0].environment[1].value: password"},
		{"helm_release", `{"values":["env:\n- name: DB_PASSWORD\n  value: @@\n"],"set":[{"name":"a","value":"x@@"}]}`, "", "values[0]: password"},
		{"kubernetes_secret", `{"data":{"a":"@@"}}`, "data", "data.a: secret value"},
		{"kubernetes_secret", `{"data":{"username":"@@"}}`, "", ""},
		{"kubernetes_config_map", `{"data":{"name":"@@"}}`, "", ""},
		{"terraform_data", `{"input":[{"name":"@@","size":1}],"output":"@@","triggers_replace":["@@"]}`, "", ""},
		{"null_resource", `{"triggers":{"name":"@@"}}`, "", ""},
		{RemoteState, `{"config":{"access_key":"testing","secret_key":"@@"},"outputs":{"secret_key":"x@@","name":"y@@"}}`, "", "config.secret_key: cloud credential; outputs.secret_key: secret key"},
		{RemoteState, `{"backend":"s3","old_style":"@@","old_token":"arn:aws:iam::123456789012:role/@@"}`, "", ""},
	} {
		m, v := New(), parse(t, c.attributes)
		plain := v.Clone()
		if got := describe(m.Attributes(c.resourceType, &v, marks(c.marked))); got != c.want {
			t.Errorf("%s %s:\n got %q\nwant %q", c.resourceType, c.attributes, got, c.want)
		}
		if strings.Contains(v.String(), marker) || !v.Holds(value.Masked) {
			t.Errorf("%s is not masked: %s", c.resourceType, v)
		}
		if !value.Equal(v, plain) {
			t.Errorf("%s: masking changed the meaning of %s", c.resourceType, c.attributes)
		}
	}
}

func TestWhatDriftShowsStaysReadable(t *testing.T) {
	for _, attributes := range []string{
		`{"kms_key_id":"1790dab2-6833-4411-b2a8-6af0399e7879","key_name":"deploy","secret_name":"prod/db","secret_id":"prod-db","hash_key":"id"}`,
		`{"master_user_secret":[{"secret_arn":"arn:aws:secretsmanager:us-east-1:123456789012:secret:rds-Ab3dE9","secret_status":"active"}]}`,
		`{"get_password_data":false,"manage_master_user_password":"true","minimum_password_length":14,"password_reuse_prevention":5}`,
		`{"metadata_options":[{"http_tokens":"optional"}],"creation_token":"terraform-20270102a1b2c3d4","token_validity_units":[{"access_token":"minutes"}]}`,
		`{"tags":{"Environment":"production","environment":"production","Name":"token-service"},"cidr_blocks":["10.0.0.0/8"]}`,
		`{"policy":"{\"Statement\":[{\"Action\":\"secretsmanager:GetSecretValue\",\"Resource\":\"arn:aws:secretsmanager:*:*:secret:db-Ab3dE9\",\"Condition\":{\"StringLike\":{\"token.actions.githubusercontent.com:sub\":\"repo:a/b:*\"}}}]}"}`,
		`{"container_definitions":"[{\"secrets\":[{\"name\":\"DB_PASSWORD\",\"valueFrom\":\"arn:aws:ssm:us-east-1:123456789012:parameter/db\"}]}]"}`,
		`{"env":[{"name":"DB_PASSWORD","value":"","value_source":[{"secret_key_ref":[{"secret":"db-password","version":"latest"}]}]}]}`,
		`{"description":"Rotate the password: every 30 days","url":"https://example.test:8443/users/a@b","image":"repo:5000/app@sha256:0a1b2c3d4e5f60718293a4b5c6d7e8f9"}`,
		`{"id":"AKIAIOSFODNN7EXAMPLE","public_key":"ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQ me","condition":[{"values":["a"]}]}`,
		`{"certificate_body":"-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIUQ2x9\n-----END CERTIFICATE-----","source_code_hash":"q1w2E3r4T5y6U7i8O9p0a1S2d3F4g5H6j7K8l9Z0x1c="}`,
		`{"args":["--password-file","/run/db","--token","--fast","--password=$A","b"],"run":"docker run -u www-data:www-data a","url":"ssh://git@example.test/a"}`,
		`{"help":"login <user> <password> now","sql":"CREATE ROLE a PASSWORD '{{password}}'","yaml":"secret: |\n  kind: Opaque\n"}`,
		`{"version_token":"a1b2c3d4e5f6a7b8c9d0","client_request_token":"3f2b8c1e-9d4a-4e6b-8a57-0c1d2e3f4a5b","Password":{"AllowedPattern":"[a-zA-Z0-9]{8,41}"}}`,
		`{"parameter":[{"name":"password_encryption","value":"scram-sha-256"}],"encryption_key":"arn:aws:kms:us-east-1:123456789012:key/abc"}`,
	} {
		m, v := New(), parse(t, attributes)
		want := v.String()
		if secrets := m.Attributes("aws_x", &v, nil); len(secrets) > 0 || m.Show(v) != want {
			t.Errorf("%s\nbecame %s, with secrets %q", want, m.Show(v), describe(secrets))
		}
	}
}

func TestStandInsAreNoFindings(t *testing.T) {
	for _, text := range []string{
		"ami-0a1b2c3d4e5f60718", "arn:aws:iam::123456789012:role/x", "projects/p/secrets/db/versions/1", "${DB_PASSWORD}", "********",
		"{{resolve:ssm:db}}", "/run/secrets/db", "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----", "AKIAIOSFODNN7EXAMPLE",
		"/Prod/DB/Password", "prod/db:password", "$.input.password", "$DbPass1", "${db_password:-none}", "string",
		"!Ref", "*anchor", "$dex.github.clientSecret", "$__env{DB}", "<path:secret/data/a#b>", "ENC[AES256_GCM,data:Ab3d,type:str]", "{% $states.input.a %}",
		"States.Format('{}', $.a)", "<b>{####}</b>", "CHANGE_ME", "changeme", "rds!db-3f2b8c1e-9d4a-4e6b-8a57-0c1d2e3f4a5b", "prod/orders/db-Ab3dE9",
	} {
		v := value.OfMap(map[string]value.Value{"password": value.OfString(text), "user_data": value.OfString("PASSWORD=$(cat /x)\nTOKEN=$TOKEN")})
		if secrets := New().Attributes("x", &v, marks("password")); len(secrets) > 0 || v.Get("password").Kind != value.Masked {
			t.Errorf("%q: %s, secrets %q", text, v, describe(secrets))
		}
	}
}

func TestNamesOfSecretsAreNoFindings(t *testing.T) {
	v := parse(t, `{"secret_key":"aws-secret-access-key","api_key":"ssm/api-key","image_pull_secrets":["regcred-7f9c2b1d"],"db_secret":"my-db-secret-v2",
		"yaml":"- secretKey: DB_PASSWORD\n- secretKey: clientId\n- secretKey: secret_key_v2\nAPI_TOKEN: github_token\nPassword: !Ref Db\n",
		"environment_variable":[{"name":"DB_PASSWORD","type":"SECRETS_MANAGER","value":"orders"}]}`)
	if secrets := New().Attributes("x", &v, nil); len(secrets) > 0 {
		t.Error(describe(secrets))
	}
}

func TestHashesInPlaceOfSecretsAreNoFindings(t *testing.T) {
	for name, want := range map[string]string{"private_key_pem": "", "user_data": "", "api_key": "api_key: secret key"} {
		v := parse(t, `{"`+name+`":"da39a3ee5e6b4b0d3255bfef95601890afd80709"}`)
		if got := describe(New().Attributes("x", &v, marks(name))); got != want || v.Get(name).Kind != value.Masked {
			t.Errorf("%s: %s, with secrets %q", name, v, got)
		}
	}
}

func TestGeneratedSecretsAreFindings(t *testing.T) {
	rng, alphabet := rand.New(rand.NewPCG(1, 2)), "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/+!@#$%&*()-_=[]{}<>:?"
	for _, c := range []struct{ length, letters int }{{16, len(alphabet)}, {40, 64}} { // as random_password and AWS make them
		missed := 0
		for range 2000 {
			text := make([]byte, c.length)
			for i := range text {
				text[i] = alphabet[rng.IntN(c.letters)]
			}
			if v := value.OfString(string(text)); len(New().Output("password", &v, false)) == 0 {
				missed++
			}
		}
		if missed > 0 {
			t.Errorf("%d of length %d pass for references", missed, c.length)
		}
	}
}

func TestRemoteStateKeepsWhatContractsNeed(t *testing.T) {
	for _, marked := range []string{"", "outputs"} {
		v := parse(t, `{"backend":"s3","workspace":"dev","config":{"bucket":"b","key":"net/token","access_key":"testing"},"outputs":{"db":{"port":1},"vpc":"vpc-1"}}`)
		New().Attributes(RemoteState, &v, marks(marked))
		want := `{"backend": "s3", "workspace": "dev", "config": {"bucket": "b", "key": "net/token", "access_key": (sensitive)}, "outputs": {"db": (sensitive), "vpc": (sensitive)}}`
		if v.String() != want || !value.Equal(v.Get("outputs").Get("db"), parse(t, `{"port":1}`)) {
			t.Errorf("marked %q: %s", marked, v)
		}
	}
}

func TestRecurrences(t *testing.T) {
	m := New()
	v := parse(t, `{"id":"orders-table-7","password":"a<b&c/d+e 99","user_data":"export DB_PASSWORD=@@\n",
		"environment":{"A":"production","B":"orders-table-7","C":"vpc-0a1b2c3d4e5f60718","D":"free-form-1"}}`)
	m.Attributes("aws_x", &v, nil)
	for text, want := range map[string]string{
		"by " + marker + "!":              "by (sensitive)!",
		`{"x":"a\u003cb\u0026c/d+e 99"}`:  `{"x":"(sensitive)"}`,
		"?x=a%3Cb%26c%2Fd%2Be+99":         "?x=(sensitive)",
		encode("unaligned: @@ and more"):  "(sensitive)",
		"production":                      "(sensitive)",
		"x-free-form-1":                   "x-(sensitive)",
		"never learned " + gitHubToken:    "never learned (sensitive)",
		"ci@host https://u:hunter2@git/x": "ci@host https://u:(sensitive)@git/x",
		"production-db":                   "production-db",
		"orders-table-7":                  "orders-table-7",
		"vpc-0a1b2c3d4e5f60718":           "vpc-0a1b2c3d4e5f60718",
	} {
		if got := m.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := m.Show(parse(t, `{"@@":1,"token":"abc","doc":"{\"a\":\"@@\",\"b\":2}"}`)), `{"(sensitive)": 1, "token": (sensitive), "doc": {"a": (sensitive), "b": 2}}`; got != want {
		t.Errorf("Show = %s, want %s", got, want)
	}
}

func TestScrubSparesOurOwnWords(t *testing.T) {
	m := New()
	v := parse(t, `{"passwords":["terraform","force-unlock","lock-digest-mismatch","acme-state-7","@@"],"triggers":{"a":"the state is corrupt"}}`)
	m.Attributes("x", &v, nil)
	type report struct {
		Ours, Leaks []string
		ByName      map[string]string
		Value       value.Value
	}
	ours := func() []string {
		return []string{"terraform force-unlock 1", "lock-digest-mismatch", "s3://acme-state-7/a", "the state is corrupt", "password_wo = ephemeral.x.y"}
	}
	got := report{ours(), []string{`a.b["` + marker + `"]`, gitHubToken}, map[string]string{"k": marker}, value.OfString(marker)}
	m.Scrub(&got, []string{"lock-digest-mismatch", "s3://acme-state-7/a"})
	want := report{ours(), []string{`a.b["(sensitive)"]`, "(sensitive)"}, map[string]string{"k": "(sensitive)"}, value.OfString(marker).Mask()}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestALearnedSecretNeverShows(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Z][!-~]{7,30}`).Filter(func(s string) bool { return !cloudID(s) && !setting(s) }).Draw(t, "secret")
		m, v := New(), value.OfString(secret)
		m.Output("x", &v, true)
		text := rapid.String().Draw(t, "before") + secret + rapid.String().Draw(t, "after")
		if strings.Contains(m.Text(text), secret) || m.Show(value.OfString(text)) != value.MaskedText {
			t.Fatalf("%q shows in %q", secret, m.Text(text))
		}
		nested := value.OfString(secret)
		for range rapid.IntRange(1, 4).Draw(t, "layers") {
			nested = value.OfString(value.OfList(nested).String())
		}
		if !m.Value(nested).Holds(value.Masked) {
			t.Fatalf("%q shows in %s", secret, m.Show(nested))
		}
	})
}

// FuzzScan checks that no text, however it ends, hides a secret on the next line from the scanner.
func FuzzScan(f *testing.F) {
	for _, text := range []string{privateKey, `a://b:c@d`, `password="a\`, "a: |\n b", `<token>a</token>`, `a:b@tcp(`, `-u a:b`, `'pw' => `, zip("token: @@")} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, h := range scan(glossary{}, text, 0) {
			if h.start < 0 || h.start >= h.end || h.end > len(text) {
				t.Fatalf("%+v lies outside %q", h, text)
			}
		}
		if shown := New().Text(text + "\nDB_PASSWORD=" + marker); strings.HasSuffix(shown, marker) {
			t.Errorf("it shows in %q", shown)
		}
	})
}

func FuzzAttributes(f *testing.F) {
	for _, text := range []string{privateKey, gitHubToken, `a://b:c@d`, `password="a\`, `--password `, `{"env":[{"name":"a","value":"b"}]}`, zip("token: @@")} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, v := New(), value.OfMap(map[string]value.Value{"a": value.OfString(text), "user_data": value.OfString(text)})
		plain := v.Clone()
		m.Attributes("x", &v, nil)
		if !value.Equal(v, plain) || text != "" && v.Get("user_data").Scalar() {
			t.Errorf("%q became %s", text, v)
		}
		m.Show(plain)
	})
}
