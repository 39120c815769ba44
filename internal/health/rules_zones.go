package health

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// misplacedChunks is an error only if nothing is going to move them.
func misplacedChunks(s Survey, r *report) {
	r.unchecked("the chunks", s.Misplaced.Err)
	moving := s.tasks(Migration)
	for _, c := range s.Sharded() {
		n, blocker := s.Misplaced.Value[c.Namespace], s.blocker(c)
		switch {
		case n == 0:
		case blocker.reason == "" || len(moving[c.Namespace]) > 0 || s.Applying[c.Namespace]:
			r.on(c.Namespace, Warning, "%s has chunks outside their zone (%d), which are due to move%s. To move them now, run mongoshard_rebalance.", c.Namespace, n, s.inWindow())
		default:
			r.on(c.Namespace, Error, "%s has chunks outside their zone (%d), and they stay there, since %s. %s.", c.Namespace, n, blocker.reason, blocker.remedy)
		}
	}
}

func unzonedDocuments(s Survey, r *report) {
	r.unchecked("for documents outside the zone ranges", s.Unzoned.Err)
	for _, c := range s.Sharded() {
		if gaps := s.Unzoned.Value[c.Namespace]; len(gaps) > 0 && !c.Swapping() {
			r.on(c.Namespace, Warning, "%s has documents in no zone range (first in %s), and those may go to any shard. "+
				`Add a range for them to its mongoshard_zone_ranges, such as rest = { zone = "<zone>", fallback = true }.`, c.Namespace, gaps[0].Describe(c.Sharding.Key))
		}
	}
}

// Gaps lists the stretches of a sharded collection's key space that no zone range covers.
func Gaps(c catalog.CollectionState) (gaps []keyspace.Range) {
	rest := keyspace.PrefixRange(c.Sharding.Key, nil)
	add := func(gap keyspace.Range) {
		if gap.Min.CompareMeaning(gap.Max) < 0 {
			gaps = append(gaps, gap)
		}
	}
	for _, r := range c.Ranges {
		if c.Fits(r, c.Sharding.Key) {
			add(keyspace.Range{Min: rest.Min, Max: r.Min})
			rest.Min = r.Max
		}
	}
	add(rest)
	return gaps
}

func unusedRanges(s Survey, r *report) {
	const remedy = "Shard it with mongoshard_collection, or remove them: import its mongoshard_zone_ranges and destroy that"
	for _, c := range s.Collections {
		_, exists := s.Indexes[c.Namespace]
		_, hasDatabase := s.Primaries[c.Namespace.Database]
		ranges := wording.Count(len(c.Ranges), "zone range")
		switch {
		case len(c.Ranges) == 0:
		case c.Sharding != nil:
			if slices.ContainsFunc(c.Ranges, func(r catalog.StoredRange) bool { return !c.Fits(r, c.Sharding.Key) }) {
				r.on(c.Namespace, Warning, "%s has zone ranges that do not fit its key, and have no effect. Apply its mongoshard_zone_ranges, which rewrites them.", c.Namespace)
			}
		case exists || hasDatabase && s.IndexesErr != nil:
			r.on(c.Namespace, Warning, "%s has %s, but is not sharded, so no zone holds for its documents. %s.", c.Namespace, ranges, remedy)
		default:
			r.on(c.Namespace, Warning, "%s has %s, but does not exist. They keep their zones from being removed, and would bind a new collection of that name. %s.", c.Namespace, ranges, remedy)
		}
	}
}

// unfinishedSwaps finds the marks that the provider puts on shards while it changes zone ranges.
func unfinishedSwaps(s Survey, r *report) {
	known := make(map[string]bool)
	for _, c := range s.Collections {
		known[c.PlacingLabel()] = true
		for _, swap := range c.Swaps() {
			known[swap.Label()] = true
		}
		switch {
		case s.Applying[c.Namespace]:
		case c.Swapping():
			r.on(c.Namespace, Error, "An interrupted apply left the zone ranges of %s unfinished and its balancing paused. Apply its mongoshard_zone_ranges again.", c.Namespace)
		case c.Placing():
			r.on(c.Namespace, Warning, "An apply has yet to move the empty ranges of %s into their zones. Unless it is still running, apply its mongoshard_zone_ranges again.", c.Namespace)
		}
	}
	for _, shard := range s.Topology {
		for _, label := range catalog.Without(shard.Labels, shard.Zones()) {
			if !known[label] {
				r.about(shard.Name, Warning, "An interrupted apply left a mark on %s for a collection that is gone. Remove it in the shell: sh.removeShardFromZone(%q, %q)", shard.Name, shard.Name, label)
			}
		}
	}
}
