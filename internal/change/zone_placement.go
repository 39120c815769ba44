package change

import (
	"cmp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// strays lists the chunks that have part of the range on a shard outside its zone.
func (c CollectionState) strays(r keyspace.ZoneRange) []Chunk {
	members := c.Topology.InZone(r.Zone).Names()
	return slices.DeleteFunc(slices.Clone(keyspace.Overlapping(c.Chunks, r.Range)), func(chunk Chunk) bool {
		return !chunk.Overlaps(r.Range) || slices.Contains(members, chunk.Shard)
	})
}

func (c CollectionState) misplaced(r keyspace.ZoneRange) bool { return len(c.strays(r)) > 0 }

// MisplacedChunks lists, once each, the chunks that break a stored range.
func (c CollectionState) MisplacedChunks() []Chunk {
	var chunks []Chunk
	for _, r := range c.Ranges {
		if c.Sharding != nil && c.Fits(r, c.Sharding.Key) {
			chunks = append(chunks, c.strays(r.ZoneRange)...)
		}
	}
	return slices.CompactFunc(chunks, func(a, b Chunk) bool { return a.Min.Compare(b.Min) == 0 })
}

// placeEmptyRanges puts each new or misplaced empty range on its zone's shards.
func (p *Plan) placeEmptyRanges(diff rangeDiff, now CollectionState) {
	load := make(map[string]int)
	var placing []keyspace.ZoneRange
	for _, r := range diff.result {
		if !now.holdsDocuments(r.Range) && (listed(diff.add, r) || now.misplaced(r)) {
			placing = append(placing, r)
			continue
		}
		for _, chunk := range keyspace.Overlapping(now.Chunks, r.Range) {
			load[chunk.Shard]++
		}
	}
	var targets []Chunk
	for _, r := range placing {
		if shards := now.Topology.InZone(r.Zone).Open().Names(); len(shards) > 0 {
			targets = append(targets, evenOut(clipChunks(now.Chunks, r.Range), shards, load)...)
		}
	}
	p.arrange(now, layout{targets: targets, cuts: keyspace.Boundaries(targets)})
}

// evenOut shares pieces equally among shards, leaving as many as it can where
// they are. Spare pieces go to the shards with the least load, which it updates.
func evenOut(pieces []Chunk, shards []string, load map[string]int) []Chunk {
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
