package placement

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

// maxRangeErrors keeps one mistake in a for expression from filling the screen.
const maxRangeErrors = 5

var rangeType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"zone": types.StringType, "prefix": types.StringType, "min": types.StringType, "max": types.StringType, "fallback": types.BoolType,
}}

// RangesAttribute is a map of zone ranges by label.
func RangesAttribute(description string, required bool) schema.Attribute {
	bound := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Optional: true}
	}
	ranges := schema.MapNestedAttribute{
		MarkdownDescription: description,
		Required:            required,
		Optional:            !required,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"zone":     schema.StringAttribute{MarkdownDescription: "The zone that holds the range.", Required: true},
			"prefix":   bound("Values for the key's leading fields, as Extended JSON. The range is every key that starts with them. Use it in place of `min` and `max`."),
			"min":      bound("Inclusive lower bound, as Extended JSON. Defaults to the lowest key."),
			"max":      bound("Exclusive upper bound, as Extended JSON. Defaults to the highest key."),
			"fallback": schema.BoolAttribute{MarkdownDescription: "Yield to any range that lies wholly inside this one. With no bounds, it has every key that no other range has.", Optional: true},
		}},
	}
	return strict.Bounded{Attribute: ranges, Limit: keyspace.MaxZoneRanges, Elements: "zone ranges", Remedy: "Join neighbours that share a zone."}
}

func parseRange(key keyspace.Key, label string, value attr.Value) (keyspace.ZoneRange, error) {
	f := attrs.FieldsOf(value)
	bound := func(name string) *string { return attrs.Get[types.String](f, name).ValueStringPointer() }
	r, err := keyspace.RangeText{Prefix: bound("prefix"), Min: bound("min"), Max: bound("max")}.Parse(key)
	parsed := keyspace.ZoneRange{Range: r, Zone: f.Text("zone"), Label: label}
	if f.Flag("fallback") {
		parsed.Fallback = &r
	}
	return parsed, err
}

func invalidRange(attribute, label string, err error) error {
	return plan.Refuse(attribute, fmt.Sprintf("Invalid zone range %q", label), "%s", plan.Sentence(err))
}

// checkRangeSyntax is all that validate can do when the key is another resource's.
func checkRangeSyntax(attribute string, value types.Map) error {
	elements := value.Elements()
	for _, label := range slices.Sorted(maps.Keys(elements)) {
		f := attrs.FieldsOf(elements[label])
		if err := checkBoundSyntax(f["prefix"], f["min"], f["max"]); err != nil {
			return invalidRange(attribute, label, err)
		}
	}
	return nil
}

func checkBoundSyntax(bounds ...attr.Value) error {
	for _, bound := range bounds {
		if text, _ := bound.(types.String); attrs.Given(text) {
			if err := keyspace.CheckBound(text.ValueString()); err != nil {
				return err
			}
		}
	}
	return nil
}

// ParseRanges reads the ranges whose bounds are known. Ranges is nil only for a null map.
func ParseRanges(attribute string, key keyspace.Key, value types.Map) (Declared, error) {
	declared := Declared{Key: key, Partial: value.IsUnknown()}
	if value.IsNull() {
		return declared, nil
	}
	elements := value.Elements()
	ranges := make([]keyspace.ZoneRange, 0, len(elements))
	var refusals []error
	for _, label := range slices.Sorted(maps.Keys(elements)) {
		f := attrs.FieldsOf(elements[label])
		if elements[label].IsUnknown() || len(f) > 0 && !attrs.Known(f["prefix"], f["min"], f["max"], f["fallback"]) {
			declared.Partial = true
			continue
		}
		r, err := parseRange(key, label, elements[label])
		if err == nil && attrs.Known(f["zone"]) {
			err = checkZoneName(r.Zone)
		}
		if err == nil {
			ranges = append(ranges, r)
		} else if len(refusals) < maxRangeErrors {
			refusals = append(refusals, invalidRange(attribute, label, err))
		}
	}
	flat, overlap := keyspace.Flatten(ranges)
	if overlap != nil {
		a, b := overlap.First, overlap.Second
		refusals = append(refusals, plan.Refuse(attribute, fmt.Sprintf("Zone ranges %q and %q overlap", a.Label, b.Label),
			"A key can be in only one range. End one where the other starts or, if one lies wholly inside the other, give the outer one fallback = true.\n\n  %s: %s\n  %s: %s",
			a.Label, a.Describe(key), b.Label, b.Describe(key)))
	}
	declared.Ranges = flat
	return declared, errors.Join(refusals...)
}
