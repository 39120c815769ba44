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
	Declared
	MoveEmpty, MoveDocuments bool
	// Former are the ranges in state.
	Former []keyspace.ZoneRange
}

// rangesState is what was observed for a change of ranges.
type rangesState struct {
	catalog.CollectionState
	// Client names this run, for the mark of a swap.
	Client string
	// RivalSwaps means that another run, which is still alive, has a swap under way.
	RivalSwaps bool
	// TakesNoRanges means a time series to which the server refuses to add any.
	TakesNoRanges bool
	Obstacles     *obstacles
}

const unzoned = "in no range, and free to move to any shard"

// planZoneRanges plans a collection's zone ranges. seen is nil on create.
func planZoneRanges(wanted zoneRangesSpec, seen *zoneRangesSpec, now rangesState) (plan.Plan, error) {
	if now.Sharding != nil && !now.ShardedOn(wanted.Key) {
		return plan.Blocked(append(MissingZones(now.Topology, "ranges", wanted.Ranges), plan.MissingKey(now.CollectionState, wanted.Key))...), nil
	}
	if err := CheckTimeBounds("ranges", now.TimeSeries, wanted.Key, wanted.Ranges); err != nil {
		return plan.Plan{}, err
	}
	diff := wanted.diff(now.CollectionState)
	if now.TakesNoRanges && len(diff.Add) > 0 {
		return plan.Plan{}, plan.Refuse("ranges", now.Namespace.String()+" cannot take new zone ranges",
			"Before MongoDB 8.3, a time series whose key lacks the time field takes ranges only before it is sharded. Keep the ranges as they are, or first refine the key with change_key_from to:\n\n  key = %s",
			slices.Concat(wanted.Key, keyspace.RangedKey(now.TimeSeries.TimeField)).HCL())
	}
	p := plan.Blocked(MissingZones(now.Topology, "ranges", diff.Add)...)
	if err := CheckFieldOrder(&p, "ranges", wanted.Key, keyspace.Boundaries(diff.Add), now.CollectionState); err != nil || wanted.Partial {
		return p, err
	}
	if now.RivalSwaps {
		p.Needs(anotherSwapRuns(now.CollectionState))
	}
	p.Changes = []plan.Fact{plan.ChunksChange(now.Namespace)}

	var placing plan.Plan
	if now.Sharding != nil && wanted.placesRanges(seen, now.CollectionState) {
		placeEmptyRanges(&placing, diff, now.CollectionState, now.Obstacles)
	}
	// Once the ranges are stored, only a mark tells an update's rerun that chunks are yet to move.
	marks := now.Topology.InZone(now.PlacingLabel()).Names()
	if len(placing.Stages) > 0 && len(marks) == 0 && seen != nil && !diff.empty() {
		marks = now.Topology.Open().Names()[:1]
		p.Then(eachShard(joinZone, marks, now.PlacingLabel())...)
	}
	// Ranges come before moves: until they are stored, the balancer may take their documents anywhere.
	storeRanges(&p, wanted.Key, diff, now)
	p.Append(placing)
	p.AfterReadBack(eachShard(leaveZone, marks, now.PlacingLabel())...)
	warnAboutRanges(&p, wanted, diff, now.CollectionState)
	return p, nil
}

func storeRanges(p *plan.Plan, key keyspace.Key, diff RangeDiff, now rangesState) {
	var store plan.Plan
	swaps := now.Swaps()
	if now.Sharding != nil && !diff.empty() && (diff.isSwap() || now.Swapping()) {
		swaps = pauseForSwap(&store, diff.remove, now)
	}
	hazards := diff.hazards(now.CollectionState)
	removals, additions := RemoveRanges(diff.remove), AddRanges(key, diff.Add, now.CollectionState)
	if len(removals) > 0 {
		removals[0] = removals[0].WithHazards(hazards...)
	}
	for i := range additions {
		additions[i].UnsureIf = []plan.Fact{plan.RangesStored(now.Namespace)}
	}
	store.Then(removals...)
	store.Then(additions...)
	finishSwaps(&store, swaps, hazards, now.CollectionState)
	p.Append(store)
}

// diff takes a zone that is not known until apply to stay as it is.
func (s zoneRangesSpec) diff(now catalog.CollectionState) RangeDiff {
	ranges := slices.Clone(s.Ranges)
	for i, r := range ranges {
		if j, stored := keyspace.FindRange(now.Ranges, r.Range); stored && r.Zone == "" {
			ranges[i].Zone = now.Ranges[j].Zone
		}
	}
	diff := DiffRanges(s.Key, ranges, now)
	diff.former = s.Former
	return diff
}

// placesRanges is false when only labels or spelling changed, which sends nothing.
func (s zoneRangesSpec) placesRanges(seen *zoneRangesSpec, now catalog.CollectionState) bool {
	return s.MoveEmpty && (seen == nil || !seen.MoveEmpty || now.Swapping() || now.Placing() || !slices.EqualFunc(s.Ranges, seen.Ranges, SameZoneRange))
}

// arriving lists the ranges that may have to move, and whose emptiness therefore matters.
func (d RangeDiff) arriving(now catalog.CollectionState) (ranges []keyspace.Range) {
	for _, r := range d.result {
		if listed(d.Add, r) || now.Misplaced(r) {
			ranges = append(ranges, r.Range)
		}
	}
	return ranges
}

// planZoneRangesDestroy removes the ranges of an empty collection, and with all, those of any.
// An empty range of a filled one stays too, as the next write to it belongs in its zone.
func planZoneRangesDestroy(all bool, now rangesState) (p plan.Plan) {
	name := now.Namespace.String()
	if now.RivalSwaps {
		p.Needs(anotherSwapRuns(now.CollectionState))
	}
	switch {
	case all || !now.Contents.HasDocuments():
		p.Then(RemoveRanges(now.Ranges)...)
		finishSwaps(&p, now.Swaps(), nil, now.CollectionState)
		if freed := UnzoneHazards("", unzoned, Zoned(now.CollectionState), now.CollectionState); len(freed) > 0 {
			p.Warn("Documents may leave their zone in "+name, "%s", plan.Losses(freed))
		}
	case now.Swapping():
		p.Warn("Balancing stays paused for "+name,
			"An interrupted apply may have left documents without their zone range. To resume it, apply a mongoshard_zone_ranges that has those ranges, or that confirms their loss.")
	case len(now.Ranges) > 0:
		p.Warn("Zone ranges stay on "+name,
			`The collection has documents, which its %s keep in their zones. To remove them, first apply on_destroy = "remove".`, wording.Count(len(now.Ranges), "range"))
	}
	p.Then(eachShard(leaveZone, now.Topology.InZone(now.PlacingLabel()).Names(), now.PlacingLabel())...)
	return p
}
