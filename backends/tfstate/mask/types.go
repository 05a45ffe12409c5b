package mask

import (
	"strconv"
	"strings"

	"stateaudit/backends/value"
)

// schema says what names mean within one resource type, at any depth.
type schema map[string]meaning

var (
	asPayload    = meaning{role: payload}
	asCopied     = meaning{role: copied}
	asSecrets    = meaning{payload, Stored}
	asDerived    = meaning{role: derived}
	asPublic     = meaning{role: public}
	asMaybe      = meaning{role: maybe}
	asCloud      = meaning{surely, CloudCredential}
	asStored     = meaning{surely, Stored}
	asToken      = meaning{surely, Token}
	asShortLived = meaning{surely, ShortLived}
	asKey        = meaning{surely, Key}
	asHeaders    = meaning{role: headerMap}
	asHeader     = meaning{role: headerBlock}
	asURL        = meaning{role: inURL}
	asPattern    = meaning{role: inPattern}
)

// schemas holds only what the names alone do not tell.
var schemas = byType(map[string]schema{
	"terraform_data":   {"input": asPayload, "output": asPayload, "store": asPayload},
	"null_data_source": {"inputs": asPayload, "outputs": asPayload},
	"tfe_outputs":      {"values": asCopied, "nonsensitive_values": asCopied},
	"tfe_variable":     {"value": asCopied, "readable_value": asCopied},
	"external":         {"query": asPayload, "result": asPayload},
	"http":             {"body": asPayload, "request_body": asPayload, "response_body": asPayload, "response_body_base64": asDerived},
	"template_file":    {"template": asPayload, "vars": asPayload, "rendered": asPayload},
	"cloudinit_config template_cloudinit_config": {"content": asPayload, "rendered": asPayload},
	"archive_file":            {"content": asPayload, "source_content": asPayload},
	"sops_file sops_external": {"data": asSecrets, "raw": asDerived},
	"local_file local_sensitive_file aws_s3_object aws_s3_bucket_object google_storage_bucket_object_content": {
		"content": asPayload, "content_base64": asPayload, "body": asPayload, "sensitive_content": asStored,
		"content_md5": asDerived, "content_sha1": asDerived, "content_sha256": asDerived, "content_sha512": asDerived,
		"content_base64sha256": asDerived, "content_base64sha512": asDerived,
	},

	"random_password": {"result": {surely, Password}},
	"random_bytes":    {"base64": asKey, "hex": asDerived},
	"tls_private_key": {"private_key_pem": {surely, PrivateKey}, "private_key_openssh": asDerived, "private_key_pem_pkcs8": asDerived},

	"aws_iam_access_key":                 {"secret": asCloud, "ses_smtp_password": asDerived, "ses_smtp_password_v4": asDerived},
	"aws_secretsmanager_secret_version":  {"secret_string": asStored, "secret_binary": asStored},
	"aws_secretsmanager_random_password": {"random_password": {surely, Password}},
	"aws_ssm_parameter":                  {"value": asCopied, "insecure_value": asCopied},
	"aws_ssm_parameters_by_path":         {"values": asCopied},
	"aws_kms_ciphertext":                 {"plaintext": asStored},
	"aws_kms_secrets":                    {"plaintext": asSecrets, "secret": {}},
	"aws_api_gateway_api_key":            {"value": asKey},
	"aws_api_gateway_usage_plan_key":     {"value": asKey},
	"aws_eks_cluster_auth":               {"token": asShortLived},
	"aws_ecr_authorization_token aws_ecrpublic_authorization_token": {"password": asShortLived, "authorization_token": asDerived},
	"aws_codeartifact_authorization_token":                          {"authorization_token": asShortLived},
	"aws_appsync_api_key":                                           {"key": asKey},
	"aws_ssm_activation":                                            {"activation_code": asToken},
	"aws_iam_virtual_mfa_device":                                    {"base_32_string_seed": asKey, "qr_code_png": asDerived},
	"aws_vpn_connection":                                            {"customer_gateway_configuration": asDerived},
	"aws_codebuild_project":                                         {"environment": {}},
	"aws_elastic_beanstalk_environment aws_elastic_beanstalk_configuration_template": {"value": asCopied},
	"aws_appconfig_hosted_configuration_version aws_appconfig_configuration_profile": {"content": asCopied},
	"aws_cloudwatch_event_connection":                                                {"body": asPayload, "header": asPayload, "query_string": asPayload},
	"aws_glue_connection":                                                            {"connection_properties": asPayload, "athena_properties": asPayload, "authorization_code": asToken},
	"aws_grafana_workspace_api_key aws_grafana_workspace_service_account_token":      {"key": asKey},
	"aws_dms_certificate":                                                            {"certificate_wallet": asKey},
	"aws_dms_endpoint":                                                               {"security_db_encryption": {surely, Password}},
	"aws_ssm_maintenance_window_task":                                                {"payload": asCopied, "input": asCopied},
	"aws_cloudcontrolapi_resource":                                                   {"schema": asPublic},
	"aws_directory_service_shared_directory":                                         {"notes": asPublic},
	"aws_transfer_server":                                                            {"pre_authentication_login_banner": asPublic, "post_authentication_login_banner": asPublic},
	"aws_lambda_invocation":                                                          {"input": asPayload, "result": asPayload},
	"aws_cloudformation_stack aws_cloudformation_stack_set":                          {"parameters": asPayload},

	"aws_lb_listener_rule aws_alb_listener_rule":                                 {"query_string": asHeader},
	"aws_appmesh_route aws_appmesh_gateway_route":                                {"metadata": asHeader, "query_parameter": asHeader},
	"aws_api_gateway_integration aws_apigatewayv2_integration":                   {"request_parameters": asHeaders, "uri": asURL, "integration_uri": asURL},
	"aws_api_gateway_rest_api aws_apigatewayv2_api":                              {"requestParameters": asHeaders},
	"aws_kinesis_firehose_delivery_stream":                                       {"common_attributes": asHeader, "url": asURL},
	"aws_sns_topic_subscription aws_securitylake_subscriber_notification":        {"endpoint": asURL},
	"aws_cloudwatch_event_api_destination":                                       {"invocation_endpoint": asURL},
	"aws_iot_topic_rule aws_amplify_webhook":                                     {"url": asURL, "confirmation_url": asURL},
	"aws_route53_health_check":                                                   {"resource_path": asURL},
	"aws_wafv2_regex_pattern_set":                                                {"regex_string": asPattern},
	"aws_waf_regex_pattern_set aws_wafregional_regex_pattern_set":                {"regex_pattern_strings": asPattern},
	"aws_cloudfront_function":                                                    {"code": {role: inCode}},
	"aws_cloudfrontkeyvaluestore_key aws_cloudfrontkeyvaluestore_keys_exclusive": {"value": {role: inValue}},
	"aws_iam_policy_document":                                                    {"values": {role: conditionValues}},

	"google_pubsub_subscription":                       {"push_endpoint": asURL},
	"google_cloud_scheduler_job":                       {"uri": asURL, "relative_uri": asURL, "body": asPayload},
	"google_monitoring_uptime_check_config":            {"path": asURL, "body": asPayload},
	"google_monitoring_notification_channel":           {"url": asURL},
	"google_eventarc_trigger google_eventarc_pipeline": {"uri": asURL},
	"google_cloud_tasks_queue":                         {"query_params": {role: inValue}, "path": asURL},
	"google_network_services_http_route":               {"query_parameters": asHeader, "add": asHeaders, "set": asHeaders},
	"google_compute_security_policy google_compute_security_policy_rule google_compute_region_security_policy google_compute_region_security_policy_rule google_compute_organization_security_policy_rule": {
		"expression": {role: inExpression},
	},

	"google_service_account_key":                               {"private_key": asCloud},
	"google_storage_hmac_key":                                  {"secret": asCloud},
	"google_client_config google_service_account_access_token": {"access_token": asShortLived},
	"google_service_account_id_token":                          {"id_token": asShortLived},
	"google_apikeys_key":                                       {"key_string": asKey},
	"google_kms_secret google_kms_secret_asymmetric google_kms_secret_ciphertext": {"plaintext": asStored},
	"google_redis_instance": {"auth_string": {surely, Password}},
	"google_secret_manager_secret_version google_secret_manager_secret_version_access google_secret_manager_regional_secret_version": {
		"secret_data": asStored,
	},
	"google_compute_instance google_compute_instance_template google_compute_region_instance_template google_compute_instance_from_template google_compute_project_metadata": {
		"metadata": asPayload,
	},
	"google_compute_project_metadata_item":    {"value": asPayload},
	"google_storage_bucket_object":            {"content": asCopied},
	"google_composer_user_workloads_secret":   {"data": asSecrets},
	"google_secure_source_manager_hook":       {"sensitive_query_string": asStored},
	"google_compute_public_advertised_prefix": {"shared_secret": asMaybe}, // published in DNS
	"google_site_verification_token":          {"token": asPublic},
	"google_compute_backend_bucket_signed_url_key google_compute_backend_service_signed_url_key": {"key_value": asKey},
	"google_cloud_run_v2_service google_cloud_run_v2_job google_cloud_run_v2_worker_pool google_cloudfunctions_function google_cloudfunctions2_function": {
		"secret": asPublic,
	},
	"google_parameter_manager_parameter_version google_parameter_manager_regional_parameter_version google_parameter_manager_parameter_version_render google_parameter_manager_regional_parameter_version_render": {
		"parameter_data": asCopied, "rendered_parameter_data": asStored,
	},

	"azurerm_key_vault_secret":                                        {"value": asStored},
	"azurerm_key_vault_certificate":                                   {"contents": asKey},
	"azurerm_cosmosdb_account":                                        {"primary_key": asKey, "secondary_key": asKey},
	"azurerm_kubernetes_cluster":                                      {"kube_config_raw": asDerived, "kube_admin_config_raw": asDerived},
	"azuread_application_password azuread_service_principal_password": {"value": asCloud},

	"kubernetes_secret kubernetes_secret_v1 kubernetes_secret_v1_data":             {"data": asSecrets, "binary_data": asSecrets},
	"kubernetes_config_map kubernetes_config_map_v1 kubernetes_config_map_v1_data": {"data": asPayload},
	"kubernetes_manifest kubernetes_resource":                                      {"data": asPayload},
	"kubectl_manifest": {"yaml_body": asCopied, "yaml_body_parsed": asCopied, "yaml_incluster": asDerived, "live_manifest_incluster": asDerived},
	"helm_release helm_template": {
		"values": asPayload, "set": asPayload, "set_list": asPayload, "set_string": asPayload, "set_sensitive": asSecrets,
		"manifest": asPayload, "manifests": asPayload, "notes": asPayload,
	},

	"vault_generic_secret vault_kv_secret vault_kv_secret_v2 vault_generic_endpoint": {"data": asSecrets, "data_json": asStored},
	"vault_approle_auth_backend_role_secret_id vault_approle_auth_backend_login":     {"secret_id": asToken, "client_token": asToken},
	"consul_acl_token_secret_id nomad_acl_token":                                     {"secret_id": asToken},
	"vault_transit_encrypt vault_transit_decrypt":                                    {"plaintext": asStored},
	"consul_keys consul_key_prefix":                                                  {"value": asCopied, "var": asPayload, "subkeys": asPayload},
	"onepassword_item":                                                               {"value": asCopied, "note_value": asCopied},
	"vault_token":                                                                    {"client_token": asToken},
	"vault_aws_access_credentials":                                                   {"secret_key": asCloud, "security_token": asCloud},
	"github_actions_secret github_actions_organization_secret github_actions_environment_secret github_dependabot_secret": {
		"plaintext_value": asStored, "encrypted_value": asDerived,
	},
	"gitlab_project_variable gitlab_group_variable":                 {"value": asCopied},
	"datadog_api_key datadog_application_key tailscale_tailnet_key": {"key": asKey},
	"newrelic_api_access_key grafana_service_account_token":         {"key": asKey},
	"cloudflare_api_token cloudflare_account_token":                 {"value": asToken},
	"heroku_app heroku_config heroku_app_config_association": {
		"config_vars": asPayload, "all_config_vars": asCopied, "vars": asPayload,
		"sensitive_config_vars": asSecrets, "sensitive_vars": asSecrets,
	},
})

func byType(rows map[string]schema) map[string]schema {
	all := map[string]schema{}
	for types, names := range rows {
		for name := range strings.FieldsSeq(types) {
			all[name] = names
		}
	}
	return all
}

// Random strings and ids this long are keys more often than they are suffixes of names.
const (
	longRandomString = 12
	longRandomBytes  = 16
)

func schemaOf(resourceType string, attributes *value.Value) schema {
	switch resourceType {
	case RemoteState:
		return remoteStateSchema(attributes)
	case "aws_ssm_parameter":
		if attributes.Get("type").Str() == "SecureString" {
			return schema{"value": asStored}
		}
	case "random_string":
		if len(attributes.Get("result").Str()) >= longRandomString {
			return schema{"result": asMaybe}
		}
	case "random_id":
		if n, _ := strconv.Atoi(attributes.Get("byte_length").Str()); n >= longRandomBytes {
			return schema{"b64_std": asMaybe, "b64_url": asMaybe, "b64": asMaybe, "hex": asMaybe, "dec": asMaybe}
		}
	}
	return schemas[resourceType]
}

// backendCredentials are the names in a backend's config that hold a cloud's credentials.
var backendCredentials = schema{
	"secret_key": asCloud, "access_key": {likely, CloudCredential}, "access_token": asCloud, "client_secret": asCloud,
	"credentials": {likely, CloudCredential}, "sas_token": asCloud, "web_identity_token": asCloud, "oidc_token": asCloud,
	"token": asToken, "encryption_key": asKey, "sse_customer_key": asKey, "http_auth": {surely, Password}, "external_id": asMaybe,
}

// remoteStateSchema takes all but the data source's own arguments for copied
// outputs, since Terraform 0.11 stored those at the top level.
func remoteStateSchema(attributes *value.Value) schema {
	names := schema{}
	for _, member := range attributes.Items {
		switch name, _, _ := strings.Cut(member.Name, "."); {
		case member.Name == "config":
			names[name] = meaning{role: backend}
		case name == "backend", name == "workspace", name == "environment", name == "id", name == "config":
		default:
			names[member.Name] = asCopied
		}
	}
	return names
}
