package mask

import (
	"strconv"
	"strings"
	"testing"

	"stateaudit/backends/value"
)

const someUUID = "3f2b8c1e-9d4a-4e6b-8a57-0c1d2e3f4a5b"

func wafMatch(field string) string {
	return `{"rule":[{"statement":[{"not_statement":[{"statement":[{"byte_match_statement":[{"search_string":"%%","field_to_match":[{"body":[],` + field + `}]}]}]}]}]}]}`
}

func refererPolicy(key, values string) string {
	return `{"policy":` + strconv.Quote(`{"Statement":[{"Action":"s3:GetObject","Condition":{"StringLike":{"`+key+`":`+values+`}}}]}`) + `}`
}

func armor(expression string) string {
	return `{"rule":[{"match":[{"expr":[{"expression":` + strconv.Quote(expression) + `}]}]}]}`
}

// hidesShared puts each secret in place of %%, and checks that it shows neither there nor elsewhere, and that the rest does.
func hidesShared(t *testing.T, resourceType, attributes, stays string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		m, v := New(), parse(t, strings.ReplaceAll(attributes, "%%", secret))
		plain := v.Clone()
		m.Attributes(resourceType, &v, nil)
		if shown := m.Show(v); strings.Contains(shown, secret) || !strings.Contains(shown, stays) {
			t.Errorf("%s must hide %s and show %s: %s", resourceType, secret, stays, shown)
		}
		if len(secret) >= minRecurrence && m.Text("a "+secret) != "a "+value.MaskedText {
			t.Errorf("%s %s: %s may recur", resourceType, attributes, secret)
		}
		if !value.Equal(v, plain) {
			t.Errorf("%s: masking changed the meaning of %s", resourceType, attributes)
		}
	}
}

func TestSharedSecretsAreMasked(t *testing.T) {
	for _, c := range []struct{ resourceType, attributes, stays string }{
		{"aws_wafv2_web_acl", wafMatch(`"uri_path":[],"single_header":[{"name":"x-origin-verify"}]`), "x-origin-verify"},
		{"aws_wafv2_rule_group", wafMatch(`"single_header":[{"name":"user-agent"}]`), "user-agent"},
		{"aws_wafv2_web_acl_rule", wafMatch(`"single_query_argument":[{"name":"host"}]`), "host"},
		{"aws_wafv2_web_acl", wafMatch(`"headers":[{"match_scope":"VALUE","match_pattern":[{"included_headers":["x-preview"]}]}]`), "x-preview"},
		{"aws_wafv2_web_acl", wafMatch(`"cookies":[{"match_scope":"VALUE"}]`), "VALUE"},
		{"aws_wafv2_web_acl", `{"regex_match_statement":[{"regex_string":"^%%$","field_to_match":[{"single_header":[{"name":"x-a"}]}]}]}`, "x-a"},
		{"aws_wafv2_web_acl", `{"custom_request_handling":[{"insert_header":[{"name":"verify","value":"%%"}]}]}`, "verify"},
		{"aws_wafv2_web_acl", `{"rule_json":` + strconv.Quote(`[{"Statement":{"ByteMatchStatement":{"SearchString":"%%","FieldToMatch":{"SingleHeader":{"Name":"x-a"}}}}}]`) + `}`, "x-a"},
		{"aws_waf_byte_match_set", `{"byte_match_tuples":[{"target_string":"%%","field_to_match":[{"type":"HEADER","data":"referer"}]}]}`, "referer"},
		{"aws_lb_listener_rule", `{"condition":[{"http_header":[{"http_header_name":"X-Verify","values":["%%"]}]},{"path_pattern":[{"values":["/api/*"]}]}]}`, "/api/*"},
		{"aws_alb_listener_rule", `{"condition":[{"query_string":[{"key":"preview","value":"%%"}]}]}`, "preview"},
		{"aws_cloudfront_distribution", `{"origin":[{"custom_header":[{"name":"Referer","value":"%%"}]}]}`, "Referer"},
		{"aws_cloudfront_multitenant_distribution", `{"custom_header":[{"header_name":"X-Verify","header_value":"%%"}]}`, "X-Verify"},
		{"aws_cloudfront_continuous_deployment_policy", `{"single_header_config":[{"header":"aws-cf-cd-a","value":"%%"}]}`, "aws-cf-cd-a"},
		{"aws_cloudfrontkeyvaluestore_key", `{"key":"verify","value":"%%"}`, "verify"},
		{"aws_vpclattice_listener_rule", `{"header_matches":[{"name":"x-a","match":[{"exact":"%%"}]}]}`, "x-a"},
		{"aws_appmesh_route", `{"metadata":[{"name":"x-a","match":[{"prefix":"%%"}]}]}`, "x-a"},
		{"aws_apigatewayv2_routing_rule", `{"match_headers":[{"any_of":[{"header":"x-a","value_glob":"%%*"}]}]}`, "x-a"},
		{"aws_api_gateway_integration", `{"request_parameters":{"integration.request.header.X-A":"'%%'","integration.request.path.a":"method.request.path.a"}}`, "method.request.path.a"},
		{"aws_cloudwatch_event_target", `{"http_target":[{"header_parameters":{"X-A":"%%","Content-Type":"application/json"}}]}`, "application/json"},
		{"aws_pipes_pipe", `{"http_parameters":[{"query_string_parameters":{"a":"%%"}}]}`, `"a"`},
		{"aws_iot_topic_rule", `{"http":[{"http_header":[{"key":"x-a","value":"%%"}]}]}`, "x-a"},
		{"aws_kinesis_firehose_delivery_stream", `{"common_attributes":[{"name":"x-a","value":"%%"}]}`, "x-a"},
		{"aws_s3_bucket_policy", refererPolicy("aws:Referer", `"%%"`), "s3:GetObject"},
		{"aws_s3_bucket", refererPolicy("AWS:useragent", `["https://www.example.com/*","%%"]`), "www.example.com"},
		{"aws_iam_policy_document", `{"statement":[{"condition":[{"variable":"aws:UserAgent","values":["%%"]},{"variable":"s3:prefix","values":["reports"]}]}]}`, "reports"},
		{"aws_sns_topic_subscription", `{"protocol":"https","endpoint":"https://example.test/in?a=1&key=%%"}`, "https"},
		{"google_pubsub_subscription", `{"push_config":[{"push_endpoint":"https://example.test/push?token=%%"}]}`, "push_endpoint"},
		{"google_compute_url_map", `{"header_matches":[{"header_name":"x-a","exact_match":"%%"}],"prefix_match":"/api"}`, "/api"},
		{"google_compute_url_map", `{"request_headers_to_add":[{"header_name":"x-a","header_value":"%%","replace":true}]}`, "x-a"},
		{"google_compute_backend_service", `{"custom_request_headers":["X-Verify: %%","Host: internal-app"]}`, "Host: internal-app"},
		{"google_compute_security_policy", armor(`request.path == '/a' && request.headers['x-verify'].lower() != '%%'`), "expression"},
		{"google_compute_security_policy_rule", armor(`"%%" == request.headers["x-verify"] || origin.region_code == 'AU'`), "expression"},
		{"google_monitoring_uptime_check_config", `{"http_check":[{"port":8443,"headers":{"X-A":"%%","Host":"internal-app"}}]}`, "internal-app"},
		{"google_cloud_scheduler_job", `{"http_target":[{"uri":"https://example.test/run","headers":{"X-A":"%%"}}]}`, "example.test/run"},
		{"google_cloud_tasks_queue", `{"header_overrides":[{"header":[{"key":"x-a","value":"%%"}]}]}`, "x-a"},
		{"google_cloud_run_v2_service", `{"http_get":[{"path":"/health","http_headers":[{"name":"x-a","value":"%%"}]}]}`, "/health"},
		{"google_network_security_authz_policy", `{"headers":[{"name":"x-a","value":[{"exact":"%%"}]}]}`, "x-a"},
		{"x", `{"headers":[{"X-A":"%%"}]}`, "X-A"},
		{"x", `{"headers":["X-Verify=%%","User-Agent"]}`, "User-Agent"},
		{"x", `{"headers":["X.Verify: %%","Host"]}`, "Host"},
		{"x", `{"headers":["%%","Authorization"]}`, "Authorization"},
		{"x", `{"credentials":{"header":{"X-A":"%%"}}}`, "X-A"},
		{"x", `{"headers":{"key":"%%","prefix":"v1"}}`, "v1"},
		{"x", `{"headers":[{"name":"X-A","value":"","default":"%%"}]}`, "X-A"},
	} {
		hidesShared(t, c.resourceType, c.attributes, c.stays, marker, someUUID, "open-sesame-please", "swordfish", "hunter2")
	}
}

func TestTokensInURLsAndCodeAreMasked(t *testing.T) {
	for _, c := range []struct{ resourceType, attributes string }{
		{"aws_sns_topic_subscription", `{"endpoint":"https://example.test/hooks/%%/in"}`},
		{"aws_cloudwatch_event_api_destination", `{"invocation_endpoint":"https://example.test/?t=%%"}`},
		{"aws_s3_bucket_policy", refererPolicy("aws:Referer", `"https://%%.example.com/*"`)},
		{"aws_cloudfront_function", `{"code":"if (h['x-a'].value !== '%%') return deny;"}`},
		{"aws_wafv2_regex_pattern_set", `{"regular_expression":[{"regex_string":"^%%$"}]}`},
		{"aws_waf_regex_pattern_set", `{"regex_pattern_strings":["^%%$"]}`},
		{"google_pubsub_subscription", `{"push_config":[{"push_endpoint":"https://example.test/%%"}]}`},
		{"google_monitoring_uptime_check_config", `{"http_check":[{"path":"/health?%%"}]}`},
		{"google_monitoring_notification_channel", `{"labels":{"url":"https://example.test/%%"}}`},
	} {
		hidesShared(t, c.resourceType, c.attributes, "", marker+"x1", someUUID, "9f86d081884c7d659a2feaa0c55ad015")
	}
}

func TestRoutingStaysReadable(t *testing.T) {
	for _, c := range []struct{ resourceType, attributes, text string }{
		{"aws_wafv2_web_acl", wafMatch(`"uri_path":[{}],"single_header":[]`), "wp-login.php"},
		{"aws_wafv2_web_acl", wafMatch(`"method":[{}]`), "DELETE"},
		{"aws_wafv2_web_acl", wafMatch(`"single_header":[{"name":"host"}]`), "d111111abcdef8"},
		{"aws_wafv2_web_acl", wafMatch(`"single_header":[{"name":"user-agent"}]`), "AhrefsBot"},
		{"aws_wafv2_web_acl", `{"rule_json":` + strconv.Quote(`[{"Statement":{"ByteMatchStatement":{"SearchString":"%%","FieldToMatch":{"UriPath":{}}}}}]`) + `}`, "wp-login.php"},
		{"aws_wafv2_regex_pattern_set", `{"regular_expression":[{"regex_string":"%%"}]}`, "^/admin/[A-Za-z0-9_-]+$"},
		{"aws_waf_byte_match_set", `{"byte_match_tuples":[{"target_string":"%%","field_to_match":[{"type":"URI","data":""}]}]}`, "wp-login.php"},
		{"aws_lb_listener_rule", `{"condition":[{"host_header":[{"values":["%%"]}],"http_header":[{"http_header_name":"X-Forwarded-Port","values":["8443"]}]}]}`, "internal-app"},
		{"aws_lb_listener_rule", `{"condition":[{"http_header":[{"http_header_name":"X-Canary","values":["true","v2","%%"]}]}]}`, "app.example.com"},
		{"aws_cloudfront_distribution", `{"forwarded_values":[{"query_string":true,"headers":["Host","%%"]}]}`, "Authorization"},
		{"aws_cloudfront_cache_policy", `{"headers":[{"items":["%%"]}]}`, "Authorization"},
		{"aws_cloudfront_function", `{"code":"var base64EncodedString2 = '/index.html'; h['%%'] = 1"}`, "strict-transport-security"},
		{"aws_networkfirewall_rule_group", `{"header":[{"destination":"%%","destination_port":"8443","direction":"FORWARD"}]}`, "$HOME_NET"},
		{"aws_cloudwatch_event_rule", `{"event_pattern":"{\"detail\":{\"requestParameters\":{\"bucketName\":[\"%%\"]}}}"}`, "acme-reports"},
		{"aws_s3_bucket_policy", refererPolicy("aws:Referer", `["%%","*.example.com/*"]`), "https://www.example.com/*"},
		{"aws_s3_bucket_policy", refererPolicy("s3:prefix", `"%%"`), "open-sesame-please"},
		{"aws_sns_topic_subscription", `{"endpoint":"%%"}`, "arn:aws:sqs:us-east-1:123456789012:Orders2Queue4Prod8x1"},
		{"aws_sns_topic_subscription", `{"endpoint":"%%"}`, "https://a1b2c3d4e5f6g7h8i9.example.test:8443/v2/events?format=json"},
		{"google_cloud_scheduler_job", `{"uri":"%%"}`, "https://run.googleapis.com/v2/projects/prj-d-orders-4f3a2b1c/jobs/nightly:run"},
		{"google_compute_backend_service", `{"custom_request_headers":["X-Geo:%%"]}`, "{client_region},{client_city}"},
		{"google_compute_url_map", `{"response_headers_to_add":[{"header_name":"X-Frame-Options","header_value":"%%"}]}`, "SAMEORIGIN"},
		{"google_compute_security_policy", armor(`has(request.headers['x-a']) && request.headers['host'] == '%%' || request.path.matches('wp-login')`), "internal-app"},
		{"google_compute_security_policy", armor(`evaluatePreconfiguredWaf('%%')`), "sqli-v33-stable"},
	} {
		m, v := New(), parse(t, strings.ReplaceAll(c.attributes, "%%", c.text))
		want := v.String()
		if secrets := m.Attributes(c.resourceType, &v, nil); len(secrets) > 0 || m.Show(v) != want {
			t.Errorf("%s\nbecame %s, with secrets %q", want, m.Show(v), describe(secrets))
		}
	}
}

// Drift cannot respell a policy that holds a masked part, and so could not compare it.
func TestAPolicyStaysWholeUntilItIsShown(t *testing.T) {
	m, v := New(), parse(t, refererPolicy("aws:Referer", `"hunter2"`))
	m.Attributes("aws_s3_bucket_policy", &v, nil)
	policy, whole := v.Get("policy").Document()
	if shown := m.Show(policy.Get("Statement")); !whole || strings.Contains(shown, "hunter2") {
		t.Errorf("%s shows as %s", v, shown)
	}
}

func TestASharedSecretIsAFindingByItsNameShapeOrMark(t *testing.T) {
	for _, c := range []struct{ resourceType, attributes, marked, want string }{
		{"x", `{"insert_header":[{"name":"x-a","value":"@@"}]}`, "", ""},
		{"x", `{"insert_header":[{"name":"x-api-key","value":"@@"}]}`, "", "insert_header[0].value: secret key"},
		{"x", `{"headers":{"X-Api-Key":"@@"}}`, "", "headers.X-Api-Key: secret key"},
		{"x", `{"headers":{"X-A":"` + gitHubToken + `"}}`, "", "headers.X-A: token"},
		{"x", `{"headers":{"X-A":"@@"}}`, "headers.X-A", "headers.X-A: value marked sensitive"},
		{"x", `{"header":"X-Verify-2"}`, "header", ""},
		{"x", `{"a":{"header":"X-Verify-2"}}`, "a", ""},
		{"aws_cloudfrontkeyvaluestore_key", `{"key":"api_key","value":"@@"}`, "", "value: secret key"},
		{"aws_sns_topic_subscription", `{"endpoint":"https://example.test/?token=@@"}`, "", "endpoint: token"},
		{"aws_sns_topic_subscription", `{"endpoint":"ops@example.test"}`, "endpoint", ""},
	} {
		v := parse(t, c.attributes)
		if got := describe(New().Attributes(c.resourceType, &v, marks(c.marked))); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.attributes, got, c.want)
		}
	}
}
