package catalog

import (
	"slices"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// strays lists the chunks that have part of the range on a shard outside its zone.
func (c CollectionState) strays(r keyspace.ZoneRange) []Chunk {
	members := c.Topology.InZone(r.Zone).Names()
	return slices.DeleteFunc(slices.Clone(keyspace.Overlapping(c.Chunks, r.Range)), func(chunk Chunk) bool {
		return !chunk.Overlaps(r.Range) || slices.Contains(members, chunk.Shard)
	})
}

// Misplaced reports whether part of the range is on a shard outside its zone.
func (c CollectionState) Misplaced(r keyspace.ZoneRange) bool { return len(c.strays(r)) > 0 }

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

// Departure is a range that has left a shard, which keeps a copy for a while and cannot take the range back until then.
type Departure struct {
	Chunk
	// Cleanup is when the copy is due to be deleted, under the server's default delay.
	Cleanup time.Time
}

// ZoneAt is the zone of the stored range that has a key. It is empty if none does.
func (c CollectionState) ZoneAt(point keyspace.Bound) string {
	if i, zoned := keyspace.Containing(c.Ranges, point); zoned {
		return c.Ranges[i].Zone
	}
	return ""
}
