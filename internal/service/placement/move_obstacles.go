package placement

import (
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// obstacles is what the server has refused so far in one apply, for one collection. The zero value has none.
type obstacles struct {
	// cleanups are ranges that a shard could not take, as it had yet to delete its earlier copy.
	cleanups []refusedArrival
	// tooBig and indivisible have, by Range.Canonical, what could not be moved and what could not be split.
	tooBig, indivisible []string
}

type refusedArrival struct {
	catalog.Chunk
	at time.Time
}

// lastRefused is when the shard last refused part of the range. It is zero if it never did.
func (o *obstacles) lastRefused(arrival catalog.Chunk) (last time.Time) {
	for _, refused := range o.cleanups {
		if refused.Shard == arrival.Shard && refused.Overlaps(arrival.Range) {
			last = refused.at
		}
	}
	return last
}

func (o *obstacles) awaitsCleanup(arrival catalog.Chunk) bool {
	return !o.lastRefused(arrival).IsZero()
}

// noteMove is a move's OnObstacle.
func (o *obstacles) noteMove(arrival catalog.Chunk) func(plan.Obstacle) bool {
	return func(obstacle plan.Obstacle) bool {
		switch obstacle {
		case plan.CleanupPending:
			o.cleanups = append(o.cleanups, refusedArrival{arrival, time.Now()})
		case plan.Indivisible:
			o.tooBig = append(o.tooBig, arrival.Canonical())
		case plan.Denied:
			return false
		}
		return true
	}
}

// noteSplit is a split's OnObstacle.
func (o *obstacles) noteSplit(r keyspace.Range) func(plan.Obstacle) bool {
	return func(obstacle plan.Obstacle) bool {
		if obstacle == plan.Indivisible {
			o.indivisible = append(o.indivisible, r.Canonical())
		}
		return obstacle == plan.Indivisible
	}
}

type obstaclesByCollection map[keyspace.Namespace]*obstacles

func (o obstaclesByCollection) of(namespace keyspace.Namespace) *obstacles {
	if o[namespace] == nil {
		o[namespace] = new(obstacles)
	}
	return o[namespace]
}
