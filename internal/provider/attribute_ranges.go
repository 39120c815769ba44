package provider

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// maxRangeErrors keeps one mistake in a for expression from filling the screen.
const maxRangeErrors = 5

var rangeType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"zone": types.StringType, "prefix": types.StringType, "min": types.StringType, "max": types.StringType,
}}

func rangesAttribute(description string) schema.MapNestedAttribute {
	bound := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Optional: true}
	}
	return schema.MapNestedAttribute{
		MarkdownDescription: description,
		Required:            true,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"zone":   schema.StringAttribute{MarkdownDescription: "The zone that holds the range.", Required: true},
			"prefix": bound("Values for the key's leading fields, as Extended JSON. The range is every key that starts with them. Use it in place of `min` and `max`."),
			"min":    bound("Inclusive lower bound, as Extended JSON. Defaults to the lowest key."),
			"max":    bound("Exclusive upper bound, as Extended JSON. Defaults to the highest key."),
		}},
	}
}

func parseRange(key keyspace.Key, label string, value attr.Value) (keyspace.ZoneRange, error) {
	if value.IsNull() {
		return keyspace.ZoneRange{}, errors.New("it is null: give it a zone, or leave it out")
	}
	f := fieldsOf(value)
	bound := func(name string) *string { return get[types.String](f, name).ValueStringPointer() }
	r, err := keyspace.RangeText{Prefix: bound("prefix"), Min: bound("min"), Max: bound("max")}.Parse(key)
	return keyspace.ZoneRange{Range: r, Zone: f.text("zone"), Label: label}, err
}

// parseRanges reads the ranges whose bounds are known, in key order. It is nil for a null map.
func parseRanges(attribute string, key keyspace.Key, value types.Map) ([]keyspace.ZoneRange, error) {
	if !given(value) {
		return nil, nil
	}
	elements := value.Elements()
	if len(elements) > keyspace.MaxZoneRanges {
		return nil, change.Refuse(attribute, "Too many zone ranges",
			"There are %d, and the limit is %d. Join neighbours that share a zone.", len(elements), keyspace.MaxZoneRanges)
	}
	ranges := make([]keyspace.ZoneRange, 0, len(elements))
	var refusals []error
	for _, label := range slices.Sorted(maps.Keys(elements)) {
		f := fieldsOf(elements[label])
		if elements[label].IsUnknown() || len(f) > 0 && !known(f["prefix"], f["min"], f["max"]) {
			continue
		}
		r, err := parseRange(key, label, elements[label])
		if err == nil && known(f["zone"]) {
			err = checkZoneName(r.Zone)
		}
		if err == nil {
			ranges = append(ranges, r)
		} else if len(refusals) < maxRangeErrors {
			refusals = append(refusals, change.Refuse(attribute, fmt.Sprintf("Invalid zone range %q", label), "%s", sentence(err)).At(label))
		}
	}
	keyspace.SortZoneRanges(ranges)
	if a, b, found := keyspace.FirstOverlap(ranges); found {
		refusals = append(refusals, change.Refuse(attribute, fmt.Sprintf("Zone ranges %q and %q overlap", a.Label, b.Label),
			"A key can be in only one range. End one where the other starts.\n\n  %s: %s\n  %s: %s",
			a.Label, a.Describe(key), b.Label, b.Describe(key)).At(b.Label))
	}
	return ranges, errors.Join(refusals...)
}

// recordedRanges reads ranges from state, which may hold whatever was on the
// cluster. Those that make no sense on key are left out.
func recordedRanges(key keyspace.Key, value types.Map) []keyspace.ZoneRange {
	var ranges []keyspace.ZoneRange
	for label, element := range value.Elements() {
		if r, err := parseRange(key.Ranged(), label, element); err == nil {
			ranges = append(ranges, r)
		}
	}
	keyspace.SortZoneRanges(ranges)
	return ranges
}

// refreshedRanges is the stored ranges, under prior's labels and in its spelling where they match.
func refreshedRanges(key keyspace.Key, prior types.Map, stored []change.StoredRange) types.Map {
	recorded, written := recordedRanges(key, prior), prior.Elements()
	elements := make(map[string]attr.Value, len(stored))
	var unmatched []keyspace.ZoneRange
	for _, r := range stored {
		i, found := keyspace.FindRange(recorded, r.Range)
		if !found || elements[recorded[i].Label] != nil {
			unmatched = append(unmatched, r.ZoneRange)
			continue
		}
		f := fieldsOf(written[recorded[i].Label])
		f["zone"] = types.StringValue(r.Zone)
		elements[recorded[i].Label] = types.ObjectValueMust(rangeType.AttrTypes, f)
	}
	for _, r := range unmatched {
		r.Min, r.Max = r.Min.Pad(key, keyspace.MinKey), r.Max.Pad(key, keyspace.MinKey)
		text := r.Text(key)
		elements[labelFor(r, recorded, elements)] = types.ObjectValueMust(rangeType.AttrTypes, fields{
			"zone":   types.StringValue(r.Zone),
			"prefix": types.StringPointerValue(text.Prefix),
			"min":    types.StringPointerValue(text.Min),
			"max":    types.StringPointerValue(text.Max),
		})
	}
	return types.MapValueMust(rangeType, elements)
}

// labelFor names a range after the one that it replaces, so that a moved bound
// shows as one change. A new range is named after its zone and lower bound.
func labelFor(r keyspace.ZoneRange, recorded []keyspace.ZoneRange, taken map[string]attr.Value) string {
	for _, earlier := range keyspace.Overlapping(recorded, r.Range) {
		if earlier.Zone == r.Zone && taken[earlier.Label] == nil {
			return earlier.Label
		}
	}
	stem := strings.Join(append([]string{r.Zone}, r.Min.Words()...), "_")
	label := stem
	for n := 2; taken[label] != nil; n++ {
		label = fmt.Sprintf("%s_%d", stem, n)
	}
	return label
}
