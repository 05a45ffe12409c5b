package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"stateaudit/audit"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// companion is a resource type that sets an attribute of another resource, which its provider then
// copies into that one's state. This is a common reason to ignore the attribute, and it is no drift.
type companion struct {
	parent, attribute string
	names             string // the companion's attribute that names the parent, or lists several
	// keys are the members by which an entry of the attribute is known, and from the companion's
	// attributes in which they are to be found. Without from, it sets the whole attribute.
	keys, from []string
	// only, if set, is a value that one of from must have.
	only string
}

var (
	ruleKeys  = []string{"protocol", "from_port", "to_port", "cidr", "prefix_list", "security_group"}
	oldRule   = strings.Fields("type protocol from_port to_port cidr_blocks ipv6_cidr_blocks prefix_list_ids source_security_group_id")
	newRule   = strings.Fields("ip_protocol from_port to_port cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id")
	routeKeys = []string{"cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"}
	routeFrom = []string{"destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"}
)

func entry(parent, attribute, names, key, from string) companion {
	return companion{parent: parent, attribute: attribute, names: names, keys: []string{key}, from: []string{from}}
}

func whole(parent, names string, attributes ...string) (all []companion) {
	for _, attribute := range attributes {
		all = append(all, companion{parent: parent, attribute: attribute, names: names})
	}
	return all
}

// companions are by their own type. A parent stands for its aws_default_ twin too.
var companions = map[string][]companion{
	"aws_security_group_rule": {
		{"aws_security_group", "ingress", "security_group_id", ruleKeys, oldRule, "ingress"},
		{"aws_security_group", "egress", "security_group_id", ruleKeys, oldRule, "egress"},
	},
	"aws_vpc_security_group_ingress_rule": {{"aws_security_group", "ingress", "security_group_id", ruleKeys, newRule, ""}},
	"aws_vpc_security_group_egress_rule":  {{"aws_security_group", "egress", "security_group_id", ruleKeys, newRule, ""}},
	"aws_network_acl_rule": {
		{"aws_network_acl", "ingress", "network_acl_id", []string{"rule_no"}, []string{"rule_number", "egress"}, "false"},
		{"aws_network_acl", "egress", "network_acl_id", []string{"rule_no"}, []string{"rule_number", "egress"}, "true"},
	},
	"aws_route":                           {{"aws_route_table", "route", "route_table_id", routeKeys, routeFrom, ""}},
	"aws_network_acl_association":         {entry("aws_network_acl", "subnet_ids", "network_acl_id", "", "subnet_id")},
	"aws_route53_zone_association":        {entry("aws_route53_zone", "vpc", "zone_id", "vpc_id", "vpc_id")},
	"aws_iam_role_policy":                 {entry("aws_iam_role", "inline_policy", "role", "name", "name")},
	"aws_iam_role_policy_attachment":      {entry("aws_iam_role", "managed_policy_arns", "role", "", "policy_arn")},
	"aws_iam_policy_attachment":           {entry("aws_iam_role", "managed_policy_arns", "roles", "", "policy_arn")},
	"aws_rds_cluster_role_association":    {entry("aws_rds_cluster", "iam_roles", "db_cluster_identifier", "", "role_arn")},
	"aws_ec2_managed_prefix_list_entry":   {entry("aws_ec2_managed_prefix_list", "entry", "prefix_list_id", "cidr", "cidr")},
	"aws_volume_attachment":               {entry("aws_instance", "ebs_block_device", "instance_id", "volume_id", "volume_id")},
	"aws_ec2_tag":                         {entry("", "tags", "resource_id", "", "key")},
	"aws_autoscaling_group_tag":           whole("aws_autoscaling_group", "autoscaling_group_name", "tag"),
	"aws_autoscaling_attachment":          whole("aws_autoscaling_group", "autoscaling_group_name", "target_group_arns", "load_balancers"),
	"aws_eip_association":                 whole("aws_instance", "instance_id", "associate_public_ip_address"),
	"aws_dynamodb_table_replica":          whole("aws_dynamodb_table", "global_table_arn", "replica"),
	"aws_kms_key_policy":                  whole("aws_kms_key", "key_id", "policy"),
	"aws_sqs_queue_policy":                whole("aws_sqs_queue", "queue_url", "policy"),
	"aws_sns_topic_policy":                whole("aws_sns_topic", "arn", "policy"),
	"aws_secretsmanager_secret_policy":    whole("aws_secretsmanager_secret", "secret_arn", "policy"),
	"aws_api_gateway_rest_api_policy":     whole("aws_api_gateway_rest_api", "rest_api_id", "policy"),
	"aws_vpc_endpoint_policy":             whole("aws_vpc_endpoint", "vpc_endpoint_id", "policy"),
	"aws_opensearch_domain_policy":        whole("aws_opensearch_domain", "domain_name", "access_policies"),
	"aws_elasticsearch_domain_policy":     whole("aws_elasticsearch_domain", "domain_name", "access_policies"),
	"aws_redshift_cluster_iam_roles":      whole("aws_redshift_cluster", "cluster_identifier", "iam_roles"),
	"aws_s3_bucket_policy":                whole("aws_s3_bucket", "bucket", "policy"),
	"aws_s3_bucket_acl":                   whole("aws_s3_bucket", "bucket", "acl", "grant"),
	"aws_s3_bucket_versioning":            whole("aws_s3_bucket", "bucket", "versioning"),
	"aws_s3_bucket_logging":               whole("aws_s3_bucket", "bucket", "logging"),
	"aws_s3_bucket_cors_configuration":    whole("aws_s3_bucket", "bucket", "cors_rule"),
	"aws_s3_bucket_website_configuration": whole("aws_s3_bucket", "bucket", "website"),

	"aws_s3_bucket_lifecycle_configuration":              whole("aws_s3_bucket", "bucket", "lifecycle_rule"),
	"aws_s3_bucket_replication_configuration":            whole("aws_s3_bucket", "bucket", "replication_configuration"),
	"aws_s3_bucket_server_side_encryption_configuration": whole("aws_s3_bucket", "bucket", "server_side_encryption_configuration"),
	"aws_iam_role_policy_attachments_exclusive":          {entry("aws_iam_role", "managed_policy_arns", "role_name", "", "policy_arns")},
	"aws_autoscaling_traffic_source_attachment":          whole("aws_autoscaling_group", "autoscaling_group_name", "target_group_arns", "load_balancers", "traffic_source"),

	"azurerm_network_security_rule":   {entry("azurerm_network_security_group", "security_rule", "network_security_group_name", "name", "name")},
	"azurerm_route":                   {entry("azurerm_route_table", "route", "route_table_name", "name", "name")},
	"azurerm_key_vault_access_policy": {entry("azurerm_key_vault", "access_policy", "key_vault_id", "object_id", "object_id")},

	"google_bigquery_dataset_access":      whole("google_bigquery_dataset", "dataset_id", "access"),
	"google_bigquery_dataset_iam_member":  whole("google_bigquery_dataset", "dataset_id", "access"),
	"google_bigquery_dataset_iam_binding": whole("google_bigquery_dataset", "dataset_id", "access"),
	"google_bigquery_dataset_iam_policy":  whole("google_bigquery_dataset", "dataset_id", "access"),
	"google_compute_security_policy_rule": {entry("google_compute_security_policy", "rule", "security_policy", "priority", "priority")},
	"google_compute_attached_disk":        whole("google_compute_instance", "instance", "attached_disk"),
	"google_container_node_pool":          whole("google_container_cluster", "cluster", "node_pool", "node_config"),
}

// CompanionAttributes names what Companions reads of a resource type.
func CompanionAttributes(resourceType string) (names []string) {
	for _, c := range companions[resourceType] {
		names = append(append(names, c.names), c.from...)
	}
	return names
}

// Sets reports whether resources of one type can set this attribute of another.
func Sets(companionType, parentType, attribute string) bool {
	return slices.ContainsFunc(companions[companionType], func(c companion) bool {
		return c.attribute == attribute && (c.parent == "" || c.parent == plainType(parentType))
	})
}

// Shared reports whether a resource's attribute is one that is usually set by others.
func Shared(resourceType, attribute string) bool {
	for kind := range companions {
		if attribute != "tags" && Sets(kind, resourceType, attribute) {
			return true
		}
	}
	return false
}

func plainType(kind string) string { return strings.Replace(kind, "aws_default_", "aws_", 1) }

// Companions knows which parts of resources other resources set.
type Companions map[part][]setter

type part struct{ parent, name, attribute string }

type setter struct {
	companion
	texts map[string]bool // canonical
}

// CompanionsIn includes their earlier values, since a parent's copy may lag behind.
func CompanionsIn(states []*audit.State) Companions {
	all := Companions{}
	for _, state := range states {
		for r := range state.Resources.All() {
			if !r.Data && !state.Backup() {
				all.Add(r.Type, r.Attributes)
				for _, edit := range state.History.Edits[r.Address] {
					all.Add(r.Type, edit.Before)
				}
			}
		}
	}
	return all
}

// Add notes a resource of any type.
func (all Companions) Add(resourceType string, attributes value.Value) {
	for _, c := range companions[resourceType] {
		s := setter{c, map[string]bool{self: true}}
		for _, name := range c.from {
			for _, item := range asList(attributes.Get(name)).Items {
				s.texts[canonical(name, item.Str())] = true
			}
		}
		for _, parent := range asList(attributes.Get(c.names)).Items {
			if parent.Str() != "" && (c.only == "" || s.texts[c.only]) {
				at := part{c.parent, path.Base(parent.Str()), c.attribute}
				all[at] = append(all[at], s)
			}
		}
	}
}

// Own is a Normal attribute of a resource without what its companions set. It is unknown if they set all of it.
func (all Companions) Own(r *tfstate.Resource, attribute string, v value.Value) value.Value {
	kind, name := plainType(r.Type), path.Base(r.ID)
	for _, s := range slices.Concat(all[part{kind, name, attribute}], all[part{"", name, attribute}]) {
		if s.from == nil {
			return value.Value{Kind: value.Unknown}
		}
		v.Items = slices.DeleteFunc(slices.Clone(v.Items), s.sets)
	}
	return v
}

// sets reports whether an element of a list, or an entry of a map, is the companion's.
func (s setter) sets(item value.Value) bool {
	if item.Kind != value.Object {
		return s.texts[canonical("", cmp.Or(item.Name, item.Str()))]
	}
	return !slices.ContainsFunc(s.keys, func(key string) bool {
		return !item.Get(key).Empty() && !s.texts[canonical(key, item.Get(key).Str())]
	})
}
