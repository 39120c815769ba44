package change

import (
	"go.mongodb.org/mongo-driver/v2/bson"
)

// ReservedZonePrefix starts the zone labels that mark an unfinished swap of
// ranges. The mark is on the server so that it outlives a killed apply.
const ReservedZonePrefix = "mongoshard:"

// swapMark is the label of a swap, which also says what follows it.
func (c CollectionState) swapMark(thenResume bool) string {
	if thenResume {
		return ReservedZonePrefix + "swap-then-resume:" + c.Namespace.String()
	}
	return ReservedZonePrefix + "swap-stay-paused:" + c.Namespace.String()
}

func (c CollectionState) marked(thenResume bool) bool {
	return len(c.Topology.InZone(c.swapMark(thenResume))) > 0
}

// Swapping reports whether a swap of zone ranges is unfinished.
func (c CollectionState) Swapping() bool { return c.marked(true) || c.marked(false) }

// Balancing is the collection's own setting, apart from a swap's pause.
func (c CollectionState) Balancing() bool {
	if c.Swapping() {
		return !c.marked(false)
	}
	return c.Sharding == nil || !c.Sharding.Paused
}

// setBalancing changes the setting. During a swap it changes only what follows the swap.
func (p *Plan) setBalancing(now CollectionState, balancing bool) {
	if now.Swapping() {
		p.Then(now.mark(balancing)...)
		p.Then(now.unmark(!balancing)...)
		return
	}
	step := now.setPaused(!balancing)
	if balancing && now.Contents.HasDocuments {
		step = step.warning("Balancing resumes for "+now.Namespace.String(), "The balancer may move any of its data (%s) between shards.", now.Contents.Size)
	}
	p.Then(step)
}

// pauseForSwap keeps every chunk still while ranges are absent.
func (p *Plan) pauseForSwap(now CollectionState) {
	if !now.Swapping() {
		p.Then(now.mark(now.Balancing())...)
	}
	if !now.Sharding.Paused {
		p.Then(now.setPaused(true))
	}
	// A round that began before the pause may still read the ranges and move a chunk.
	p.Then(awaitRound())
}

// finishSwap ends the pause, once the ranges read back complete.
func (p *Plan) finishSwap(now CollectionState) {
	unmark := append(now.unmark(true), now.unmark(false)...)
	if !now.Swapping() {
		unmark = []Step{leaveZone(now.Topology.Open()[0].Name, now.swapMark(now.Balancing()))}
	}
	// Any stage so far means that this plan pauses the collection, if it is not paused yet.
	if now.Sharding == nil || !now.Balancing() || !now.Sharding.Paused && len(p.Stages) == 0 {
		p.AfterReadBack(unmark...)
		return
	}
	p.AfterReadBack(now.setPaused(false))
	p.Then(unmark...)
}

func (c CollectionState) mark(thenResume bool) []Step {
	if c.marked(thenResume) {
		return nil
	}
	return []Step{joinZone(c.Topology.Open()[0].Name, c.swapMark(thenResume))}
}

func (c CollectionState) unmark(thenResume bool) []Step {
	var steps []Step
	for _, shard := range c.Topology.InZone(c.swapMark(thenResume)) {
		steps = append(steps, leaveZone(shard.Name, c.swapMark(thenResume)))
	}
	return steps
}

// setPaused writes the flag itself: configureCollectionBalancing ignores it before 8.0.
func (c CollectionState) setPaused(paused bool) Step {
	reason := "resume balancing of "
	if paused {
		reason = "pause balancing of "
	}
	return updateConfig(reason+c.Namespace.String(), "collections", c.Stored().String(), bson.D{field("$set", bson.D{field("noBalance", paused)})})
}

func awaitRound() Step {
	step := admin("wait until no migration runs", field("balancerStatus", 1))
	step.Kind = AwaitRound
	return step
}
