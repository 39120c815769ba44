package placement

import (
	"cmp"
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// layout is where empty key space should be and how it should be cut.
type layout struct {
	// targets are sorted, disjoint and empty.
	targets []catalog.Chunk
	// cuts are the sorted boundaries that must exist.
	cuts []keyspace.Bound
	// wholes are empty ranges that must each be a single chunk.
	wholes []keyspace.Range
}

// effort counts the commands that reach a layout.
type effort struct{ moves, splits, merges int }

// arrange reaches a layout. A move costs several splits and cuts its own ends,
// so whole runs move first and are split where they land.
func arrange(p *plan.Plan, now catalog.CollectionState, wanted layout) effort {
	key, namespace := now.Sharding.Key, now.Stored().String()
	var moved []catalog.Chunk
	var moveSteps, splitSteps, mergeSteps []plan.Step
	for _, run := range joinRuns(wanted.targets) {
		for _, piece := range clipChunks(now.Chunks, run.Range) {
			if piece.Shard == run.Shard {
				continue
			}
			moved = append(moved, catalog.Chunk{Range: piece.Range, Shard: run.Shard})
			// Without waitForDelete the range could not come back for 15 minutes or more.
			step := plan.Admin("move an empty range to "+run.Shard, plan.Field("moveRange", namespace),
				plan.Field("min", now.BoundBSON(key, piece.Min)), plan.Field("max", now.BoundBSON(key, piece.Max)),
				plan.Field("toShard", run.Shard), plan.Field("waitForDelete", true))
			step.Lanes = []string{piece.Shard, run.Shard}
			moveSteps = append(moveSteps, step)
		}
	}

	after := afterMoves(now.Chunks, moved)
	for _, cut := range wanted.cuts {
		if i, inside := keyspace.Containing(after, cut); inside && after[i].Min.Compare(cut) != 0 {
			step := plan.Admin("split a chunk", plan.Field("split", namespace), plan.Field("middle", now.BoundBSON(key, cut)))
			step.Lanes = []string{after[i].Shard}
			splitSteps = append(splitSteps, step)
		}
	}
	for _, whole := range wanted.wholes {
		if pieces := clipChunks(after, whole); len(pieces) > 1 && len(joinRuns(pieces)) == 1 {
			step := plan.Admin("merge empty chunks", plan.Field("mergeChunks", namespace),
				plan.Field("bounds", []bson.D{now.BoundBSON(key, whole.Min), now.BoundBSON(key, whole.Max)}))
			step.Lanes = []string{pieces[0].Shard}
			mergeSteps = append(mergeSteps, step)
		}
	}

	unsure := []plan.Fact{plan.ZonesChange, plan.ChunksChange(now.Namespace)}
	for _, steps := range [][]plan.Step{moveSteps, splitSteps, mergeSteps} {
		for i := range steps {
			steps[i].UnsureIf = unsure
		}
	}
	p.Then(moveSteps...)
	splitInLanes(p, splitSteps)
	p.Then(mergeSteps...)
	if len(moveSteps) > 0 {
		checkBalancerAllowsMoves(p, now, len(moveSteps))
	}
	return effort{len(moveSteps), len(splitSteps), len(mergeSteps)}
}

// splitInLanes sends each shard two splits at a time, so that one travels while the other
// runs. Two splits of one chunk would collide, so the shard's middle split parts the lanes first.
func splitInLanes(p *plan.Plan, splits []plan.Step) {
	total := make(map[string]int)
	for _, step := range splits {
		total[step.Lanes[0]]++
	}
	var middles, rest []plan.Step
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

func checkBalancerAllowsMoves(p *plan.Plan, now catalog.CollectionState, moves int) {
	if fault := now.Balancer.Fault; fault != "" {
		p.Needs(plan.Refuse("namespace", "Chunks of "+now.Namespace.String()+" cannot move",
			"The server refuses every move while it stores %s. Repair that with mongoshard_balancer, and make this resource depend on it.", fault))
	}
	if now.Balancer.Stopped {
		p.Warn("Chunks of "+now.Namespace.String()+" will move while the balancer is stopped",
			"Apply makes %s of empty ranges. If the balancer was stopped for a backup, let the backup end first.", wording.Count(moves, "move"))
	}
}

// clipChunks is the parts of the chunks that lie inside r.
func clipChunks(chunks []catalog.Chunk, r keyspace.Range) []catalog.Chunk {
	pieces := slices.Clone(keyspace.Overlapping(chunks, r))
	for i := range pieces {
		pieces[i].Range = pieces[i].Clip(r)
	}
	return pieces
}

// joinRuns merges neighbours that are on the same shard.
func joinRuns(chunks []catalog.Chunk) []catalog.Chunk {
	var runs []catalog.Chunk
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
func afterMoves(chunks, moves []catalog.Chunk) []catalog.Chunk {
	ends := keyspace.Boundaries(moves)
	after := make([]catalog.Chunk, 0, len(chunks)+len(ends))
	for _, chunk := range chunks {
		for _, piece := range chunk.Cut(ends) {
			owner := chunk.Shard
			if i, wasMoved := keyspace.Containing(moves, piece.Min); wasMoved {
				owner = moves[i].Shard
			}
			after = append(after, catalog.Chunk{Range: piece, Shard: owner})
		}
	}
	return after
}
