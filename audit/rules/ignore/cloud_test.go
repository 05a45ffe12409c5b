package ignore

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"stateaudit/audit"
	"stateaudit/audit/collect"
	"stateaudit/audit/rules/ruletest"
	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
	"stateaudit/internal/fake"
)

// oneGroup is a cloud with one security group, open on these ports.
type oneGroup []int

var here = cloud.Place{Account: "1", Region: "r"}

func (oneGroup) Catalog() *cloud.Catalog {
	group := &cloud.Type{Name: "aws_security_group", Claims: func(attributes value.Value) []cloud.Claim {
		own := cloud.Key{Type: "aws_security_group", Name: attributes.Get("id").Str()}
		claims := []cloud.Claim{{Key: own}, {Key: cloud.Key{Type: "rule"}, Role: cloud.Lists, Parent: own, Attribute: "ingress"}}
		for _, rule := range attributes.Get("ingress").Items {
			key := cloud.Key{Type: "rule", Name: rule.Get("to_port").Str()}
			claims = append(claims, cloud.Claim{Key: key, Role: cloud.Inline, Parent: own, Attribute: "ingress", Mirror: true})
		}
		return claims
	}}
	return &cloud.Catalog{
		Name: "aws", Providers: []string{"aws"}, Types: map[string]*cloud.Type{group.Name: group},
		Place: func(*tfstate.Resource) cloud.Place { return here },
	}
}

func (ports oneGroup) Read(context.Context, cloud.Request) (cloud.Inventory, error) {
	group := cloud.Key{Type: "aws_security_group", Place: here, Name: "sg-1"}
	inventory := cloud.Inventory{Listings: []cloud.Listing{{Place: here}}, Objects: packed.ListOf(cloud.Object{Key: group})}
	for _, port := range ports {
		element, err := value.Parse([]byte(openPort(port)))
		if err != nil {
			return inventory, err
		}
		inventory.Objects.Add(&cloud.Object{Key: cloud.Key{Type: "rule", Place: here, Name: fmt.Sprint(port)}, Parent: group, Element: element})
	}
	return inventory, nil
}

func TestAgainstTheCloud(t *testing.T) {
	const declared = `ingress = [{ protocol = "tcp", from_port = 443, to_port = 443, cidr_blocks = ["0.0.0.0/0"] }]`
	for name, c := range map[string]struct {
		code, source string
		state, cloud []int
		want         string
	}{
		"no drift":                    {declared, "s3://b", []int{443}, []int{443}, ""},
		"not yet absorbed":            {declared, "s3://b", []int{443}, []int{443, 22}, "high ignored"},
		"absorbed":                    {declared, "s3://b", []int{443, 22}, []int{443, 22}, "high absorbed"},
		"absorbed, then undone":       {declared, "s3://b", []int{443, 22}, []int{443}, "info absorbed"},
		"closed":                      {declared, "s3://b", []int{443}, nil, "low ignored"},
		"left out, not yet absorbed":  {"", "s3://b", nil, []int{22}, "high ignored"},
		"left out, absorbed long ago": {"", "s3://b", []int{22}, []int{22}, "high absorbed"},
		"left out, other states":      {"", "s3://b/app.tfstate", []int{22}, []int{22}, "low absorbed"},
		"declared, other states":      {declared, "s3://b/app.tfstate", []int{443}, []int{443, 22}, "high ignored"},
	} {
		t.Run(name, func(t *testing.T) {
			store := fake.Start(t)
			store.Setenv(t)
			store.S3("b").Put("app.tfstate", []byte(stateOf(9, group(c.state...))), ruletest.Ago(longestApply))
			job := ruletest.Job(t, []*audit.Rule{drifted}, c.source)
			job.Settings.Code = []string{ruletest.Files(t, map[string]string{"main.tf": backend + block("aws_security_group", c.code, "[ingress]")})}
			job.Clouds = collect.Clouds{{Provider: oneGroup(c.cloud)}}
			var got []string
			for _, f := range ruletest.Run(t, job).Findings {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Class))
				wantText(t, fmt.Sprint(f.Evidence), "in_code", "in_state", "in_cloud")
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
