package placement

import (
	"cmp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// placeEmptyRanges puts each new or misplaced empty range on its zone's shards.
func placeEmptyRanges(p *plan.Plan, diff RangeDiff, now catalog.CollectionState, met *obstacles) {
	load := make(map[string]int)
	var placing []keyspace.ZoneRange
	for _, r := range diff.result {
		if !now.HoldsDocuments(r.Range) && (listed(diff.Add, r) || now.Misplaced(r)) {
			placing = append(placing, r)
			continue
		}
		for _, chunk := range keyspace.Overlapping(now.Chunks, r.Range) {
			load[chunk.Shard]++
		}
	}
	var targets []catalog.Chunk
	for _, r := range placing {
		if shards := now.Topology.InZone(r.Zone).Open().Names(); len(shards) > 0 {
			targets = append(targets, evenOut(clipChunks(now.Chunks, r.Range), shards, load)...)
		}
	}
	arrange(p, now, layout{targets: targets, cuts: keyspace.Boundaries(targets), obstacles: met})
}

// evenOut shares pieces equally among shards, leaving as many as it can where
// they are. Spare pieces go to the shards with the least load, which it updates.
func evenOut(pieces []catalog.Chunk, shards []string, load map[string]int) []catalog.Chunk {
	held := make(map[string]int)
	for _, piece := range pieces {
		held[piece.Shard]++
	}
	slices.SortStableFunc(shards, func(a, b string) int {
		return cmp.Or(cmp.Compare(load[a], load[b]), cmp.Compare(held[b], held[a]))
	})
	room := make(map[string]int)
	for i := range pieces {
		room[shards[i%len(shards)]]++
		load[shards[i%len(shards)]]++
	}
	var leaving []int
	for i, piece := range pieces {
		if room[piece.Shard] > 0 {
			room[piece.Shard]--
		} else {
			leaving = append(leaving, i)
		}
	}
	for _, i := range leaving {
		to := slices.MaxFunc(shards, func(a, b string) int { return cmp.Compare(room[a], room[b]) })
		room[to]--
		pieces[i].Shard = to
	}
	return pieces
}
