package placement

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// move sends a piece, or as much of it as one migration takes, to another shard.
type move struct {
	piece
	To string
	// Required means that the piece is outside its zone or on a draining shard. Other moves even out the data.
	Required bool
}

// forecast is every move that is still needed, and what the shards hold after them.
type forecast struct {
	moves []move
	bytes int64
	held  map[string]int64
	// hindered has no Shard, unless a clean-up there keeps the data uneven.
	hindered catalog.Chunk
}

// forecast first places what must move, which may already even out the data.
func (s moverState) forecast(zonesOnly bool) forecast {
	f := forecast{held: maps.Clone(s.Held)}
	staying := make(map[string][]piece)
	takers := make(map[string][]string)
	for _, p := range s.pieces() {
		if takers[p.Zone] == nil {
			takers[p.Zone] = eligible(p.Zone, s.Topology.Open().Names(), s.Topology)
		}
		if shards := takers[p.Zone]; slices.Contains(shards, p.Shard) {
			staying[p.Zone] = append(staying[p.Zone], p)
		} else if len(shards) > 0 && (p.Zone != "" || !zonesOnly) {
			s.place(&f, p, shards)
		}
	}
	if !zonesOnly && !s.isInternal() {
		for _, zone := range slices.Sorted(maps.Keys(staying)) {
			s.even(&f, staying[zone], takers[zone])
		}
	}
	return f
}

func (f *forecast) shift(bytes int64, from, to string) {
	f.held[from] -= bytes
	f.held[to] += bytes
	f.bytes += bytes
}

// place gives each portion of a piece to the shard that then has least. Only the first
// is a move: where the next one starts is not known until the server has made it.
func (s moverState) place(f *forecast, p piece, shards []string) {
	turn := (s.Turn + len(f.moves)) % len(shards)
	shards = slices.Concat(shards[turn:], shards[:turn])
	for left, first := p.Bytes, true; left > 0 || first; first = false {
		to := slices.MinFunc(shards, func(a, b string) int {
			return cmp.Or(cmp.Compare(s.hindrance(p, a), s.hindrance(p, b)), cmp.Compare(f.held[a]/s.ChunkSize, f.held[b]/s.ChunkSize))
		})
		if first {
			f.moves = append(f.moves, move{piece: p, To: to, Required: true})
		}
		f.shift(s.portion(left), p.Shard, to)
		left -= s.portion(left)
	}
}

// How a pending clean-up may stand in the way of a move.
const (
	unhindered = iota
	departedLately
	refused
)

func (s moverState) hindrance(p piece, to string) int {
	switch arrival := (catalog.Chunk{Range: p.Range, Shard: to}); {
	case !s.lastRefusal(arrival).IsZero():
		return refused
	case !s.cleanupDue(arrival).IsZero():
		return departedLately
	}
	return unhindered
}

// lastRefusal is zero unless a clean-up is known to be in the way. Departures may be long deleted,
// but once a shard has refused one they are all believed, as each refusal takes ten seconds.
func (s moverState) lastRefusal(arrival catalog.Chunk) time.Time {
	if len(s.cleanups) > 0 && !s.cleanupDue(arrival).IsZero() {
		arrival.Range = keyspace.PrefixRange(s.Sharding.Key, nil)
	}
	return s.lastRefused(arrival)
}

// cleanupDue is zero unless part of the range has left the shard lately.
func (s moverState) cleanupDue(arrival catalog.Chunk) (due time.Time) {
	for _, departure := range s.Departures {
		if departure.Shard == arrival.Shard && departure.Cleanup.After(due) && departure.Overlaps(arrival.Range) {
			due = departure.Cleanup
		}
	}
	return due
}

// even moves one zone's pieces from its fullest shard to its emptiest, until those are within a chunk size.
func (s moverState) even(f *forecast, pieces []piece, shards []string) {
	byHeld := func(a, b string) int { return cmp.Compare(f.held[a], f.held[b]) }
	takers := slices.DeleteFunc(slices.Clone(shards), func(shard string) bool { return s.donors[shard] })
	// The largest go first, which takes the fewest moves.
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.Bytes, a.Bytes) })
	offers := make(map[string][]offer)
	for _, p := range pieces {
		if p.Bytes > 0 && !s.isIndivisible(p.Range) {
			offers[p.Shard] = append(offers[p.Shard], offer{piece: p, left: p.Bytes})
		}
	}
	for givers := slices.Sorted(maps.Keys(offers)); len(givers) > 0 && len(takers) > 0; {
		from, to := slices.MaxFunc(givers, byHeld), slices.MinFunc(takers, byHeld)
		if f.held[from]-f.held[to] <= s.ChunkSize {
			return
		}
		i := s.bestOffer(offers[from], to)
		if i < 0 {
			if len(offers[from]) > 0 {
				f.hindered = catalog.Chunk{Range: offers[from][0].Range, Shard: to}
			}
			givers = catalog.Without(givers, []string{from})
			continue
		}
		taken := &offers[from][i]
		if taken.left == taken.Bytes {
			f.moves = append(f.moves, move{piece: taken.piece, To: to})
		}
		portion := min(taken.left, s.ChunkSize)
		f.shift(portion, from, to)
		if taken.left -= portion; taken.left == 0 {
			offers[from] = slices.Delete(offers[from], i, i+1)
		}
	}
}

// offer is a piece that a shard could give, and how much of it the forecast has yet to move.
type offer struct {
	piece
	left int64
}

// bestOffer is the first that no clean-up may hinder or, failing that, the first that has not been refused. It is -1 for none.
func (s moverState) bestOffer(offers []offer, to string) int {
	for _, allowed := range []int{unhindered, departedLately} {
		if i := slices.IndexFunc(offers, func(o offer) bool { return s.hindrance(o.piece, to) == allowed }); i >= 0 {
			return i
		}
	}
	return -1
}

func (s moverState) isIndivisible(r keyspace.Range) bool {
	return len(s.indivisible) > 0 && slices.Contains(s.indivisible, r.Canonical())
}
