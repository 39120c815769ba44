package placement

import (
	"cmp"
	"fmt"
	"slices"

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
	// wholes are ranges in which neighbours on one shard must be a single chunk.
	wholes    []keyspace.Range
	obstacles *obstacles
}

// effort counts the commands that reach a layout.
type effort struct{ moves, splits, merges int }

// arrange reaches a layout. A move costs several splits and cuts its own ends,
// so whole runs move first and are split where they land.
func arrange(p *plan.Plan, now catalog.CollectionState, wanted layout) effort {
	var moved []catalog.Chunk
	var moveSteps, splitSteps, mergeSteps []plan.Step
	ends := keyspace.Boundaries(wanted.targets)
	for _, run := range joinRuns(wanted.targets) {
		for _, piece := range clipChunks(now.Chunks, run.Range) {
			arrived := catalog.Chunk{Range: piece.Range, Shard: run.Shard}
			if piece.Shard == run.Shard {
				continue
			}
			if wanted.obstacles.awaitsCleanup(arrived) {
				leaveForCleanup(p, now, run.Shard)
				continue
			}
			step := moveStep(now, piece, run.Shard, true)
			// A range that is too big has just been filled, which the next probe finds.
			step.OnObstacle = wanted.obstacles.noteMove(arrived)
			step.Secrets = secretUnless(piece.Range, ends)
			moved, moveSteps = append(moved, arrived), append(moveSteps, step)
		}
	}
	after := afterMoves(now.Chunks, moved)
	for _, cut := range wanted.cuts {
		if i, inside := keyspace.Containing(after, cut); inside && after[i].Min.Compare(cut) != 0 {
			splitSteps = append(splitSteps, splitStep(now, after[i].Shard, cut))
		}
	}
	merged := make(map[string]bool)
	for _, whole := range wanted.wholes {
		for _, run := range joinRuns(clipChunks(after, whole)) {
			if len(keyspace.Overlapping(after, run.Range)) > 1 && !merged[run.Canonical()] {
				step := mergeStep(now, run)
				step.Secrets = secretUnless(run.Range, wanted.cuts)
				merged[run.Canonical()], mergeSteps = true, append(mergeSteps, step)
			}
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
	p.Needs(movesRefused(now))
	if now.Balancer.Stopped {
		p.Warn("Chunks of "+now.Namespace.String()+" will move while the balancer is stopped",
			"Apply makes %s of empty ranges. If the balancer was stopped for a backup, let the backup end first.", wording.Count(moves, "move"))
	}
}

// leaveForCleanup gives up on an empty range, which is not worth a wait of 15 minutes or more.
func leaveForCleanup(p *plan.Plan, now catalog.CollectionState, shard string) {
	left := plan.Warning{
		Summary: "An empty range of " + now.Namespace.String() + " was not moved to " + shard,
		Detail:  "The shard has yet to delete its earlier copy of the range. After that the balancer moves a range that has a zone, and so does mongoshard_rebalance.",
	}
	if !slices.Contains(p.Left, left) {
		p.Left = append(p.Left, left)
	}
}

// secretUnless hides a range's ends, unless both are among the sorted bounds that the configuration gave.
func secretUnless(r keyspace.Range, given []keyspace.Bound) []string {
	for _, end := range []keyspace.Bound{r.Min, r.Max} {
		if _, found := slices.BinarySearchFunc(given, end, keyspace.Bound.Compare); !found {
			return boundFields
		}
	}
	return nil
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

// addUnlessPlaced adds a target that overlaps no other.
func (l *layout) addUnlessPlaced(target catalog.Chunk) {
	if len(keyspace.Overlapping(l.targets, target.Range)) == 0 {
		i, _ := keyspace.Containing(l.targets, target.Min)
		l.targets = slices.Insert(l.targets, i, target)
	}
}
