package change

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// ZoneRangesSpec is all the zone ranges of one collection.
type ZoneRangesSpec struct {
	Namespace keyspace.Namespace
	Key       keyspace.Key
	// Ranges are sorted and disjoint.
	Ranges    []keyspace.ZoneRange
	MoveEmpty bool
}

// ZoneRanges plans a collection's zone ranges.
func ZoneRanges(wanted ZoneRangesSpec, seen *ZoneRangesSpec, now CollectionState) (Plan, error) {
	var plan Plan
	if now.Sharding != nil && !now.ShardedOn(wanted.Key) {
		plan.Needs(now.lacksKey(wanted.Key))
		return plan, nil
	}
	if err := checkTimeBounds("ranges", now.TimeSeries, wanted.Key, wanted.Ranges); err != nil {
		return plan, err
	}
	diff := diffRanges(wanted.Key, wanted.Ranges, now)
	if err := checkRangesSeen(diff.remove, wanted.Ranges, seen, now); err != nil {
		return plan, err
	}
	if err := plan.checkFieldOrder("ranges", wanted.Key, keyspace.Boundaries(diff.add), now); err != nil {
		return plan, err
	}
	plan.Needs(now.Topology.lacksZones("ranges", diff.add))

	swapping := now.Swapping() || now.Sharding != nil && diff.isSwap()
	if swapping && now.Sharding != nil && !diff.empty() {
		plan.pauseForSwap(now)
	}
	// Moves go first: if the apply dies after them, the ranges still show as a diff.
	if now.Sharding != nil && wanted.placesRanges(seen, now) {
		plan.placeEmptyRanges(diff, now)
	}
	plan.Then(removeRanges(diff.remove)...)
	plan.Then(addRanges(wanted.Key, diff.add, now)...)
	if swapping {
		plan.finishSwap(now)
	}
	plan.warnAboutRanges(wanted.Key, diff, now)
	return plan, nil
}

// placesRanges is false when only labels or spelling changed, which sends nothing.
func (s ZoneRangesSpec) placesRanges(seen *ZoneRangesSpec, now CollectionState) bool {
	return s.MoveEmpty && (seen == nil || !seen.MoveEmpty || now.Swapping() || !slices.EqualFunc(s.Ranges, seen.Ranges, sameZoneRange))
}

// RangesToProbe lists the ranges whose emptiness ZoneRanges needs to know,
// in two sets that are each sorted and disjoint.
func RangesToProbe(wanted ZoneRangesSpec, now CollectionState) [2][]keyspace.Range {
	diff := diffRanges(wanted.Key, wanted.Ranges, now)
	var arriving []keyspace.Range
	for _, r := range diff.result {
		if now.ShardedOn(wanted.Key) && (listed(diff.add, r) || now.misplaced(r)) {
			arriving = append(arriving, r.Range)
		}
	}
	return [2][]keyspace.Range{arriving, keyspace.Spans(diff.remove)}
}

func checkRangesSeen(removed []StoredRange, wanted []keyspace.ZoneRange, seen *ZoneRangesSpec, now CollectionState) error {
	var unseen []string
	for _, stored := range removed {
		if !listed(wanted, stored.ZoneRange) && (seen == nil || !listed(seen.Ranges, stored.ZoneRange)) {
			unseen = append(unseen, describeRange(stored.Fields, stored.ZoneRange))
		}
	}
	if len(unseen) > 0 {
		return owner{"zone_ranges", now.Namespace.String()}.unseen(seen == nil, "ranges", "the zone range "+list(unseen))
	}
	return nil
}

// DestroyZoneRanges plans the removal of a collection's ranges. Unless all must
// go, those that hold documents stay, so that no document leaves its zone.
func DestroyZoneRanges(seen ZoneRangesSpec, all bool, now CollectionState) (Plan, error) {
	var plan Plan
	var going []StoredRange
	var staying []string
	for _, stored := range now.Ranges {
		if all || !now.holdsDocuments(stored.Range) {
			going = append(going, stored)
		} else {
			staying = append(staying, describeRange(stored.Fields, stored.ZoneRange))
		}
	}
	plan.Then(removeRanges(going)...)
	plan.warnAboutRanges(seen.Key, rangeDiff{remove: going}, now)
	if len(staying) > 0 {
		plan.Warn("Zone ranges stay on "+now.Namespace.String(),
			`These hold documents, which would be free to leave their zones: %s. To remove them too, first apply on_destroy = "remove".`, list(staying))
	}
	switch {
	case now.Swapping() && (all || !now.Contents.HasDocuments):
		plan.finishSwap(now)
	case now.Swapping():
		plan.Then(append(now.unmark(true), now.unmark(false)...)...)
		plan.Warn("Balancing stays paused for "+now.Namespace.String(), "An interrupted apply may have left documents without their zone range. Check the ranges before you resume it.")
	}
	return plan, checkRangesSeen(going, nil, &seen, now)
}
