package placement

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// SetBalancing changes the setting. During a swap it changes only what follows the swap.
func SetBalancing(p *plan.Plan, now catalog.CollectionState, balancing bool) {
	if now.Swapping() {
		var marks, unmarks []plan.Step
		for _, swap := range now.Swaps() {
			changed := swap
			if changed.ThenResume = balancing; changed == swap {
				continue
			}
			if !slices.Contains(now.Swaps(), changed) {
				marks = append(marks, markSwap(changed))
			}
			unmarks = append(unmarks, unmarkSwap(swap))
		}
		p.Then(marks...)
		p.Then(unmarks...)
		return
	}
	step := setPaused(now, !balancing)
	if balancing && now.Contents.HasDocuments() {
		step = step.WithWarning("Balancing resumes for "+now.Namespace.String(), "The balancer may move any of its data (%s) between shards.", now.Contents.Size)
	}
	p.Then(step)
}

// pauseForSwap keeps every chunk still while ranges are absent. It gives the swaps that are then unfinished.
func pauseForSwap(p *plan.Plan, removed []catalog.StoredRange, now rangesState) []catalog.Swap {
	swaps, recorded := now.Swaps(), recordedBySwaps(now.CollectionState)
	if slices.ContainsFunc(removed, func(r catalog.StoredRange) bool { return !listed(recorded, r.ZoneRange) }) {
		swap := now.NewSwap(now.Client, removed)
		p.Then(markSwap(swap))
		swaps = append(swaps, swap)
	}
	if !now.Sharding.Paused {
		p.Then(setPaused(now.CollectionState, true))
	}
	// A round that began before the pause may still read the ranges and move a chunk.
	p.Then(plan.AwaitRoundStep())
	return swaps
}

// recordedBySwaps lists, in key order, the ranges that unfinished swaps have removed or were about to.
func recordedBySwaps(now catalog.CollectionState) (ranges []keyspace.ZoneRange) {
	for _, swap := range now.Swaps() {
		if now.Sharding != nil {
			ranges = append(ranges, swap.Ranges(now.Sharding.Key)...)
		}
	}
	keyspace.SortZoneRanges(ranges)
	return slices.CompactFunc(ranges, SameZoneRange)
}

// finishSwaps ends the pause, once the ranges read back complete.
func finishSwaps(p *plan.Plan, swaps []catalog.Swap, hazards []plan.Hazard, now catalog.CollectionState) {
	var unmarks []plan.Step
	for _, swap := range swaps {
		unmarks = append(unmarks, unmarkSwap(swap).WithHazards(hazards...))
	}
	// Any stage so far means that this plan pauses the collection, if it is not paused yet.
	if len(swaps) > 0 && now.Sharding != nil && now.Balancing() && (now.Sharding.Paused || len(p.Stages) > 0) {
		p.AfterReadBack(setPaused(now, false))
		p.Then(unmarks...)
		return
	}
	p.AfterReadBack(unmarks...)
}

func anotherSwapRuns(now catalog.CollectionState) *plan.Refusal {
	return plan.Refuse("ranges", "Another apply is changing the ranges of "+now.Namespace.String(),
		"It has balancing paused, and is still connected to mongos. Plan again once it has ended.")
}

// The label differs from run to run, so no plan can list these commands.
func markSwap(swap catalog.Swap) plan.Step {
	step := joinZone(swap.Shard, swap.Label())
	step.Reason, step.UnsureIf = "mark the swap of ranges on "+swap.Namespace, []plan.Fact{plan.Always}
	return step
}

func unmarkSwap(swap catalog.Swap) plan.Step {
	step := leaveZone(swap.Shard, swap.Label())
	step.Reason, step.UnsureIf = "remove the mark of the swap on "+swap.Namespace, []plan.Fact{plan.Always}
	return step
}

// setPaused writes the flag itself: configureCollectionBalancing ignores it before 8.0.
func setPaused(c catalog.CollectionState, paused bool) plan.Step {
	reason := "resume balancing of "
	if paused {
		reason = "pause balancing of "
	}
	return plan.UpdateConfig(reason+c.Namespace.String(), "collections", c.Stored().String(), bson.D{plan.Field("$set", bson.D{plan.Field("noBalance", paused)})})
}
