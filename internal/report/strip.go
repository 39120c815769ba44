package report

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// stripColumns is about what the eye tells apart. More chunks than that are sampled.
const stripColumns = 300

// Strip is a collection's key space from its lowest key to its highest. It has no bound of a chunk.
type Strip struct {
	// Owners are named after shards, and Zones after zones or, between ranges, nothing.
	Owners, Zones []Stretch
	// Misplaced are the stretches that are outside their zone.
	Misplaced []Stretch
	// Sampled means that each column shows one of several chunks.
	Sampled bool
}

// Stretch is a part of a strip, in percent of its length.
type Stretch struct {
	Name       string
	From, Size float64
}

type piece struct {
	shard, zone string
	misplaced   bool
}

// StripOf gives equal room to each chunk, or to each part of one that a zone range cuts.
func StripOf(c catalog.CollectionState) (strip Strip) {
	pieces := piecesOf(c)
	columns := min(len(pieces), stripColumns)
	strip.Sampled = columns < len(pieces)
	for i := range columns {
		column := pieces[i*len(pieces)/columns : (i+1)*len(pieces)/columns]
		// The pick moves about, or it could keep time with chunks that go to the shards in turn.
		shown := column[i*7919%len(column)]
		size := 100 / float64(columns)
		strip.Owners = extend(strip.Owners, Stretch{shown.shard, float64(i) * size, size})
		strip.Zones = extend(strip.Zones, Stretch{shown.zone, float64(i) * size, size})
		if slices.ContainsFunc(column, func(p piece) bool { return p.misplaced }) {
			strip.Misplaced = extend(strip.Misplaced, Stretch{"", float64(i) * size, size})
		}
	}
	strip.Zones = slices.DeleteFunc(strip.Zones, func(s Stretch) bool { return s.Name == "" })
	return strip
}

func piecesOf(c catalog.CollectionState) (pieces []piece) {
	ranges := rangesOf(c)
	bounds := keyspace.Boundaries(ranges)
	for _, chunk := range c.Chunks {
		for _, part := range chunk.Cut(bounds) {
			// No document can lie between two spellings of one bound.
			if part.Min.CompareMeaning(part.Max) == 0 {
				continue
			}
			p := piece{shard: chunk.Shard}
			if i, inside := keyspace.Containing(ranges, part.Min); inside {
				shard, _ := c.Topology.Shard(chunk.Shard)
				p.zone, p.misplaced = ranges[i].Zone, !slices.Contains(shard.Labels, ranges[i].Zone)
			}
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// rangesOf lists the zone ranges that have an effect.
func rangesOf(c catalog.CollectionState) []catalog.StoredRange {
	return slices.DeleteFunc(slices.Clone(c.Ranges), func(r catalog.StoredRange) bool { return c.Sharding == nil || !c.Fits(r, c.Sharding.Key) })
}

// extend joins next to the last stretch if it carries that on.
func extend(stretches []Stretch, next Stretch) []Stretch {
	if last := len(stretches) - 1; last >= 0 && stretches[last].Name == next.Name && next.From-stretches[last].From-stretches[last].Size < next.Size/2 {
		stretches[last].Size += next.Size
		return stretches
	}
	return append(stretches, next)
}
