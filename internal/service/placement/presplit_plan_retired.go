package placement

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// retired has the chunks around each boundary that has left the configuration, as far as the nearest
// boundary that is still wanted or a zone's. That takes in what earlier rolls could not merge.
func (s presplitSpec) retired(seen *presplitSpec, now catalog.CollectionState) (runs [][]catalog.Chunk) {
	if !s.MergeRetired || seen == nil || !s.Key.Equal(seen.Key) || !now.ShardedOn(s.Key) {
		return nil
	}
	chunkBounds := keyspace.Boundaries(now.Chunks)
	kept := keyspace.Boundaries(governing(now.Ranges, now))
	for _, point := range keyspace.Boundaries(slices.Concat(s.Groups...)) {
		point, _ = s.standIn(point, chunkBounds)
		kept = append(kept, point)
	}
	slices.SortFunc(kept, keyspace.Bound.Compare)
	kept = slices.CompactFunc(kept, func(a, b keyspace.Bound) bool { return a.Compare(b) == 0 })
	stretches := keyspace.PrefixRange(s.Key, nil).Cut(kept)
	last := -1
	for _, point := range seen.absent(kept, seen.Groups...) {
		if i, found := keyspace.Containing(stretches, point); found && i != last {
			last = i
			chunks := slices.DeleteFunc(slices.Clone(keyspace.Overlapping(now.Chunks, stretches[i])), func(chunk catalog.Chunk) bool {
				return !stretches[i].Covers(chunk.Range)
			})
			if len(chunks) > 1 {
				runs = append(runs, chunks)
			}
		}
	}
	return runs
}

// gather merges neighbouring chunks as far as moves of empty ones allow: each joins the nearest filled chunk before it.
func (l *layout) gather(chunks []catalog.Chunk, now catalog.CollectionState) {
	l.wholes = append(l.wholes, keyspace.Range{Min: chunks[0].Min, Max: chunks[len(chunks)-1].Max})
	isFilled := func(chunk catalog.Chunk) bool { return now.HoldsDocuments(chunk.Range) }
	takers := eligible(now.ZoneAt(chunks[0].Min), now.Topology.Open().Names(), now.Topology)
	shard := chunks[max(slices.IndexFunc(chunks, isFilled), 0)].Shard
	for _, chunk := range chunks {
		if isFilled(chunk) {
			shard = chunk.Shard
		} else if slices.Contains(takers, shard) {
			l.addUnlessPlaced(catalog.Chunk{Range: chunk.Range, Shard: shard})
		}
	}
}
