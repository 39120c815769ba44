package placement

import (
	"iter"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// hashRounding is more than shardCollection's even hash points ever differ from exact ones.
const hashRounding = 1 << 20

// standIn is the one of the sorted bounds that serves as well as point, or else point.
func (s presplitSpec) standIn(point keyspace.Bound, bounds []keyspace.Bound) (keyspace.Bound, bool) {
	i, found := slices.BinarySearchFunc(bounds, point, keyspace.Bound.CompareMeaning)
	if found {
		return bounds[i], true
	}
	if hash, isHash := point[0].Int64OK(); isHash && s.EvenHashes {
		for _, neighbour := range bounds[max(i-1, 0):min(i+1, len(bounds))] {
			if other, ok := neighbour[0].Int64OK(); ok && uint64(max(hash, other)-min(hash, other)) < hashRounding {
				return neighbour, true
			}
		}
	}
	return point, false
}

// absent lists the groups' boundaries that have no stand-in among bounds.
func (s presplitSpec) absent(bounds []keyspace.Bound, groups ...keyspace.Group) []keyspace.Bound {
	return slices.DeleteFunc(keyspace.Boundaries(slices.Concat(groups...)), func(point keyspace.Bound) bool {
		_, found := s.standIn(point, bounds)
		return found
	})
}

// ChunksToProbe lists the chunks that lack a wanted boundary.
func (s presplitSpec) ChunksToProbe(now catalog.CollectionState) []keyspace.Range {
	var lacking []keyspace.Range
	for _, point := range s.absent(keyspace.Boundaries(now.Chunks), s.Groups...) {
		if i, found := keyspace.Containing(now.Chunks, point); found {
			lacking = append(lacking, now.Chunks[i].Range)
		}
	}
	return slices.CompactFunc(lacking, func(a, b keyspace.Range) bool { return a.Min.Compare(b.Min) == 0 })
}

// LostBoundaries lists the wanted boundaries that are missing inside empty
// chunks. Chunks that hold documents are the balancer's to cut as it likes.
func (s presplitSpec) LostBoundaries(now catalog.CollectionState) []keyspace.Bound {
	zoneBounds := keyspace.Boundaries(now.Ranges)
	var lost []keyspace.Bound
	for _, point := range s.absent(keyspace.Boundaries(now.Chunks), s.Groups...) {
		if i, found := keyspace.Containing(now.Chunks, point); found && !now.HoldsDocuments(now.Chunks[i].Range) {
			point, _ = s.standIn(point, zoneBounds)
			lost = append(lost, point)
		}
	}
	return lost
}

// CellsToProbe lists the ranges whose emptiness Presplit needs to know. Its
// answer depends on that for ChunksToProbe.
func (s presplitSpec) CellsToProbe(seen *presplitSpec, now catalog.CollectionState) []keyspace.Range {
	var cells []keyspace.Range
	for _, group := range s.seededGroups(seen, now) {
		cells = append(cells, group...)
	}
	return cells
}

// seededGroups yields, with its position, each group that is new, changed or
// has lost a boundary. It is cut at the zones' bounds, so each cell has one zone.
func (s presplitSpec) seededGroups(seen *presplitSpec, now catalog.CollectionState) iter.Seq2[int, keyspace.Group] {
	var seenBounds []keyspace.Bound
	if seen != nil && s.Key.HasPrefix(seen.Key) && seen.Placement == s.Placement && slices.Equal(seen.Shards, s.Shards) {
		seenBounds = keyspace.Boundaries(slices.Concat(seen.Groups...))
	}
	chunkBounds, zoneBounds, lost := keyspace.Boundaries(now.Chunks), keyspace.Boundaries(now.Ranges), s.LostBoundaries(now)
	settle := func(point keyspace.Bound) keyspace.Bound {
		if inZone, found := s.standIn(point, zoneBounds); found {
			return inZone
		}
		point, _ = s.standIn(point, chunkBounds)
		return point
	}
	return func(yield func(int, keyspace.Group) bool) {
		for position, group := range s.Groups {
			intact := len(s.absent(lost, group)) == len(group)+1
			if intact && len(s.absent(seenBounds, group)) == 0 {
				continue
			}
			var cells keyspace.Group
			for _, r := range group {
				cells = append(cells, keyspace.Range{Min: settle(r.Min), Max: settle(r.Max)}.Cut(zoneBounds)...)
			}
			if !yield(position, cells) {
				return
			}
		}
	}
}
