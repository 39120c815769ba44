package change

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// rangeDiff is the least that turns the stored ranges into the wanted ones.
type rangeDiff struct {
	// result is the wanted ranges, with the exact bounds that the server will hold.
	result []keyspace.ZoneRange
	add    []keyspace.ZoneRange
	remove []StoredRange
}

func diffRanges(key keyspace.Key, wanted []keyspace.ZoneRange, now CollectionState) rangeDiff {
	diff := rangeDiff{result: slices.Clone(wanted)}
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
			diff.add = append(diff.add, diff.result[i])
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

func (d rangeDiff) empty() bool { return len(d.add) == 0 && len(d.remove) == 0 }

// isSwap reports whether some keys will be without a range between two steps.
func (d rangeDiff) isSwap() bool {
	return slices.ContainsFunc(d.remove, func(stored StoredRange) bool {
		return len(keyspace.Overlapping(d.add, stored.Range)) > 0
	})
}

func sameZoneRange(a, b keyspace.ZoneRange) bool {
	return a.Zone == b.Zone && a.CompareMeaning(b.Range) == 0
}

// listed reports whether the sorted ranges include r, in the same zone.
func listed(ranges []keyspace.ZoneRange, r keyspace.ZoneRange) bool {
	i, found := keyspace.FindRange(ranges, r.Range)
	return found && ranges[i].Zone == r.Zone
}

func addRanges(key keyspace.Key, ranges []keyspace.ZoneRange, now CollectionState) []Step {
	steps := make([]Step, len(ranges))
	for i, r := range ranges {
		steps[i] = admin("add a range to zone "+r.Zone, append(bson.D{field("updateZoneKeyRange", now.Stored().String())}, now.zoneRange(key, r)...)...)
	}
	return steps
}

// removeRanges repeats the stored bounds, as the server answers ok to any others and removes nothing.
func removeRanges(ranges []StoredRange) []Step {
	steps := make([]Step, len(ranges))
	for i, r := range ranges {
		steps[i] = admin("remove a range from zone "+r.Zone, field("updateZoneKeyRange", r.Namespace),
			field("min", r.Min.BSON(r.Fields)), field("max", r.Max.BSON(r.Fields)), field("zone", bson.Null{}))
	}
	return steps
}
