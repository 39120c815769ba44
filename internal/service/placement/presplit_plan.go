package placement

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// How a pre-split's chunks are shared out.
const (
	Contiguous = "contiguous"
	RoundRobin = "round_robin"
	Unplaced   = "none"
)

// presplitSpec is how a collection's empty key space should be seeded.
type presplitSpec struct {
	Key keyspace.Key
	// Attribute is the one that gave the groups.
	Attribute string
	// Groups are sorted and disjoint.
	Groups []keyspace.Group
	// EvenHashes means that Groups divide the whole hash space, as shardCollection also does.
	EvenHashes bool
	Placement  string
	// Shards are sorted. Nil means all.
	Shards         []string
	KeepBoundaries bool
	MergeRetired   bool
	// Pins are in key order.
	Pins []pin
}

// presplitState is what was observed for a pre-split.
type presplitState struct {
	catalog.CollectionState
	// OccupiedAtFirst is Occupied as the apply first saw it. Shares are reckoned
	// from it, so that writes during the apply do not reshuffle them.
	OccupiedAtFirst []keyspace.Range
	Obstacles       *obstacles
}

// planPresplit plans the splits and moves that seed empty key space.
func planPresplit(wanted presplitSpec, seen *presplitSpec, now presplitState) (plan.Plan, error) {
	var p plan.Plan
	p.Needs(plan.MissingKey(now.CollectionState, wanted.Key))
	p.Needs(plan.MissingShards(now.Topology, "shards", wanted.Shards...)...)
	shards := now.Topology.Open().Names()
	if wanted.Shards != nil {
		shards = catalog.Without(wanted.Shards, catalog.Without(now.Topology.Names(), shards))
	}
	if len(shards) == 0 {
		p.Needs(plan.Refuse("shards", "No shard can take chunks of "+now.Namespace.String(), "They are all draining. Choose others."))
		return p, nil
	}
	if !now.ShardedOn(wanted.Key) {
		// Only a forecast for the reviewer: nothing runs while the key is missing.
		now.Sharding, now.Ranges, now.Contents.Empty = &catalog.Sharding{Key: wanted.Key}, nil, true
		now.Chunks = []catalog.Chunk{{Range: keyspace.PrefixRange(wanted.Key, nil), Shard: shards[0]}}
	}
	p.Changes = []plan.Fact{plan.ChunksChange(now.Namespace)}
	if err := CheckFieldOrder(&p, wanted.Attribute, wanted.Key, wanted.absent(keyspace.Boundaries(now.Chunks), wanted.Groups...), now.CollectionState); err != nil {
		return p, err
	}
	// First, or the auto-merger could undo the splits as they are made.
	keepBoundaries(&p, now.CollectionState, wanted.KeepBoundaries)

	target := layout{cuts: wanted.LostBoundaries(now.CollectionState), obstacles: now.Obstacles}
	pins := wanted.checkPins(&p, now.CollectionState)
	var occupied []string
	for turn, group := range wanted.seededGroups(seen, now.CollectionState) {
		for _, cell := range share(group, turn, shards, wanted, now) {
			if now.HoldsDocuments(cell.Range) {
				occupied = append(occupied, cell.Describe(wanted.Key))
				continue
			}
			target.cuts = append(target.cuts, cell.Min, cell.Max)
			if shard := pinnedTo(pins, cell.Range); shard != "" {
				target.targets = append(target.targets, catalog.Chunk{Range: cell.Range, Shard: shard})
			} else if wanted.Placement != Unplaced && cell.Shard != "" {
				target.targets = append(target.targets, cell)
			}
			if wanted.EvenHashes {
				target.wholes = append(target.wholes, cell.Range)
			}
		}
	}
	for _, stray := range wanted.strayPins(now.CollectionState) {
		if shard := pinnedTo(pins, stray.Range); shard != "" && !now.HoldsDocuments(stray.Range) {
			target.addUnlessPlaced(catalog.Chunk{Range: stray.Range, Shard: shard})
		}
	}
	for _, chunks := range wanted.retired(seen, now.CollectionState) {
		target.gather(chunks, now.CollectionState)
	}
	slices.SortFunc(target.cuts, keyspace.Bound.Compare)
	target.cuts = slices.CompactFunc(target.cuts, func(a, b keyspace.Bound) bool { return a.Compare(b) == 0 })
	describePresplit(&p, wanted, arrange(&p, now.CollectionState, target), occupied, now.CollectionState)
	return p, nil
}

// planPresplitDestroy gives the collection back to the auto-merger. It merges nothing itself.
func planPresplitDestroy(keptBoundaries bool, now catalog.CollectionState) (plan.Plan, error) {
	var p plan.Plan
	if keptBoundaries && now.Sharding != nil {
		keepBoundaries(&p, now, false)
	}
	return p, nil
}

func keepBoundaries(p *plan.Plan, now catalog.CollectionState, keep bool) {
	if now.Balancer.HasAutoMerger && now.Sharding.AutoMergeOff != keep {
		p.Then(plan.Admin("set the auto-merger for "+now.Namespace.String(),
			plan.Field("configureCollectionBalancing", now.Stored().String()), plan.Field("enableAutoMerger", !keep)))
	}
}

func describePresplit(p *plan.Plan, wanted presplitSpec, work effort, occupied []string, now catalog.CollectionState) {
	if work == (effort{}) && len(occupied) == 0 {
		return
	}
	detail := fmt.Sprintf("Apply makes %s and %s of empty ranges.", wording.Count(work.splits, "split"), wording.Count(work.moves, "move"))
	if work.merges > 0 && !wanted.EvenHashes {
		detail += fmt.Sprintf(" It makes %s of chunks whose boundaries are retired.", wording.Count(work.merges, "merge"))
	} else if work.merges > 0 {
		detail += fmt.Sprintf(" It makes %s of empty chunks, whose boundaries would leave the hash space uneven.", wording.Count(work.merges, "merge"))
	}
	if len(p.Missing) > 0 {
		detail += " These counts are a forecast: they take the collection to be one empty chunk once its key is applied."
	}
	if len(occupied) > 0 {
		detail += fmt.Sprintf(" It leaves %s to the balancer, for holding documents: %s.", wording.Count(len(occupied), "range"), wording.List(occupied))
	}
	p.Warn(now.Namespace.String()+" will be pre-split", "%s", detail)
}
