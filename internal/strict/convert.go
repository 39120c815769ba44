package strict

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// fault is a value that does not fit its declared type.
type fault struct {
	// at leads from the attribute down to the value: a string for a name, an int for a position.
	at      []any
	problem string
}

func (f *fault) under(step any) *fault {
	f.at = append([]any{step}, f.at...)
	return f
}

// convert gives value the declared type, by the conversions that Terraform itself makes.
func convert(value tftypes.Value, to tftypes.Type) (tftypes.Value, *fault) {
	switch {
	case !value.IsKnown():
		return tftypes.NewValue(to, tftypes.UnknownValue), nil
	case value.IsNull():
		return tftypes.NewValue(to, nil), nil
	}
	named, isNamed := namedParts(value)
	listed, isListed := listedParts(value)
	switch to := to.(type) {
	case tftypes.Object:
		if isNamed {
			return convertObject(named, to)
		}
	case tftypes.Map:
		if isNamed {
			return convertNamed(named, to, func(string) tftypes.Type { return to.ElementType })
		}
	case tftypes.List:
		if isListed {
			return convertListed(listed, to, to.ElementType)
		}
	case tftypes.Set:
		if isListed {
			return convertListed(listed, to, to.ElementType)
		}
	default:
		if converted, ok := convertPrimitive(value, to); ok {
			return converted, nil
		}
	}
	return value, &fault{problem: fmt.Sprintf("must be %s, and is %s", typeName(to), typeName(value.Type()))}
}

func namedParts(value tftypes.Value) (parts map[string]tftypes.Value, ok bool) {
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map:
		ok = value.As(&parts) == nil
	}
	return parts, ok
}

func listedParts(value tftypes.Value) (parts []tftypes.Value, ok bool) {
	switch value.Type().(type) {
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		ok = value.As(&parts) == nil
	}
	return parts, ok
}

func convertObject(written map[string]tftypes.Value, to tftypes.Object) (tftypes.Value, *fault) {
	all := make(map[string]tftypes.Value, len(to.AttributeTypes))
	for name := range to.AttributeTypes {
		all[name] = written[name]
	}
	for name := range written {
		if to.AttributeTypes[name] == nil {
			names := slices.Sorted(maps.Keys(to.AttributeTypes))
			return tftypes.Value{}, &fault{problem: fmt.Sprintf("has the unknown name %q. Did you mean %q? The names are: %s", name, wording.Nearest(name, names), strings.Join(names, ", "))}
		}
	}
	return convertNamed(all, to, func(name string) tftypes.Type { return to.AttributeTypes[name] })
}

func convertNamed(written map[string]tftypes.Value, to tftypes.Type, typeOf func(name string) tftypes.Type) (tftypes.Value, *fault) {
	parts := make(map[string]tftypes.Value, len(written))
	for name, part := range written {
		var bad *fault
		if parts[name], bad = convert(part, typeOf(name)); bad != nil {
			return part, bad.under(name)
		}
	}
	return tftypes.NewValue(to, parts), nil
}

func convertListed(written []tftypes.Value, to, element tftypes.Type) (tftypes.Value, *fault) {
	parts := make([]tftypes.Value, len(written))
	for i, part := range written {
		var bad *fault
		if parts[i], bad = convert(part, element); bad != nil {
			return part, bad.under(i)
		}
	}
	return tftypes.NewValue(to, parts), nil
}

// convertPrimitive goes through a string, as Terraform converts only to and from one.
func convertPrimitive(value tftypes.Value, to tftypes.Type) (tftypes.Value, bool) {
	var (
		text   string
		flag   bool
		number big.Float
	)
	switch {
	case value.Type().Is(to):
		return value, true
	case to.Is(tftypes.String) && value.As(&flag) == nil:
		return tftypes.NewValue(to, strconv.FormatBool(flag)), true
	case to.Is(tftypes.String) && value.As(&number) == nil:
		return tftypes.NewValue(to, number.Text('f', -1)), true
	case value.As(&text) != nil:
		return value, false
	case to.Is(tftypes.Bool):
		return tftypes.NewValue(to, text == "true" || text == "1"), slices.Contains([]string{"true", "false", "1", "0"}, text)
	}
	const terraformPrecision = 512
	parsed, _, err := big.ParseFloat(text, 10, terraformPrecision, big.ToNearestEven)
	return tftypes.NewValue(to, parsed), err == nil
}
