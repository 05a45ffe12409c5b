package synth

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
)

// Stack is a state of 50 resources, and the 100 objects that EC2 lists for them: a
// network, its subnets, security groups with two rules, instances with an attached root volume, and more volumes.
type Stack struct {
	Number  int
	Account string
}

// StackCalls are the EC2 calls that list a stack's objects, with the element that holds each one's items.
var StackCalls = map[string]string{
	"DescribeVpcs": "vpcSet", "DescribeSubnets": "subnetSet", "DescribeInstances": "reservationSet", "DescribeVolumes": "volumeSet",
	"DescribeSecurityGroups": "securityGroupInfo", "DescribeSecurityGroupRules": "securityGroupRuleSet",
}

// Bytes renders the state.
func (s Stack) Bytes() []byte { return s.fill(stackMould().state) }

// Items renders the stack's part of the reply to one of StackCalls.
func (s Stack) Items(call string) []byte { return s.fill(stackMould().items[call]) }

func (s Stack) fill(text []byte) []byte {
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("@@"), []byte(token(s.Number))), []byte("##"), []byte(s.Account))
}

// stack has @@ for its token and ## for its account.
type stack struct {
	resources []json.RawMessage
	state     []byte
	items     map[string][]byte
}

var stackMould = sync.OnceValue(func() *stack {
	s := &stack{items: map[string][]byte{}}
	const vpc = "vpc-000000000@@"
	s.resource("aws_vpc", "vpc", vpc, `"cidr_block":"10.20.0.0/16"`)
	s.item("DescribeVpcs", vpc, "<vpcId>%s</vpcId><cidrBlock>10.20.0.0/16</cidrBlock><instanceTenancy>default</instanceTenancy>", vpc)
	for i := range 9 {
		id, block := fmt.Sprintf("subnet-%09x@@", i), fmt.Sprintf("10.20.%d.0/24", i)
		s.resource("aws_subnet", "subnet", id, fmt.Sprintf(`"vpc_id":%q,"cidr_block":%q`, vpc, block))
		s.item("DescribeSubnets", id, "<subnetId>%s</subnetId><vpcId>%s</vpcId><cidrBlock>%s</cidrBlock>", id, vpc, block)
	}
	for i := range 10 {
		id := fmt.Sprintf("sg-%09x@@", i)
		s.resource("aws_security_group", "security-group", id, fmt.Sprintf(`"vpc_id":%q,"ingress":[
			{"protocol":"tcp","from_port":443,"to_port":443,"cidr_blocks":["10.0.0.0/16","10.1.0.0/16"],"self":false}]`, vpc))
		s.item("DescribeSecurityGroups", id, "<groupId>%s</groupId><groupName>app-%d</groupName><vpcId>%s</vpcId>", id, i, vpc)
		for peer := range 2 {
			s.item("DescribeSecurityGroupRules", id, "<securityGroupRuleId>sgr-%09x@@</securityGroupRuleId><groupId>%s</groupId><isEgress>false</isEgress>"+
				"<ipProtocol>tcp</ipProtocol><fromPort>443</fromPort><toPort>443</toPort><cidrIpv4>10.%d.0.0/16</cidrIpv4>", 2*i+peer, id, peer)
		}
	}
	for i := range 15 {
		id, subnet, group := fmt.Sprintf("i-%09x@@", i), fmt.Sprintf("subnet-%09x@@", i%9), fmt.Sprintf("sg-%09x@@", i%10)
		s.resource("aws_instance", "instance", id, fmt.Sprintf(`"subnet_id":%q,"vpc_security_group_ids":[%q]`, subnet, group))
		s.items["DescribeInstances"] = fmt.Appendf(s.items["DescribeInstances"], "<item><instancesSet><item><instanceId>%s</instanceId><imageId>ami-12c6146b</imageId>"+
			"<instanceType>t3.micro</instanceType><subnetId>%s</subnetId><groupSet><item><groupId>%s</groupId></item></groupSet>"+
			"<rootDeviceName>/dev/sda1</rootDeviceName>%s</item></instancesSet></item>", id, subnet, group, tagSet(id))
		const volume = "<volumeId>%s</volumeId><size>8</size><volumeType>gp2</volumeType><encrypted>false</encrypted>"
		root, data := fmt.Sprintf("vol-a%08x@@", i), fmt.Sprintf("vol-b%08x@@", i)
		s.item("DescribeVolumes", id, volume+"<attachmentSet><item><instanceId>%s</instanceId><device>/dev/sda1</device></item></attachmentSet>", root, id)
		s.resource("aws_ebs_volume", "volume", data, `"size":8,"type":"gp2","encrypted":false,"availability_zone":"us-east-1e"`)
		s.item("DescribeVolumes", data, volume, data)
	}
	resources, err := json.MarshalIndent(s.resources, "  ", "  ")
	must(err)
	s.state = fmt.Appendf(nil, `{"version":4,"terraform_version":"1.15.5","serial":1,"lineage":"@@","outputs":{},"resources":%s}`, resources)
	return s
})

// resource gives the attributes that the provider wrote for a type, if the mould has it, some others.
func (s *stack) resource(kind, inARN, id, others string) {
	attributes := maps.Clone(realAttributes()[kind])
	tags := fmt.Sprintf(`{"Name":"app-%s","Team":"platform"}`, id)
	must(json.Unmarshal(fmt.Appendf(nil, `{"id":%q,"arn":"arn:aws:ec2:us-east-1:##:%s/%[1]s","owner_id":"##","tags":%[3]s,"tags_all":%[3]s,%s}`, id, inARN, tags, others), &attributes))
	text, err := json.Marshal(attributes)
	must(err)
	s.resources = append(s.resources, fmt.Appendf(nil, `{"mode":"managed","type":%q,"name":"r%d",
		"provider":"provider[\"registry.terraform.io/hashicorp/aws\"]","instances":[{"attributes":%s}]}`, kind, len(s.resources), text))
}

func (s *stack) item(call, taggedAs, format string, args ...any) {
	s.items[call] = fmt.Appendf(s.items[call], "<item>%s%s</item>", fmt.Sprintf(format, args...), tagSet(taggedAs))
}

func tagSet(id string) string {
	return "<tagSet><item><key>Name</key><value>app-" + id + "</value></item><item><key>Team</key><value>platform</value></item></tagSet>"
}

var realAttributes = sync.OnceValue(func() map[string]map[string]json.RawMessage {
	var state struct {
		Resources []struct {
			Type      string
			Instances []struct{ Attributes map[string]json.RawMessage }
		}
	}
	must(json.Unmarshal(realState, &state))
	all := map[string]map[string]json.RawMessage{}
	for _, r := range state.Resources {
		all[r.Type] = r.Instances[0].Attributes
	}
	return all
})
