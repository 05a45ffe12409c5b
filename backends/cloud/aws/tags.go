package aws

import (
	"reflect"
	"slices"
	"strings"

	"stateaudit/backends/value"
)

// tagsOf reads a map of tags, or a slice of any service's Tag type.
func tagsOf(tags any) value.Value {
	list := reflect.ValueOf(tags)
	if list.Kind() != reflect.Slice {
		return convert(tags)
	}
	members := map[string]value.Value{}
	for _, tag := range list.Seq2() {
		name := convert(field(tag.Addr(), "Key", "TagKey").Interface()).Str()
		members[name] = convert(field(tag.Addr(), "Value", "TagValue").Interface())
	}
	return value.OfMap(members)
}

// controllers are the tags, by prefix, that other controllers put on what they make.
var controllers = []struct{ prefix, name string }{
	{"aws:cloudformation:", "CloudFormation"},
	{"aws-control-tower", "Control Tower"},
	{"elasticbeanstalk:", "Elastic Beanstalk"},
	{"aws:elasticmapreduce:", "EMR"},
	{"aws:ec2spot:fleet-request-id", "a Spot Fleet"},
	{"aws:dlm:", "Data Lifecycle Manager"},
	{"aws:backup:", "AWS Backup"},
	{"aws:rds:primary", "RDS"},
	{"aws:secretsmanager:owningService", "another AWS service"},
	{"GuardDutyManaged", "GuardDuty"},
	{"FMManaged", "Firewall Manager"},
	{"AWSBatchServiceTag", "AWS Batch"},
	{"Ec2ImageBuilderArn", "Image Builder"},
	{"karpenter.sh/nodepool", "Karpenter"},
	{"karpenter.sh/provisioner-name", "Karpenter"},
	{"karpenter.sh/managed-by", "Karpenter"},
	{"karpenter.k8s.aws/", "Karpenter"},
	{"eks:kubernetes-node-pool-name", "EKS"},
	{"eks:eks-cluster-name", "EKS"},
	{"kubernetes.io/service-name", kubernetes},
	{"kubernetes.io/created-for/", kubernetes},
	{"elbv2.k8s.aws/cluster", kubernetes},
	{"ebs.csi.aws.com/cluster", kubernetes},
	{"efs.csi.aws.com/cluster", kubernetes},
	{"node.k8s.amazonaws.com/", kubernetes},
	{"cluster.k8s.amazonaws.com/", kubernetes},
	{"services.k8s.aws/", kubernetes},
	{"crossplane-kind", "Crossplane"},
}

const kubernetes = "a Kubernetes controller"

func ownedBy(controller string) string { return "owned by " + controller }

// controller says whose an object is by its tags; it is empty if they do not tell.
func controller(tags value.Value) string {
	for _, c := range controllers {
		if slices.ContainsFunc(tags.Items, func(tag value.Value) bool { return strings.HasPrefix(tag.Name, c.prefix) }) {
			return ownedBy(c.name)
		}
	}
	return ""
}

// stamps are the tags, by prefix, that services add to objects that Terraform manages.
var stamps = []string{"aws:", "kubernetes.io/cluster/", "AmazonECSManaged", "eks:"}

// viewTags splits live tags as the provider does: tags_all holds them all, and
// tags leaves out those that are the provider's default_tags.
func viewTags(state, live value.Value) value.Value {
	if live.Member("tags") == nil {
		return live
	}
	own, recorded := state.Get("tags"), state.Get("tags_all")
	all := live.Get("tags").Only(func(name string) bool {
		return own.Member(name) != nil || recorded.Member(name) != nil || !hasPrefix(name, stamps...)
	})
	tags := all.Only(func(name string) bool {
		return own.Member(name) != nil || recorded.Member(name) == nil || !value.Equal(recorded.Get(name), all.Get(name))
	})
	return with(with(live, "tags", tags), "tags_all", all)
}

// with is a copy of an object with one member set.
func with(object value.Value, name string, member value.Value) value.Value {
	others := append(make([]value.Value, 0, len(object.Items)+1), object.Items...)
	others = slices.DeleteFunc(others, func(other value.Value) bool { return other.Name == name })
	object.Kind, object.Items = value.Object, append(others, member.Named(name))
	return object
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
