package placement

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// recordedRanges reads ranges from state, which may hold whatever was on the
// cluster. Those that make no sense on key are left out.
func recordedRanges(key keyspace.Key, value types.Map) []keyspace.ZoneRange {
	var ranges []keyspace.ZoneRange
	for label, element := range value.Elements() {
		if r, err := parseRange(key.Ranged(), label, element); err == nil {
			ranges = append(ranges, r)
		}
	}
	if flat, overlap := keyspace.Flatten(ranges); overlap == nil {
		return flat
	}
	keyspace.SortZoneRanges(ranges)
	return ranges
}

// refreshedRanges is the stored ranges, under prior's labels and in its spelling where they match.
func refreshedRanges(key keyspace.Key, prior types.Map, stored []catalog.StoredRange) types.Map {
	recorded, written := recordedRanges(key, prior), prior.Elements()
	yields := func(element attr.Value) bool { return attrs.FieldsOf(element).Flag("fallback") }
	if slices.ContainsFunc(slices.Collect(maps.Values(written)), yields) && slices.EqualFunc(recorded, stored, func(a keyspace.ZoneRange, b catalog.StoredRange) bool { return SameZoneRange(a, b.ZoneRange) }) {
		return prior
	}
	// The server has only what is left of a fallback range, so drift shows it in those pieces.
	recorded = slices.DeleteFunc(recorded, isFallback)
	elements := make(map[string]attr.Value, len(stored))
	var unmatched []keyspace.ZoneRange
	for _, r := range stored {
		i, found := keyspace.FindRange(recorded, r.Range)
		if !found || elements[recorded[i].Label] != nil {
			unmatched = append(unmatched, r.ZoneRange)
			continue
		}
		f := attrs.FieldsOf(written[recorded[i].Label])
		f["zone"] = types.StringValue(r.Zone)
		elements[recorded[i].Label] = types.ObjectValueMust(rangeType.AttrTypes, f)
	}
	for _, r := range unmatched {
		r.Min, r.Max = r.Min.Pad(key, keyspace.MinKey), r.Max.Pad(key, keyspace.MinKey)
		text := r.Text(key)
		elements[labelFor(r, recorded, elements)] = types.ObjectValueMust(rangeType.AttrTypes, attrs.Fields{
			"zone":     types.StringValue(r.Zone),
			"prefix":   types.StringPointerValue(text.Prefix),
			"min":      types.StringPointerValue(text.Min),
			"max":      types.StringPointerValue(text.Max),
			"fallback": types.BoolNull(),
		})
	}
	return types.MapValueMust(rangeType, elements)
}

// notIdentifier is what would break the configuration that Terraform 1.5 generates, which leaves map keys unquoted.
var notIdentifier = regexp.MustCompile(`^[^\pL]+|[^\pL\pN-]+`)

// labelFor names a range after the one that it replaces, so that a moved bound
// shows as one change. A new range is named after its zone and lower bound.
func labelFor(r keyspace.ZoneRange, recorded []keyspace.ZoneRange, taken map[string]attr.Value) string {
	for _, earlier := range keyspace.Overlapping(recorded, r.Range) {
		if earlier.Zone == r.Zone && taken[earlier.Label] == nil {
			return earlier.Label
		}
	}
	stem := notIdentifier.ReplaceAllString(strings.Join(append([]string{r.Zone}, r.Min.Words()...), "_"), "_")
	label := stem
	for n := 2; taken[label] != nil; n++ {
		label = fmt.Sprintf("%s_%d", stem, n)
	}
	return label
}

func isFallback(r keyspace.ZoneRange) bool { return r.Fallback != nil }
