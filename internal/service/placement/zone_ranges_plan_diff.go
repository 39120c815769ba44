package placement

import (
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// DescribeRange names a range by its label, or else by its bounds.
func DescribeRange(key keyspace.Key, r keyspace.ZoneRange) string {
	if r.Label != "" {
		return fmt.Sprintf("%q", r.Label)
	}
	return fmt.Sprintf("%s (zone %s)", r.Describe(key), r.Zone)
}

// RangeFields is a range as commands take it.
func RangeFields(c catalog.CollectionState, key keyspace.Key, r keyspace.ZoneRange) bson.D {
	return bson.D{
		plan.Field("min", c.BoundBSON(key, c.TimeSeries.Timeless(key, r.Min))),
		plan.Field("max", c.BoundBSON(key, c.TimeSeries.Timeless(key, r.Max))),
		plan.Field("zone", r.Zone),
	}
}

// CheckTimeBounds refuses a range that a time series cannot have.
func CheckTimeBounds(attribute string, series *keyspace.TimeSeries, key keyspace.Key, ranges []keyspace.ZoneRange) error {
	for _, r := range ranges {
		if err := series.CheckZoneRange(key, r.Range); err != nil {
			return plan.Refuse(attribute, "Invalid zone range "+DescribeRange(key, r), "%s.", err)
		}
	}
	return nil
}

// RangeDiff is the least that turns the stored ranges into the wanted ones.
type RangeDiff struct {
	// result is the wanted ranges, with the exact bounds that the server will hold.
	result []keyspace.ZoneRange
	Add    []keyspace.ZoneRange
	remove []catalog.StoredRange
	// former is the ranges as they were last declared, which the server does not keep.
	former []keyspace.ZoneRange
}

// DiffRanges compares sorted, disjoint ranges on key with the stored ones.
func DiffRanges(key keyspace.Key, wanted []keyspace.ZoneRange, now catalog.CollectionState) RangeDiff {
	diff := RangeDiff{result: slices.Clone(wanted)}
	kept := make([]bool, len(wanted))
	for _, stored := range now.Ranges {
		i, found := keyspace.FindRange(wanted, stored.Range)
		if found && !kept[i] && wanted[i].Zone == stored.Zone && now.Fits(stored, key) {
			kept[i], diff.result[i].Range = true, stored.Range
		} else {
			diff.remove = append(diff.remove, stored)
		}
	}
	for i := range diff.result {
		if !kept[i] {
			alignWithNeighbours(diff.result, kept, i)
			diff.Add = append(diff.Add, diff.result[i])
		}
	}
	return diff
}

// alignWithNeighbours spells a shared boundary as the neighbour does. The server
// compares padding too, and would otherwise see an overlap.
func alignWithNeighbours(ranges []keyspace.ZoneRange, kept []bool, i int) {
	if i > 0 && ranges[i].Min.CompareMeaning(ranges[i-1].Max) == 0 {
		ranges[i].Min = ranges[i-1].Max
	}
	if i+1 < len(ranges) && kept[i+1] && ranges[i].Max.CompareMeaning(ranges[i+1].Min) == 0 {
		ranges[i].Max = ranges[i+1].Min
	}
}

func (d RangeDiff) empty() bool { return len(d.Add) == 0 && len(d.remove) == 0 }

// isSwap reports whether some keys will be without a range between two steps.
func (d RangeDiff) isSwap() bool {
	return slices.ContainsFunc(d.remove, func(stored catalog.StoredRange) bool {
		return len(keyspace.Overlapping(d.Add, stored.Range)) > 0
	})
}

// SameZoneRange reports whether both put the same keys in the same zone.
func SameZoneRange(a, b keyspace.ZoneRange) bool {
	return a.Zone == b.Zone && a.CompareMeaning(b.Range) == 0
}

// listed reports whether the sorted ranges include r, in the same zone.
func listed(ranges []keyspace.ZoneRange, r keyspace.ZoneRange) bool {
	i, found := keyspace.FindRange(ranges, r.Range)
	return found && ranges[i].Zone == r.Zone
}

// AddRanges stores ranges that overlap no stored one.
func AddRanges(key keyspace.Key, ranges []keyspace.ZoneRange, now catalog.CollectionState) []plan.Step {
	steps := make([]plan.Step, len(ranges))
	for i, r := range ranges {
		steps[i] = plan.Admin("add a range to zone "+r.Zone, append(bson.D{plan.Field("updateZoneKeyRange", now.Stored().String())}, RangeFields(now, key, r)...)...)
	}
	return steps
}

// RemoveRanges repeats the stored bounds, as the server answers ok to any others and removes nothing.
func RemoveRanges(ranges []catalog.StoredRange) []plan.Step {
	steps := make([]plan.Step, len(ranges))
	for i, r := range ranges {
		steps[i] = plan.Admin("remove a range from zone "+r.Zone, plan.Field("updateZoneKeyRange", r.Namespace),
			plan.Field("min", r.Min.BSON(r.Fields)), plan.Field("max", r.Max.BSON(r.Fields)), plan.Field("zone", bson.Null{}))
	}
	return steps
}
