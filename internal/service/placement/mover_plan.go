package placement

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

const (
	// movesPerRound bounds the ranges of one collection that are measured ahead.
	movesPerRound = 64
	// cleanupRetry spaces out the tries of a refused move, each of which holds two shards for ten seconds.
	cleanupRetry = 20 * time.Second
)

// round is what can be done for one collection before it is read again.
type round struct {
	steps []plan.Step
	// waiting says what a required move waits for.
	waiting string
	// stuck is a required move that cannot be made.
	stuck error
	left  []plan.Warning
}

// unmeasured lists the first ranges whose size the next round depends on.
func (s moverState) unmeasured(f forecast, limit int) (ranges []keyspace.Range) {
	for _, r := range s.Jumbo {
		if _, measured := s.sizes[r.Canonical()]; !measured {
			ranges = append(ranges, r)
		}
	}
	for _, m := range f.moves[:min(len(f.moves), limit)] {
		if !m.Measured {
			ranges = append(ranges, m.Range)
		}
	}
	return ranges
}

// planRound turns the forecast's measured moves into steps. Cures and merges change chunks, so they go alone.
func (s moverState) planRound(f forecast) (r round) {
	if s.denied {
		return round{left: []plan.Warning{{
			Summary: s.Namespace.String() + " is left to the balancer",
			Detail:  "The provider's user may not move this collection of the server's. A drain ends once the balancer has.",
		}}}
	}
	if s.cureJumbo(&r); len(r.steps) == 0 {
		r.steps = s.mergeLeavers(f.moves)
	}
	if len(r.steps) == 0 {
		s.planMoves(&r, f.moves, true)
	}
	// Evening out comes last, as what the required moves leave is only a forecast.
	if len(r.steps) == 0 {
		s.planMoves(&r, f.moves, false)
	}
	if f.hindered.Shard != "" {
		r.left = append(r.left, plan.Warning{Summary: s.Namespace.String() + " is not even yet", Detail: "That needs " + s.cleanupWait(f.hindered) + ". Run this again afterwards."})
	}
	for i := range r.steps {
		r.steps[i].Secrets, r.steps[i].UnsureIf = boundFields, []plan.Fact{plan.Always}
		if s.isInternal() {
			r.steps[i].OnObstacle = s.noteDenial(r.steps[i].OnObstacle)
		}
	}
	return r
}

// mergeLeavers joins neighbouring chunks that must all leave a shard, which saves a migration for
// each. It does so only where the auto-merger would, so that no pre-split is lost.
func (s moverState) mergeLeavers(moves []move) (steps []plan.Step) {
	if !s.Balancer.HasAutoMerger || s.Balancer.AutoMergeOff || s.Sharding.AutoMergeOff || len(s.Jumbo)+len(s.tooBig) > 0 {
		return nil
	}
	leaving := make(map[string][]catalog.Chunk)
	for _, m := range moves {
		if _, whole := keyspace.FindRange(s.Chunks, m.Range); whole && m.Required && m.Bytes < s.ChunkSize/4 {
			leaving[m.Zone] = append(leaving[m.Zone], m.Chunk)
		}
	}
	zoneBounds := keyspace.Boundaries(governing(s.Ranges, s.CollectionState))
	for _, zone := range slices.Sorted(maps.Keys(leaving)) {
		for _, run := range joinRuns(leaving[zone]) {
			for _, r := range run.Cut(zoneBounds) {
				if len(keyspace.Overlapping(s.Chunks, r)) > 1 {
					steps = append(steps, mergeStep(s.CollectionState, catalog.Chunk{Range: r, Shard: run.Shard}))
				}
			}
		}
	}
	return steps
}

func (s moverState) planMoves(r *round, moves []move, required bool) {
	for _, m := range moves {
		if m.Measured && m.Required == required {
			s.planMove(r, m)
		}
	}
}

func (s moverState) planMove(r *round, m move) {
	arrival, sent := catalog.Chunk{Range: m.Range, Shard: m.To}, m.Chunk
	if s.Time.Sub(s.lastRefusal(arrival)) < cleanupRetry {
		r.waiting = s.cleanupWait(arrival)
		return
	}
	i, _ := keyspace.Containing(s.Chunks, m.Min)
	chunk, tooBig := s.Chunks[i], slices.Contains(s.tooBig, m.Canonical())
	bytes, options := m.Bytes, bson.D(nil)
	inPortions := m.Bytes > s.largestMove() || !m.Required && m.Bytes > s.ChunkSize
	switch {
	case s.isIndivisible(m.Range) && !s.Balancer.BalanceJumbo:
		r.stuck = cannotMove(s.CollectionState, "A chunk on %s must move and is too large, as too many documents share one value of the key. Everything else is in place. "+
			"Set balance_jumbo_chunks, which blocks writes to the chunk while it moves, or cure it. %s", m.Shard, s.refineAdvice())
		return
	case s.isIndivisible(m.Range):
		options = bson.D{plan.Field("forceJumbo", true)}
	// The server's own cut would not stop at the zone's end.
	case (inPortions || tooBig) && chunk.Max.Compare(m.Max) != 0:
		r.steps = append(r.steps, splitStep(s.CollectionState, m.Shard, m.Max))
		return
	case tooBig && chunk.Min.Compare(m.Min) != 0:
		r.steps = append(r.steps, splitStep(s.CollectionState, m.Shard, m.Min))
		return
	case tooBig:
		r.steps = append(r.steps, s.halve(chunk))
		return
	case inPortions:
		sent.Max, bytes = nil, s.ChunkSize
	}
	step := moveStep(s.CollectionState, sent, m.To, m.Bytes == 0)
	step.Command, step.OnObstacle = append(step.Command, options...), s.noteMove(arrival)
	step.OnDone = func() {
		s.moved += bytes
		s.donors[m.Shard] = s.donors[m.Shard] || !m.Required
	}
	r.steps = append(r.steps, step)
}

func (s moverState) cleanupWait(arrival catalog.Chunk) string {
	wait := fmt.Sprintf("%s to delete its earlier copy of a range of %s", arrival.Shard, s.Namespace)
	if due := s.cleanupDue(arrival).Sub(s.Time); due > 0 {
		wait += ", which under the server's default delay starts within " + wording.ShortDuration(due.Truncate(time.Minute)+time.Minute)
	}
	return wait
}
