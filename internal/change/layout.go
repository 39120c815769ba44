package change

import (
	"cmp"
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// layout is where empty key space should be and how it should be cut.
type layout struct {
	// targets are sorted, disjoint and empty.
	targets []Chunk
	// cuts are the sorted boundaries that must exist.
	cuts []keyspace.Bound
	// wholes are empty ranges that must each be a single chunk.
	wholes []keyspace.Range
}

// effort counts the commands that reach a layout.
type effort struct{ moves, splits, merges int }

// arrange reaches a layout. A move costs several splits and cuts its own ends,
// so whole runs move first and are split where they land.
func (p *Plan) arrange(now CollectionState, wanted layout) effort {
	key, namespace := now.Sharding.Key, now.Stored().String()
	var moved []Chunk
	var moveSteps, splitSteps, mergeSteps []Step
	for _, run := range joinRuns(wanted.targets) {
		for _, piece := range clipChunks(now.Chunks, run.Range) {
			if piece.Shard == run.Shard {
				continue
			}
			moved = append(moved, Chunk{piece.Range, run.Shard})
			// Without waitForDelete the range could not come back for 15 minutes or more.
			step := admin("move an empty range to "+run.Shard, field("moveRange", namespace),
				field("min", now.bound(key, piece.Min)), field("max", now.bound(key, piece.Max)),
				field("toShard", run.Shard), field("waitForDelete", true))
			step.Lanes = []string{piece.Shard, run.Shard}
			moveSteps = append(moveSteps, step)
		}
	}

	after := afterMoves(now.Chunks, moved)
	for _, cut := range wanted.cuts {
		if i, inside := keyspace.Containing(after, cut); inside && after[i].Min.Compare(cut) != 0 {
			step := admin("split a chunk", field("split", namespace), field("middle", now.bound(key, cut)))
			step.Lanes = []string{after[i].Shard}
			splitSteps = append(splitSteps, step)
		}
	}
	for _, whole := range wanted.wholes {
		if pieces := clipChunks(after, whole); len(pieces) > 1 && len(joinRuns(pieces)) == 1 {
			step := admin("merge empty chunks", field("mergeChunks", namespace),
				field("bounds", []bson.D{now.bound(key, whole.Min), now.bound(key, whole.Max)}))
			step.Lanes = []string{pieces[0].Shard}
			mergeSteps = append(mergeSteps, step)
		}
	}

	p.Then(moveSteps...)
	p.splitInLanes(splitSteps)
	p.Then(mergeSteps...)
	if len(moveSteps) > 0 {
		p.checkBalancerAllowsMoves(now, len(moveSteps))
	}
	return effort{len(moveSteps), len(splitSteps), len(mergeSteps)}
}

// splitInLanes sends each shard two splits at a time, so that one travels while the other
// runs. Two splits of one chunk would collide, so the shard's middle split parts the lanes first.
func (p *Plan) splitInLanes(splits []Step) {
	total := make(map[string]int)
	for _, step := range splits {
		total[step.Lanes[0]]++
	}
	var middles, rest []Step
	passed := make(map[string]int)
	for _, step := range splits {
		shard := step.Lanes[0]
		side := cmp.Compare(passed[shard], total[shard]/2)
		passed[shard]++
		if side == 0 {
			middles = append(middles, step)
			continue
		}
		step.Lanes = []string{fmt.Sprintf("%s/%d", shard, side)}
		rest = append(rest, step)
	}
	p.Then(middles...)
	p.Then(rest...)
}

func (p *Plan) checkBalancerAllowsMoves(now CollectionState, moves int) {
	if fault := now.Balancer.Fault; fault != "" {
		p.NeedsAndWarns(Refuse("namespace", "Chunks of "+now.Namespace.String()+" cannot move",
			"The server refuses every move while it stores %s. Repair that with mongoshard_balancer, and make this resource depend on it.", fault))
	}
	if now.Balancer.Stopped {
		p.Warn("Chunks of "+now.Namespace.String()+" will move while the balancer is stopped",
			"Apply makes %s of empty ranges. If the balancer was stopped for a backup, let the backup end first.", count(moves, "move"))
	}
}

// clipChunks is the parts of the chunks that lie inside r.
func clipChunks(chunks []Chunk, r keyspace.Range) []Chunk {
	pieces := slices.Clone(keyspace.Overlapping(chunks, r))
	for i := range pieces {
		pieces[i].Range = pieces[i].Clip(r)
	}
	return pieces
}

// joinRuns merges neighbours that are on the same shard.
func joinRuns(chunks []Chunk) []Chunk {
	var runs []Chunk
	for _, chunk := range chunks {
		if last := len(runs) - 1; last >= 0 && runs[last].Shard == chunk.Shard && runs[last].Max.Compare(chunk.Min) == 0 {
			runs[last].Max = chunk.Max
		} else {
			runs = append(runs, chunk)
		}
	}
	return runs
}

// afterMoves is the chunks as they will be once the moves are made.
func afterMoves(chunks, moves []Chunk) []Chunk {
	ends := keyspace.Boundaries(moves)
	after := make([]Chunk, 0, len(chunks)+len(ends))
	for _, chunk := range chunks {
		for _, piece := range chunk.Cut(ends) {
			owner := chunk.Shard
			if i, wasMoved := keyspace.Containing(moves, piece.Min); wasMoved {
				owner = moves[i].Shard
			}
			after = append(after, Chunk{piece, owner})
		}
	}
	return after
}
