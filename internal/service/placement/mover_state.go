package placement

import (
	"maps"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// piece is a chunk, or the part of one that lies in a single zone.
type piece struct {
	catalog.Chunk
	Zone string
	// Bytes is an estimate, unless the piece is Measured and no larger than one move.
	Bytes    int64
	Measured bool
}

// moverState is what was observed of one collection whose documents may have to move.
type moverState struct {
	catalog.CollectionState
	ChunkSize int64
	// Held is each shard's bytes.
	Held       map[string]int64
	Documents  int64
	Jumbo      []keyspace.Range
	Departures []catalog.Departure
	// Turn breaks ties, so that many small collections do not all go to one shard.
	Turn int
	Time time.Time
	*moverMemory
}

// moverMemory is what one run has learnt about a collection.
type moverMemory struct {
	obstacles
	// sizes has, by Range.Canonical, the bytes in a range, counted up to a little over largestMove.
	sizes map[string]int64
	// donors have given data away to even it out. They get none back, so that the run ends.
	donors map[string]bool
	// moved is the bytes of the moves that were made, as they were estimated.
	moved int64
	// denied means that the user may not move the server's own collection, as no built-in role may.
	denied bool
}

func newMoverMemory() *moverMemory {
	return &moverMemory{sizes: map[string]int64{}, donors: map[string]bool{}}
}

// largestMove is the most that is moved whole. The server refuses two chunk sizes.
func (s moverState) largestMove() int64 { return s.ChunkSize * 3 / 2 }

// portion is how much of a piece one migration takes.
func (s moverState) portion(bytes int64) int64 {
	if bytes > s.largestMove() {
		return s.ChunkSize
	}
	return bytes
}

// pieces cuts the chunks at the zones' bounds. What a shard holds beyond its
// measured pieces is taken to lie evenly over the others.
func (s moverState) pieces() (pieces []piece) {
	ranges := governing(s.Ranges, s.CollectionState)
	bounds, rest, unsure := keyspace.Boundaries(ranges), maps.Clone(s.Held), make(map[string]int64)
	isExact := func(p piece) bool { return p.Measured && p.Bytes <= s.largestMove() }
	for _, chunk := range s.Chunks {
		for _, r := range chunk.Cut(bounds) {
			p := piece{Chunk: catalog.Chunk{Range: r, Shard: chunk.Shard}}
			if i, zoned := keyspace.Containing(ranges, r.Min); zoned {
				p.Zone = ranges[i].Zone
			}
			if p.Bytes, p.Measured = s.sizes[r.Canonical()]; isExact(p) {
				rest[p.Shard] -= p.Bytes
			} else {
				unsure[p.Shard]++
			}
			pieces = append(pieces, p)
		}
	}
	for i, p := range pieces {
		if !isExact(p) {
			pieces[i].Bytes = max(p.Bytes, rest[p.Shard]/unsure[p.Shard])
		}
	}
	return pieces
}

// isInternal marks the server's own collection, which only ever has to leave a shard.
func (s moverState) isInternal() bool { return s.Namespace.Database == "config" }

// noteDenial is an OnObstacle that leaves any other obstacle to next, if there is one.
func (m *moverMemory) noteDenial(next func(plan.Obstacle) bool) func(plan.Obstacle) bool {
	return func(obstacle plan.Obstacle) bool {
		m.denied = m.denied || obstacle == plan.Denied
		return m.denied || next != nil && next(obstacle)
	}
}
