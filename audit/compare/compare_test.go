package compare

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stateaudit/audit"
	"stateaudit/backends/value"
	"stateaudit/internal/seeded"
)

// parse reads JSON in which "?" stands for an unknown value.
func parse(t *testing.T, text string) value.Value {
	t.Helper()
	v, err := value.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var unknowns func(value.Value) value.Value
	unknowns = func(v value.Value) value.Value {
		if v.Text == "?" {
			return value.Value{Kind: value.Unknown}
		}
		return each(v, unknowns)
	}
	return unknowns(v)
}

func policy(statements string) string {
	return value.OfString(`{"Version":"2012-10-17","Statement":` + statements + `}`).String()
}

const (
	https      = `{"protocol":"tcp","from_port":443,"to_port":443,"cidr_blocks":["10.0.0.0/16"]}`
	readBucket = `{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::b/*"}`
	denyHTTP   = `{"Effect":"Deny","Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":false}}}`
)

func TestCodeAgainstState(t *testing.T) {
	const none audit.Severity = 0
	for _, c := range []struct {
		attribute, code, state string
		want                   audit.Severity
	}{
		// Left to the provider, unknown, or respelled.
		{"aws_instance.instance_type", `null`, `"t3.micro"`, none},
		{"aws_instance.instance_type", `"?"`, `"t3.micro"`, none},
		{"aws_ebs_volume.kms_key_id", `""`, `"arn:aws:kms:us-east-1:1:key/k"`, none},
		{"aws_ebs_volume.kms_key_id", `"k"`, `"arn:aws:kms:us-east-1:1:key/k"`, none},
		{"aws_ebs_volume.kms_key_id", `"alias/ebs"`, `"arn:aws:kms:us-east-1:1:key/k"`, none},
		{"aws_ebs_volume.iops", `0`, `3000`, none},
		{"aws_db_instance.snapshot_identifier", `"never-read-back"`, `null`, none},
		{"aws_db_instance.engine_version", `"8.0"`, `"8.0.35"`, none},
		{"aws_elasticache_cluster.engine_version", `"6.x"`, `"6.2"`, none},
		{"aws_ecs_service.task_definition", `"web"`, `"arn:aws:ecs:us-east-1:1:task-definition/web:7"`, none},
		{"aws_route53_record.name", `"A.example.com."`, `"a.example.com"`, none},
		{"azurerm_resource_group.location", `"West Europe"`, `"westeurope"`, none},
		{"google_pubsub_topic.message_retention_duration", `"1h"`, `"3600s"`, none},
		{"google_compute_disk.image", `"debian-cloud/debian-12"`, `"https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/debian-12-v1"`, none},
		{"kubernetes_pod.resources", `[{"cpu":"0.5","memory":"1024Mi"}]`, `[{"cpu":"500m","memory":"1Gi"}]`, none},
		{"aws_instance.root_block_device", `[{"volume_size":8}]`, `[{"volume_size":8,"volume_type":"gp2"}]`, none},
		{"aws_instance.timeouts", `[{"create":"5m"}]`, `{"create":"5m","delete":null}`, none},
		{"aws_instance.ebs_block_device", `[{"device_name":"b"}]`, `[{"device_name":"a"},{"device_name":"b"}]`, none},
		{"aws_instance.vpc_security_group_ids", `["?","sg-1"]`, `["sg-1","sg-2"]`, none},
		{"aws_instance.tags", `{"A":"?","B":"b"}`, `{"A":"a","B":"b"}`, none},
		{"aws_ecs_task_definition.container_definitions", `"[{\"name\":\"a\",\"log\":{\"x\":1}}]"`, `"[{\"cpu\":0,\"essential\":true,\"name\":\"a\",\"log\":{\"x\":1,\"y\":2}}]"`, none},
		{"aws_security_group.ingress", `[{"protocol":"6","from_port":443,"to_port":"443","cidr_blocks":["10.0.0.0/16"],"self":null}]`, `[` + https + `]`, none},
		{"aws_security_group.ingress", `[{"protocol":"tcp","from_port":443,"to_port":443,"cidr_blocks":"?","security_groups":"?"}]`, `[` + https + `]`, none},
		{"aws_security_group.egress", `[{"protocol":"all","from_port":0,"to_port":0,"self":true}]`, `[{"protocol":"-1","from_port":0,"to_port":0,"self":true}]`, none},
		{"aws_s3_bucket_policy.policy", policy(`{"Effect":"Allow","Principal":{"AWS":"111111111111"},"Action":["s3:GetObject"]}`),
			policy(`[{"Sid":"","Effect":"Allow","Principal":{"AWS":"arn:aws:iam::111111111111:root"},"Action":"s3:GetObject"}]`), none},

		// Expected to move.
		{"aws_autoscaling_group.desired_capacity", `50`, `36`, audit.Info},
		{"aws_ecs_service.desired_count", `0`, `2`, audit.Info},
		{"aws_ecs_service.task_definition", `"web:6"`, `"arn:aws:ecs:us-east-1:1:task-definition/web:7"`, audit.Info},
		{"aws_eks_cluster.version", `"1.3"`, `"1.30"`, audit.Info},
		{"aws_instance.ami", `"ami-1"`, `"ami-2"`, audit.Info},
		{"aws_ssm_parameter.value", `"a"`, `"b"`, audit.Info},
		{"aws_instance.tags", `{"A":"a"}`, `{"A":"a","policy":"b"}`, audit.Info},
		{"aws_instance.tags", `{"A":"a"}`, `{"A":"A"}`, audit.Low},
		{"aws_instance.tags", `{"A":"a"}`, `{}`, audit.Low},
		{"aws_instance.instance_type", `"t3.micro"`, `"m5.4xlarge"`, audit.Medium},

		// Guards, each way.
		{"aws_security_group.ingress", `[]`, `[` + https + `]`, audit.High},
		{"aws_security_group.ingress", `[` + https + `]`, `[]`, audit.Low},
		{"aws_security_group.ingress", `[` + https + `]`, `[` + strings.Replace(https, "/16", "/24", 1) + `]`, audit.Low},
		{"aws_security_group.ingress", `[` + https + `]`, `[` + strings.Replace(https, "/16", "/8", 1) + `]`, audit.High},
		{"aws_security_group.ingress", `[` + https + `]`, `[` + strings.Replace(https, `"from_port":443`, `"from_port":0`, 1) + `]`, audit.High},
		{"aws_security_group.ingress", `[` + https + `]`, `[` + strings.Replace(https, `}`, `,"ipv6_cidr_blocks":["::/0"]}`, 1) + `]`, audit.High},
		{"aws_security_group.ingress", `[{"protocol":"tcp","from_port":443,"to_port":443,"security_groups":["?"]}]`,
			`[` + strings.Replace(https, `}`, `,"security_groups":["sg-1"]}`, 1) + `]`, audit.High},
		{"aws_instance.vpc_security_group_ids", `["?"]`, `["sg-1","sg-2"]`, audit.Medium},
		{"google_compute_firewall.source_ranges", `["10.0.0.0/8"]`, `["0.0.0.0/0"]`, audit.High},
		{"google_compute_firewall.allow", `[{"protocol":"tcp","ports":["443"]}]`, `[{"protocol":"tcp","ports":[]}]`, audit.High},
		{"google_compute_firewall.allow", `[{"protocol":"tcp","ports":["443","22"]}]`, `[{"protocol":"tcp","ports":["22"]}]`, audit.Low},
		{"google_compute_firewall.deny", `[{"protocol":"tcp"}]`, `[]`, audit.High},
		{"aws_eks_cluster.vpc_config", `[{"endpoint_public_access":false}]`, `[{"endpoint_public_access":true}]`, audit.High},
		{"google_container_cluster.master_authorized_networks_config", `[{"cidr_blocks":[{"cidr_block":"10.0.0.0/16"}]}]`, `[{"cidr_blocks":[{"cidr_block":"10.0.0.0/8"}]}]`, audit.High},
		{"google_container_cluster.master_authorized_networks_config", `[{"cidr_blocks":[{"cidr_block":"10.0.0.0/16"}]}]`, `[]`, audit.High},
		{"google_cloud_run_v2_service.ingress", `"INGRESS_TRAFFIC_INTERNAL_ONLY"`, `"INGRESS_TRAFFIC_ALL"`, audit.High},
		{"aws_vpc_security_group_ingress_rule.cidr_ipv4", `"10.0.0.0/8"`, `"0.0.0.0/0"`, audit.High},
		{"aws_vpc_security_group_ingress_rule.cidr_ipv4", `"10.0.0.0/8"`, `"10.1.0.0/16"`, audit.Low},
		{"aws_vpc_security_group_ingress_rule.from_port", `443`, `0`, audit.High},
		{"aws_security_group_rule.to_port", `443`, `65535`, audit.High},
		{"aws_security_group_rule.to_port", `65535`, `443`, audit.Low},
		{"aws_network_acl_rule.rule_action", `"deny"`, `"allow"`, audit.High},
		{"aws_route.gateway_id", `"vgw-1"`, `"igw-1"`, audit.High},
		{"azurerm_network_security_rule.destination_port_range", `"443"`, `"*"`, audit.High},
		{"azurerm_storage_account.allow_nested_items_to_be_public", `false`, `true`, audit.High},
		{"azurerm_storage_account.https_traffic_only_enabled", `true`, `false`, audit.High},
		{"github_repository.visibility", `"private"`, `"public"`, audit.High},
		{"aws_iam_access_key.status", `"Inactive"`, `"Active"`, audit.Medium},
		{"aws_s3_bucket_versioning.versioning_configuration", `[{"status":"Enabled"}]`, `[{"status":"Suspended"}]`, audit.Medium},
		{"aws_eks_cluster.enabled_cluster_log_types", `["audit"]`, `[]`, audit.Medium},
		{"aws_db_instance.publicly_accessible", `false`, `true`, audit.High},
		{"aws_db_instance.publicly_accessible", `true`, `false`, audit.Low},
		{"aws_s3_bucket_public_access_block.block_public_acls", `true`, `false`, audit.High},
		{"aws_instance.metadata_options", `[{"http_tokens":"required"}]`, `[{"http_tokens":"optional"}]`, audit.High},
		{"aws_instance.root_block_device", `[{"encrypted":true}]`, `[{"encrypted":false}]`, audit.High},
		{"aws_sns_topic.kms_master_key_id", `"alias/aws/sns"`, `""`, audit.High},
		{"aws_sns_topic.kms_master_key_id", `"k1"`, `"k2"`, audit.Medium},
		{"aws_db_instance.deletion_protection", `true`, `false`, audit.Medium},
		{"aws_iam_policy.policy", policy(readBucket), policy(strings.Replace(readBucket, "GetObject", "*", 1)), audit.High},
		{"aws_iam_policy.policy", policy(readBucket), policy(strings.Replace(readBucket, "arn:aws:s3:::b/", "", 1)), audit.High},
		{"aws_iam_policy.policy", policy(readBucket), policy(strings.Replace(readBucket, "b/*", "b/logs/*", 1)), audit.Low},
		{"aws_iam_policy.policy", policy(`[` + readBucket + `,` + denyHTTP + `]`), policy(readBucket), audit.High},
		{"aws_iam_policy.policy", policy(readBucket), policy(`[` + readBucket + `,` + denyHTTP + `]`), audit.Low},
		{"aws_iam_policy.policy", policy(strings.Replace(denyHTTP, "Deny", "Allow", 1)), policy(`{"Effect":"Allow","Action":"s3:*"}`), audit.High},
	} {
		kind, name, _ := strings.Cut(c.attribute, ".")
		found := Declared(kind, value.Path{value.Attr(name)}, Normal(kind, name, parse(t, c.code)), Normal(kind, name, parse(t, c.state)))
		if got := Judge(kind, found...).Severity; got != c.want {
			t.Errorf("%s: %s to %s is %q, want %q: %v", c.attribute, c.code, c.state, got, c.want, found)
		}
	}
}

func TestOnlyGuardsAreGuards(t *testing.T) {
	for attribute, want := range map[string]Meaning{
		"aws_iam_role.assume_role_policy": Access, "aws_ebs_volume.kms_key_id": Encryption, "aws_network_acl.egress": Network,
		"aws_secretsmanager_secret_version.secret_string": Secret, "github_actions_secret.encrypted_value": Secret,
		"aws_iam_role.tags": Tags, "aws_kms_key.description": Other, "aws_route53_zone.vpc": Other, "aws_instance.public_ip": Other,
		"google_container_cluster.maintenance_policy": Other, "google_container_node_pool.initial_node_count": Scaling,
		"aws_security_group_rule.description": Other, "aws_lb_listener_rule.action": Other, "aws_lb_target_group.port": Other,
	} {
		kind, name, _ := strings.Cut(attribute, ".")
		if got := Governs(kind, value.Path{value.Attr(name)}); got != want {
			t.Errorf("%s governs %s, want %s", attribute, got, want)
		}
	}
}

func anyValue(depth int) *rapid.Generator[value.Value] {
	return rapid.Custom(func(t *rapid.T) value.Value {
		switch kind := rapid.IntRange(0, min(depth, 2)).Draw(t, "kind"); kind {
		case 0:
			return value.OfString(rapid.SampledFrom([]string{"", "a", "b", "0", "true", "10.0.0.0/8", `{"Statement":"*"}`, "[1]"}).Draw(t, "text"))
		case 1:
			return value.OfList(rapid.SliceOfN(anyValue(depth-1), 0, 3).Draw(t, "items")...)
		default:
			names := rapid.SampledFrom([]string{"x", "protocol", "cidr_blocks", "Statement", "Principal", "tags"})
			return value.OfMap(rapid.MapOfN(names, anyValue(depth-1), 0, 3).Draw(t, "members"))
		}
	})
}

func TestRecordsDifferBothWaysOrNeither(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		const kind = "aws_security_group"
		name := rapid.SampledFrom([]string{"ingress", "tags", "policy", "block"}).Draw(t, "name")
		path := value.Path{value.Attr(name)}
		a, b := Normal(kind, name, anyValue(3).Draw(t, "a")), Normal(kind, name, anyValue(3).Draw(t, "b"))
		there, back := Recorded(kind, path, a, b), Recorded(kind, path, b, a)
		if (len(there) == 0) != (len(back) == 0) || (len(there) == 0) != (Judge(kind, there...).Severity == 0) {
			t.Fatalf("%s against %s: %v, and back: %v", a, b, there, back)
		}
	})
}
