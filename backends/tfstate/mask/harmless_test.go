package mask

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"stateaudit/backends/value"
)

func TestAnOutputCanNameAFirebaseKey(t *testing.T) {
	for name, want := range map[string]bool{"firebase_api_key": true, "api_key": false, "gemini_current_key": false} {
		m, v := New(), value.OfString("AIza"+strings.Repeat("Kq7x9", 7))
		if secrets := m.Output(name, &v, true); len(secrets) != 1 || m.Public(secrets[0].Digest) != want {
			t.Errorf("%s: secrets %q, want public to be %t", name, describe(secrets), want)
		}
	}
}

func TestLookalikesAreMaskedButNoFindings(t *testing.T) {
	const manager = "aws_secretsmanager_secret_version"
	stored := func(document string) string { return `{"secret_string":` + strconv.Quote(document) + `}` }
	key := "AIza" + marker + "a1B2c3D4e5F6g7H8i9J0"
	for _, c := range []struct {
		resourceType, attributes, marked string
		findings                         int
	}{
		{"x", `{"secret":"UUID","secrets":["UUID"],"git_credentials":"UUID","volume_encryption_key":"UUID","sync_token":"UUID"}`, "", 0},
		{"x", `{"credentials":{"source_of":"UUID"},"user_data":"ENCRYPTION_KEY=UUID"}`, "", 0},
		{manager, stored(`{"tenant":"UUID","client_secret":"@@"}`), "secret_string", 1},
		{"x", `{"git_credentials":"@@"}`, "", 1},
		{"x", `{"secret":"UUID"}`, "secret", 1},
		{"x", `{"credentials":{"token":"UUID"}}`, "", 1},
		{"x", `{"environment":{"HEROKU_API_KEY":"UUID"}}`, "", 1},
		{"x", `{"environment":[{"variables":{"secret":"UUID"}}]}`, "", 1},
		{"x", `{"environment":{"SESSION_SECRET":"UUID"}}`, "", 1},
		{"x", `{"environment":{"VAULT_SECRET_ID":"UUID"}}`, "", 1},
		{"x", `{"user_data":"CONSUL_HTTP_TOKEN=UUID"}`, "", 1},
		{"consul_acl_token_secret_id", `{"secret_id":"UUID"}`, "", 1},
		{"vault_approle_auth_backend_role_secret_id", `{"secret_id":"UUID"}`, "", 1},
		{manager, stored(`{"secret":"UUID"}`), "", 1},
		{"kubernetes_secret", `{"data":{"secret":"UUID"}}`, "", 1},
		{manager, stored(`UUID`), "", 1},

		{"google_firebase_web_app_config", `{"api_key":"KEY"}`, "", 0},
		{"google_firebase_android_app_config", `{"config_file_contents":"` + encode(`{"api_key":[{"current_key": "`+key+`"}]}`) + `"}`, "", 0},
		{"local_file", `{"content":` + strconv.Quote(`{"client":[{"api_key":[{"current_key":"`+key+`"}]}]}`) + `}`, "", 0},
		{"x", `{"current_key":"KEY"}`, "", 1},
		{"google_firebase_apple_app_config", `{"config_file_contents":"` + encode("<key>API_KEY</key>\n<string>"+key+"</string>\n<key>GOOGLE_APP_ID</key>") + `"}`, "", 0},
		{"google_identity_platform_config", `{"client":[{"api_key":"KEY","firebase_subdomain":"a"}]}`, "client", 0},
		{"google_storage_bucket_object", `{"content":"{\"apiKey\":\"KEY\",\"authDomain\":\"a.firebaseapp.com\"}"}`, "content", 0},
		{"local_file", `{"content":"init({\n apiKey: 'KEY',\n authDomain: 'a.firebaseapp.com'})"}`, "", 0},
		{"x", `{"environment":{"NEXT_PUBLIC_FIREBASE_API_KEY":"KEY"}}`, "", 0},
		{"x", `{"env":[{"name":"FIREBASE_API_KEY","value":"KEY"}]}`, "", 0},
		{"x", `{"user_data":"FIREBASE_API_KEY=KEY\nMAPS_API_KEY=` + key[:38] + `z"}`, "", 1},
		{"x", `{"environment":{"FIREBASE_SERVER_KEY":"KEY"}}`, "", 1},
		{"x", `{"environment":{"FIREBASE_API_KEY":"@@"}}`, "", 1},
		{"google_apikeys_key", `{"key_string":"KEY"}`, "key_string", 1},

		{"aws_route53_record", `{"type":"TXT","records":["token=@@"]}`, "", 0},
		{"google_dns_record_set", `{"type":"TXT","rrdatas":["\"acme-site-token=@@\""]}`, "", 0},
		{"cloudflare_record", `{"type":"TXT","content":"token=@@"}`, "", 0},
		{"azurerm_dns_txt_record", `{"record":[{"value":"token=@@"}]}`, "", 0},
		{"aws_route53_record", `{"type":"TXT","records":["token=` + gitHubToken + `"]}`, "", 1},
		{"aws_route53_record", `{"type":"TXT","records":["password=@@"]}`, "", 1},
		{"cloudflare_record", `{"comment":"token=@@"}`, "", 1},
		{"x", `{"records":["token=@@"]}`, "", 1},

		{manager, stored(`{"username":"app_1","password":"","host":"db.c9akciq32xyz.example.test","port":5432,"sslmode":"require","ssl":true}`), "secret_string", 0},
		{manager, stored(`{"client_id":"UUID","tenant":"UUID","client_secret":null}`), "secret_string", 0},
		{"aws_ssm_parameter", `{"type":"SecureString","value":"{\"db\":{\"user\":\"app\",\"password\":\"CHANGE_ME\"}}"}`, "value", 0},
		{manager, stored(`{"username":"app","password":"hunter"}`), "", 1},
		{manager, stored(`{"password":"","other":"open sesame 1"}`), "", 1},
		{manager, stored(`{"password":"","pin":1234}`), "", 1},
		{manager, stored(`{"password":"","secret_id":"UUID"}`), "", 1},
		{manager, stored(`{"password":"","url":"https://example.test/UUID"}`), "", 1},
		{manager, stored(`{"alice":"hunter"}`), "", 1},
	} {
		m, v := New(), parse(t, strings.NewReplacer("UUID", someUUID, `"KEY`, `"`+key, "'KEY", "'"+key, "=KEY", "="+key).Replace(c.attributes))
		secrets := slices.DeleteFunc(m.Attributes(c.resourceType, &v, marks(c.marked)), func(s Secret) bool { return m.Public(s.Digest) })
		if len(secrets) != c.findings {
			t.Errorf("%s %s: secrets %q, want %d", c.resourceType, c.attributes, describe(secrets), c.findings)
		}
		if shown := v.String(); !v.Holds(value.Masked) || strings.Contains(shown, marker) || strings.Contains(shown, someUUID) {
			t.Errorf("%s is not masked: %s", c.resourceType, shown)
		}
	}
}
