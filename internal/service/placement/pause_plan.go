package placement

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// SetBalancing changes the setting. During a swap it changes only what follows the swap.
func SetBalancing(p *plan.Plan, now catalog.CollectionState, balancing bool) {
	if now.Swapping() {
		p.Then(markSwap(now, balancing)...)
		p.Then(unmarkSwap(now, !balancing)...)
		return
	}
	step := setPaused(now, !balancing)
	if balancing && now.Contents.HasDocuments {
		step = step.WithWarning("Balancing resumes for "+now.Namespace.String(), "The balancer may move any of its data (%s) between shards.", now.Contents.Size)
	}
	p.Then(step)
}

// pauseForSwap keeps every chunk still while ranges are absent.
func pauseForSwap(p *plan.Plan, now catalog.CollectionState) {
	if !now.Swapping() {
		p.Then(markSwap(now, now.Balancing())...)
	}
	if !now.Sharding.Paused {
		p.Then(setPaused(now, true))
	}
	// A round that began before the pause may still read the ranges and move a chunk.
	p.Then(plan.AwaitRoundStep())
}

// finishSwap ends the pause, once the ranges read back complete.
func finishSwap(p *plan.Plan, now catalog.CollectionState) {
	unmark := append(unmarkSwap(now, true), unmarkSwap(now, false)...)
	if !now.Swapping() {
		unmark = []plan.Step{leaveZone(now.Topology.Open()[0].Name, now.SwapMark(now.Balancing()))}
	}
	// Any stage so far means that this plan pauses the collection, if it is not paused yet.
	if now.Sharding == nil || !now.Balancing() || !now.Sharding.Paused && len(p.Stages) == 0 {
		p.AfterReadBack(unmark...)
		return
	}
	p.AfterReadBack(setPaused(now, false))
	p.Then(unmark...)
}

func markSwap(c catalog.CollectionState, thenResume bool) []plan.Step {
	if c.Marked(thenResume) {
		return nil
	}
	return []plan.Step{joinZone(c.Topology.Open()[0].Name, c.SwapMark(thenResume))}
}

func unmarkSwap(c catalog.CollectionState, thenResume bool) []plan.Step {
	var steps []plan.Step
	for _, shard := range c.Topology.InZone(c.SwapMark(thenResume)) {
		steps = append(steps, leaveZone(shard.Name, c.SwapMark(thenResume)))
	}
	return steps
}

// setPaused writes the flag itself: configureCollectionBalancing ignores it before 8.0.
func setPaused(c catalog.CollectionState, paused bool) plan.Step {
	reason := "resume balancing of "
	if paused {
		reason = "pause balancing of "
	}
	return plan.UpdateConfig(reason+c.Namespace.String(), "collections", c.Stored().String(), bson.D{plan.Field("$set", bson.D{plan.Field("noBalance", paused)})})
}
