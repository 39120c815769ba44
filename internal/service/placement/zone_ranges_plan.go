package placement

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// zoneRangesSpec is all the zone ranges of one collection.
type zoneRangesSpec struct {
	Namespace keyspace.Namespace
	Key       keyspace.Key
	// Ranges are sorted and disjoint.
	Ranges    []keyspace.ZoneRange
	MoveEmpty bool
}

// planZoneRanges plans a collection's zone ranges.
func planZoneRanges(wanted zoneRangesSpec, seen *zoneRangesSpec, now catalog.CollectionState) (plan.Plan, error) {
	var p plan.Plan
	if now.Sharding != nil && !now.ShardedOn(wanted.Key) {
		p.Needs(plan.MissingKey(now, wanted.Key))
		return p, nil
	}
	if err := CheckTimeBounds("ranges", now.TimeSeries, wanted.Key, wanted.Ranges); err != nil {
		return p, err
	}
	diff := DiffRanges(wanted.Key, wanted.Ranges, now)
	if err := checkRangesSeen(diff.remove, wanted.Ranges, seen, now); err != nil {
		return p, err
	}
	if err := CheckFieldOrder(&p, "ranges", wanted.Key, keyspace.Boundaries(diff.Add), now); err != nil {
		return p, err
	}
	p.Needs(MissingZone(now.Topology, "ranges", diff.Add))

	swapping := now.Swapping() || now.Sharding != nil && diff.isSwap()
	if swapping && now.Sharding != nil && !diff.empty() {
		pauseForSwap(&p, now)
	}
	// Moves go first: if the apply dies after them, the ranges still show as a diff.
	if now.Sharding != nil && wanted.placesRanges(seen, now) {
		placeEmptyRanges(&p, diff, now)
	}
	p.Then(RemoveRanges(diff.remove)...)
	p.Then(AddRanges(wanted.Key, diff.Add, now)...)
	if swapping {
		finishSwap(&p, now)
	}
	warnAboutRanges(&p, wanted.Key, diff, now)
	return p, nil
}

// placesRanges is false when only labels or spelling changed, which sends nothing.
func (s zoneRangesSpec) placesRanges(seen *zoneRangesSpec, now catalog.CollectionState) bool {
	return s.MoveEmpty && (seen == nil || !seen.MoveEmpty || now.Swapping() || !slices.EqualFunc(s.Ranges, seen.Ranges, SameZoneRange))
}

// RangesToProbe lists the ranges whose emptiness ZoneRanges needs to know,
// in two sets that are each sorted and disjoint.
func RangesToProbe(wanted zoneRangesSpec, now catalog.CollectionState) [2][]keyspace.Range {
	diff := DiffRanges(wanted.Key, wanted.Ranges, now)
	var arriving []keyspace.Range
	for _, r := range diff.result {
		if now.ShardedOn(wanted.Key) && (listed(diff.Add, r) || now.Misplaced(r)) {
			arriving = append(arriving, r.Range)
		}
	}
	return [2][]keyspace.Range{arriving, keyspace.Spans(diff.remove)}
}

func checkRangesSeen(removed []catalog.StoredRange, wanted []keyspace.ZoneRange, seen *zoneRangesSpec, now catalog.CollectionState) error {
	var unseen []string
	for _, stored := range removed {
		if !listed(wanted, stored.ZoneRange) && (seen == nil || !listed(seen.Ranges, stored.ZoneRange)) {
			unseen = append(unseen, DescribeRange(stored.Fields, stored.ZoneRange))
		}
	}
	if len(unseen) > 0 {
		return plan.Owner{Resource: "zone_ranges", ID: now.Namespace.String()}.Unseen(seen == nil, "ranges", "the zone range "+wording.List(unseen))
	}
	return nil
}

// planZoneRangesDestroy plans the removal of a collection's ranges. Unless all must
// go, those that hold documents stay, so that no document leaves its zone.
func planZoneRangesDestroy(seen zoneRangesSpec, all bool, now catalog.CollectionState) (plan.Plan, error) {
	var p plan.Plan
	var going []catalog.StoredRange
	var staying []string
	for _, stored := range now.Ranges {
		if all || !now.HoldsDocuments(stored.Range) {
			going = append(going, stored)
		} else {
			staying = append(staying, DescribeRange(stored.Fields, stored.ZoneRange))
		}
	}
	p.Then(RemoveRanges(going)...)
	warnAboutRanges(&p, seen.Key, RangeDiff{remove: going}, now)
	if len(staying) > 0 {
		p.Warn("Zone ranges stay on "+now.Namespace.String(),
			`These hold documents, which would be free to leave their zones: %s. To remove them too, first apply on_destroy = "remove".`, wording.List(staying))
	}
	switch {
	case now.Swapping() && (all || !now.Contents.HasDocuments):
		finishSwap(&p, now)
	case now.Swapping():
		p.Then(append(unmarkSwap(now, true), unmarkSwap(now, false)...)...)
		p.Warn("Balancing stays paused for "+now.Namespace.String(), "An interrupted apply may have left documents without their zone range. Check the ranges before you resume it.")
	}
	return p, checkRangesSeen(going, nil, &seen, now)
}
