package aws

import (
	"cmp"
	"maps"
	"reflect"
	"strconv"
	"strings"

	"stateaudit/backends/cloud"
	"stateaudit/backends/value"
)

// attrs are attributes under Terraform's names. A value is whatever the SDK
// gives (a scalar, pointer, slice or map), or more attrs.
type attrs map[string]any

// block is a nested block of which there is one.
func block(members attrs) []attrs { return []attrs{members} }

// object is a cloud.Object being put together.
type object struct {
	cloud.Object
	attrs   attrs
	members []cloud.Key // what other listings find that was made with this object
	made    []madeBy    // by a stack
	details *scan       // for calls about this object alone, whose failure hides nothing else
}

// add records an object. Its name is its import id too, unless that is changed.
func (s *scan) add(typeName, name string, attributes attrs) *object {
	o := &object{attrs: attrs{}}
	o.Key, o.ImportID = cloud.Key{Type: typeName, Place: s.place, Name: name}, name
	o.details = &scan{region: s.region, outcome: s.outcome, about: o}
	s.guard.Lock()
	defer s.guard.Unlock()
	s.found = append(s.found, o)
	return o.set(attributes)
}

// child records an object under o.
func (o *object) child(typeName, name string, attributes attrs) *object {
	return o.details.add(typeName, name, attributes).under(o.Type, o.Name)
}

// managed reports whether a state may hold o. Only then are its details worth a request.
func (o *object) managed() bool { return o.details.claimed().names.Has(key(o.Type, o.Name)) }

// set adds attributes. Tags, in any service's shape, also tell of an object's controller.
func (o *object) set(attributes attrs) *object {
	maps.Copy(o.attrs, attributes)
	if tags, given := attributes["tags"]; given {
		o.attrs["tags"] = tagsOf(tags)
		if reason := controller(o.get("tags")); reason != "" {
			o.Origin, o.Reason = cloud.Controlled, reason
		}
	}
	return o
}

func (o *object) get(attribute string) value.Value { return convert(o.attrs[attribute]) }

func (o *object) under(typeName, name string) *object {
	if name != "" {
		o.Parent = cloud.Key{Type: typeName, Place: o.Place, Name: name}
	}
	return o
}

// aside gives o an origin if the condition holds. The first one given stands.
func (o *object) aside(condition bool, origin cloud.Origin, reason string) *object {
	if condition && o.Origin == cloud.Deliberate {
		o.Origin, o.Reason = origin, reason
	}
	return o
}

func (o *object) exposes(condition bool, how string) *object {
	if condition {
		o.Exposure = how
	}
	return o
}

// status makes o unhealthy if its status is one of the bad ones.
func (o *object) status(status string, bad ...string) *object {
	for _, word := range bad {
		if strings.HasPrefix(strings.ToLower(status), word) {
			o.Unhealthy = "has the status " + status
		}
	}
	return o
}

func (o *object) importID(id string) *object {
	o.ImportID = id
	return o
}

func (o *object) label(parts ...string) *object {
	o.Label = strings.Join(parts, " ")
	return o
}

func (o *object) finish() *cloud.Object {
	if o.Type != "aws_cloudwatch_event_target" { // its arn is that of what it calls
		o.ARN = o.get("arn").Str()
	}
	o.Attributes = convert(o.attrs)
	o.Label = cmp.Or(o.Label, o.Attributes.Get("tags").Get("Name").Str())
	return &o.Object
}

// val is what a pointer points to, or the zero value.
func val[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// pick is the result of f for each item.
func pick[Item, Result any](all []Item, f func(Item) Result) []Result {
	results := make([]Result, len(all))
	for i, item := range all {
		results[i] = f(item)
	}
	return results
}

func convert(x any) value.Value {
	switch x := x.(type) {
	case value.Value:
		return x
	case attrs:
		members := make(map[string]value.Value, len(x))
		for name, member := range x {
			members[name] = convert(member)
		}
		return value.OfMap(members)
	}
	switch v := reflect.Indirect(reflect.ValueOf(x)); {
	case !v.IsValid():
		return value.Value{}
	case v.Kind() == reflect.String:
		return value.OfString(v.String())
	case v.Kind() == reflect.Bool:
		return value.OfBool(v.Bool())
	case v.CanInt():
		return value.OfInt(v.Int())
	case v.CanFloat():
		return value.Value{Kind: value.Number, Text: strconv.FormatFloat(v.Float(), 'f', -1, 64)}
	case v.Kind() == reflect.Slice:
		list := value.OfList()
		for _, item := range v.Seq2() {
			list.Items = append(list.Items, convert(item.Interface()))
		}
		return list
	default:
		members := map[string]value.Value{}
		for name, member := range v.Seq2() {
			members[name.String()] = convert(member.Interface())
		}
		return value.OfMap(members)
	}
}
