package aws

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"stateaudit/backends"
	"stateaudit/backends/cloud"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

var table = slices.Concat(
	computeListings, scalingListings, networkListings, gatewayListings, routeListings, firewallListings,
	iamListings, s3Listings, databaseListings, storeListings, balancerListings, containerListings,
	serverlessListings, edgeListings, messagingListings, secretListings, operationsListings,
)

// listing is the calls that find some types of object, and the rows of the
// Terraform types that hold them.
type listing struct {
	service string // the IAM prefix
	actions string // those that read needs
	global  bool
	// onlyIfClaimed saves the calls in each region where no state holds the first row's type.
	onlyIfClaimed bool
	rows          []row
	read          func(s *scan)
	// relate, if set, runs when every listing of the account is done.
	relate func(all found)
}

// row is a Terraform type. Its lists of names are separated by spaces.
type row struct {
	name    string
	aliases string // other types that hold the same objects in the same way
	// key spells an object's name from attributes, as in "{role}:{name}". The default
	// is "{id}", for ids that AWS generates; "-" leaves all claims to the claims function.
	key    string
	unique bool // the key is not the default, yet no two accounts share one

	parent     string // a type and its key; by default that is the first attribute of this one's
	of         string // the type of its objects, if not its own
	configures bool   // it only sets some attributes of an object of that type

	compared, volatile string
	claims             func(state value.Value) []cloud.Claim // further claims
	view               func(state, live value.Value) value.Value
	canonical          func(attribute string, v value.Value) value.Value
}

func (l *listing) types() []string { return pick(l.rows, func(r row) string { return r.name }) }

func (l *listing) permissions() []string {
	return pick(strings.Fields(l.actions), func(action string) string { return l.service + ":" + action })
}

// Permissions are the IAM actions that an inventory needs, sorted.
func Permissions() []string {
	all := []string{"ec2:DescribeRegions"}
	for _, l := range table {
		all = append(all, l.permissions()...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Catalog is the table as the shared model sees it.
var Catalog = sync.OnceValue(func() *cloud.Catalog {
	catalog := &cloud.Catalog{Name: "aws", Providers: []string{"aws"}, Types: map[string]*cloud.Type{}, Place: place}
	catalog.Reach = "Sign in to the AWS account, or name it with --profile or --role-arn."
	for _, l := range table {
		for _, r := range l.rows {
			for _, name := range strings.Fields(r.name + " " + r.aliases) {
				catalog.Types[name] = &cloud.Type{
					Name: name, Global: l.global, Unique: r.unique || r.key == "" || r.key == "{arn}",
					Compared: strings.Fields(r.compared), Volatile: strings.Fields(r.volatile),
					Claims: r.allClaims, View: r.fullView, Canonical: r.fullCanonical,
				}
			}
		}
	}
	return catalog
})

var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

func place(r *tfstate.Resource) (at cloud.Place) {
	parsed, _ := arn.Parse(r.ARN)                // most settings resources have none
	if r.Type == "aws_cloudwatch_event_target" { // its arn is that of what it calls
		parsed = arn.ARN{}
	}
	if account := cmp.Or(parsed.AccountID, r.Attributes.Get("owner_id").Str()); backends.IsAWSAccount(account) {
		at.Account = account
	}
	if region := cmp.Or(parsed.Region, r.Attributes.Get("region").Str()); regionName.MatchString(region) {
		at.Region = region
	}
	return at
}

// spell fills a key's template from attributes.
func spell(template string, state value.Value) (name string) {
	for {
		before, attribute, after := placeholder(template)
		if name += before; attribute == "" {
			return name
		}
		name, template = name+cloud.Text(cloud.Field(state, attribute)), after
	}
}

// placeholder cuts a template around its first {attribute}.
func placeholder(template string) (before, attribute, after string) {
	before, after, _ = strings.Cut(template, "{")
	attribute, after, _ = strings.Cut(after, "}")
	return before, attribute, after
}

func key(typeName, name string) cloud.Key { return cloud.Key{Type: typeName, Name: name} }

func (r row) allClaims(state value.Value) (claims []cloud.Claim) {
	// The id stands in where an old provider did not record the key's attribute.
	if name := cmp.Or(spell(r.key, state), spell("{id}", state)); r.key != "-" && name != "" {
		claim := cloud.Claim{Key: key(cmp.Or(r.of, r.name), name)}
		if parent, template, _ := strings.Cut(r.parent, " "); parent != "" {
			_, first, _ := placeholder(r.key)
			claim.Parent = key(parent, spell(cmp.Or(template, "{"+first+"}"), state))
		}
		if r.configures {
			claim.Role = cloud.Configures
		}
		if all := state.Get("tags_all"); !all.Empty() && !value.Identical(all, state.Get("tags")) {
			claim.Attributes = with(state, "tags", all) // so that default_tags are compared too
		}
		claims = append(claims, claim)
	}
	if r.claims != nil {
		claims = append(claims, r.claims(state)...)
	}
	return claims
}

func (r row) fullView(state, live value.Value) value.Value {
	if live = viewTags(state, live); r.view != nil {
		return r.view(state, live)
	}
	return live
}

func (r row) fullCanonical(attribute string, v value.Value) value.Value {
	switch {
	case attribute == "policy" || attribute == "assume_role_policy":
		return canonicalPolicy(v)
	case r.canonical != nil:
		return r.canonical(attribute, v)
	default:
		return v
	}
}
