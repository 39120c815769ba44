package placement

import (
	"cmp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// share gives each empty cell of a group its shard, one zone at a time. turn
// is the group's position, which decides who gets the cells that are left over.
func share(group keyspace.Group, turn int, shards []string, wanted presplitSpec, now presplitState) []catalog.Chunk {
	cells := make([]catalog.Chunk, len(group))
	byZone := make(map[string][]*catalog.Chunk)
	for i, r := range group {
		cells[i].Range = r
		if _, occupied := keyspace.FindRange(now.OccupiedAtFirst, r); occupied {
			continue
		}
		zone := now.ZoneAt(r.Min)
		byZone[zone] = append(byZone[zone], &cells[i])
	}
	for zone, members := range byZone {
		takers := eligible(zone, shards, now.Topology)
		if len(takers) == 0 {
			continue
		}
		takers = slices.Concat(takers[turn%len(takers):], takers[:turn%len(takers)])
		assign(deal(members, len(takers), wanted.Placement), takers, len(wanted.Groups) > 1, now.Chunks)
	}
	return cells
}

// eligible narrows shards to a zone's. If the zone has none of them, the zone wins.
func eligible(zone string, shards []string, topology catalog.Topology) []string {
	if zone == "" {
		return shards
	}
	members := topology.InZone(zone).Open().Names()
	if both := catalog.Without(members, catalog.Without(members, shards)); len(both) > 0 {
		return both
	}
	return members
}

// deal divides cells into n hands, the fuller ones first.
func deal(cells []*catalog.Chunk, n int, placement string) [][]*catalog.Chunk {
	hands := make([][]*catalog.Chunk, n)
	for i, cell := range cells {
		hands[i%n] = append(hands[i%n], cell)
	}
	if placement != RoundRobin {
		for i, hand := range hands {
			hands[i], cells = cells[:len(hand)], cells[len(hand):]
		}
	}
	return hands
}

// assign gives each hand a shard, preferring one that already holds much of it.
// With keepSizes, shard i gets as many cells as hand i has.
func assign(hands [][]*catalog.Chunk, shards []string, keepSizes bool, chunks []catalog.Chunk) {
	type match struct{ hand, shard, held int }
	var matches []match
	for h, hand := range hands {
		held := make(map[string]int)
		for _, cell := range hand {
			if i, found := keyspace.Containing(chunks, cell.Min); found {
				held[chunks[i].Shard]++
			}
		}
		for s, shard := range shards {
			if !keepSizes || len(hands[s]) == len(hand) {
				matches = append(matches, match{h, s, held[shard]})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.held, a.held) })
	handDone, shardDone := make([]bool, len(hands)), make([]bool, len(shards))
	for _, m := range matches {
		if handDone[m.hand] || shardDone[m.shard] {
			continue
		}
		handDone[m.hand], shardDone[m.shard] = true, true
		for _, cell := range hands[m.hand] {
			cell.Shard = shards[m.shard]
		}
	}
}
