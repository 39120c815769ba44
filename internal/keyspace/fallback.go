package keyspace

import (
	"cmp"
	"slices"
	"strings"
)

// Overlap is two ranges that share keys, where neither yields.
type Overlap struct{ First, Second ZoneRange }

// Flatten gives sorted, disjoint ranges: each fallback range is cut down to the keys that no range inside it has.
func Flatten(ranges []ZoneRange) ([]ZoneRange, *Overlap) {
	ranges = slices.Clone(ranges)
	// A range comes after every one that holds it.
	slices.SortFunc(ranges, func(a, b ZoneRange) int {
		return cmp.Or(a.Min.CompareMeaning(b.Min), b.Max.CompareMeaning(a.Max), cmp.Compare(b.yields(), a.yields()), strings.Compare(a.Label, b.Label))
	})
	inside := make([][]Range, len(ranges))
	var open []int
	for i, r := range ranges {
		open = slices.DeleteFunc(open, func(j int) bool { return !ranges[j].Overlaps(r.Range) })
		if len(open) > 0 {
			j := open[len(open)-1]
			if outer := ranges[j]; outer.Fallback == nil || !outer.Covers(r.Range) || r.Fallback != nil && r.Covers(outer.Range) {
				return nil, &Overlap{outer, r}
			}
			inside[j] = append(inside[j], r.Range)
		}
		open = append(open, i)
	}
	flat := make([]ZoneRange, 0, len(ranges))
	for i, r := range ranges {
		for _, r.Range = range Uncovered(ranges[i].Range, inside[i]) {
			flat = append(flat, r)
		}
	}
	SortZoneRanges(flat)
	return flat, nil
}

func (r ZoneRange) yields() int {
	if r.Fallback != nil {
		return 1
	}
	return 0
}

// Covers reports whether every key of other lies in r.
func (r Range) Covers(other Range) bool {
	return r.Min.CompareMeaning(other.Min) <= 0 && other.Max.CompareMeaning(r.Max) <= 0
}
