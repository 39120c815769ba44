package change

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// How a pre-split's chunks are shared out.
const (
	Contiguous = "contiguous"
	RoundRobin = "round_robin"
	Unplaced   = "none"
)

// PresplitSpec is how a collection's empty key space should be seeded.
type PresplitSpec struct {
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
}

// PresplitState is what was observed for a pre-split.
type PresplitState struct {
	CollectionState
	// OccupiedAtFirst is Occupied as the apply first saw it. Shares are reckoned
	// from it, so that writes during the apply do not reshuffle them.
	OccupiedAtFirst []keyspace.Range
}

// Presplit plans the splits and moves that seed empty key space.
func Presplit(wanted PresplitSpec, seen *PresplitSpec, now PresplitState) (Plan, error) {
	var plan Plan
	plan.Needs(now.lacksKey(wanted.Key))
	plan.Needs(now.Topology.lacks("shards", wanted.Shards...))
	shards := now.Topology.Open().Names()
	if wanted.Shards != nil {
		shards = without(wanted.Shards, without(now.Topology.Names(), shards))
	}
	if len(shards) == 0 {
		plan.Needs(Refuse("shards", "No shard can take chunks of "+now.Namespace.String(), "They are all draining. Choose others."))
		return plan, nil
	}
	if !now.ShardedOn(wanted.Key) {
		// Only a forecast for the reviewer: nothing runs while the key is missing.
		now.Sharding, now.Ranges = &Sharding{Key: wanted.Key}, nil
		now.Chunks = []Chunk{{keyspace.PrefixRange(wanted.Key, nil), shards[0]}}
	}
	if now.Sharding.AutoMergeOff && !wanted.KeepBoundaries && (seen == nil || !seen.KeepBoundaries) {
		return plan, owner{"presplit", now.Namespace.String()}.unseen(seen == nil, "keep_boundaries", "the auto-merger off for this collection")
	}
	if err := plan.checkFieldOrder(wanted.Attribute, wanted.Key, wanted.absent(keyspace.Boundaries(now.Chunks), wanted.Groups...), now.CollectionState); err != nil {
		return plan, err
	}
	// First, or the auto-merger could undo the splits as they are made.
	plan.keepBoundaries(now.CollectionState, wanted.KeepBoundaries)

	target := layout{cuts: wanted.LostBoundaries(now.CollectionState)}
	var occupied []string
	for turn, group := range wanted.seededGroups(seen, now.CollectionState) {
		for _, cell := range share(group, turn, shards, wanted, now) {
			if now.holdsDocuments(cell.Range) {
				occupied = append(occupied, cell.Describe(wanted.Key))
				continue
			}
			target.cuts = append(target.cuts, cell.Min, cell.Max)
			if wanted.Placement != Unplaced && cell.Shard != "" {
				target.targets = append(target.targets, cell)
			}
			if wanted.EvenHashes {
				target.wholes = append(target.wholes, cell.Range)
			}
		}
	}
	slices.SortFunc(target.cuts, keyspace.Bound.Compare)
	target.cuts = slices.CompactFunc(target.cuts, func(a, b keyspace.Bound) bool { return a.Compare(b) == 0 })
	plan.describePresplit(plan.arrange(now.CollectionState, target), occupied, now.CollectionState)
	return plan, nil
}

// DestroyPresplit gives the collection back to the auto-merger. It merges nothing itself.
func DestroyPresplit(keptBoundaries bool, now CollectionState) (Plan, error) {
	var plan Plan
	if keptBoundaries && now.Sharding != nil {
		plan.keepBoundaries(now, false)
	}
	return plan, nil
}

func (p *Plan) keepBoundaries(now CollectionState, keep bool) {
	if now.Balancer.HasAutoMerger && now.Sharding.AutoMergeOff != keep {
		p.Then(admin("set the auto-merger for "+now.Namespace.String(),
			field("configureCollectionBalancing", now.Stored().String()), field("enableAutoMerger", !keep)))
	}
}

func (p *Plan) describePresplit(work effort, occupied []string, now CollectionState) {
	if work == (effort{}) && len(occupied) == 0 {
		return
	}
	detail := fmt.Sprintf("Apply makes %s and %s of empty ranges.", count(work.splits, "split"), count(work.moves, "move"))
	if work.merges > 0 {
		detail += fmt.Sprintf(" It makes %s of empty chunks, whose boundaries would leave the hash space uneven.", count(work.merges, "merge"))
	}
	if p.Missing != nil {
		detail += " These counts are a forecast: they take the collection to be one empty chunk once its key is applied."
	}
	if len(occupied) > 0 {
		detail += fmt.Sprintf(" It leaves %s to the balancer, for holding documents: %s.", count(len(occupied), "range"), list(occupied))
	}
	p.Warn(now.Namespace.String()+" will be pre-split", "%s", detail)
}
