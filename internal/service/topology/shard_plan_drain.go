package topology

import (
	"cmp"
	"fmt"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// configShard is the name of config servers that also hold data.
const configShard = "config"

// Holding is one collection's chunks on a shard.
type Holding struct {
	Namespace string
	Chunks    int
	Jumbo     int
	Paused    bool
	// Unsharded means a collection that was moved here whole (8.0+).
	Unsharded bool
}

// drainState is what was observed of a shard that is to be removed.
type drainState struct {
	Topology catalog.Topology
	Balancer catalog.BalancerState
	Holdings []Holding
	// Databases lists those that have it as their primary shard.
	Databases []string
	// UsedZones lists the zones that have ranges.
	UsedZones []string
	// Bytes is its size on disk, or 0 if unknown.
	Bytes int64
	// Clock is the time on the balancer's clock. It is zero if that was not read.
	Clock time.Time
	// AwaitingCleanup lists the collections whose ranges a recipient has just refused.
	AwaitingCleanup []string
}

// chunks counts those that the balancer has to move.
func (s drainState) chunks() (n int) {
	for _, holding := range s.Holdings {
		if !holding.Unsharded {
			n += holding.Chunks
		}
	}
	return n
}

// removeStep starts a drain, reports on it and ends it.
func removeStep(name string) plan.Step {
	return plan.Admin("remove the shard "+name, plan.Field("removeShard", name))
}

// planStartDrain only marks the shard. A stopped balancer is no obstacle, as a rebalance can do the moves.
func planStartDrain(shard catalog.Shard, to string, now drainState) (p plan.Plan, err error) {
	if obstacle := now.obstacle(shard, to); obstacle != "" {
		return p, plan.Refuse("draining", "The shard "+shard.Name+" cannot be drained", "%s", obstacle)
	}
	p.Changes = []plan.Fact{plan.ZonesChange}
	p.Then(removeStep(shard.Name).WithWarning("The shard "+shard.Name+" will start to drain",
		"%s A mongoshard_rebalance moves them sooner, and destroying this resource removes the shard. %s", now.chunkCost(), noWayBack))
	return p, nil
}

func planStopDrain(name string) (p plan.Plan) {
	p.Changes = []plan.Fact{plan.ZonesChange}
	p.Then(plan.Admin("call off the drain of "+name, plan.Field("stopShardDraining", name)).WithWarning(
		"The drain of "+name+" will be called off", "The balancer gives it a share of the data again."))
	return p
}

// planDrain plans to empty a shard and remove it. Unsharded data goes to the shard to.
func planDrain(name, to string, now drainState) (plan.Plan, error) {
	var p plan.Plan
	shard, exists := now.Topology.Shard(name)
	if !exists {
		return p, nil
	}
	if obstacle := cmp.Or(now.obstacle(shard, to), now.obstacleToEnding(to)); obstacle != "" {
		return p, plan.Refuse("on_destroy", "The shard "+name+" cannot be drained", "%s", obstacle)
	}

	p.Changes = []plan.Fact{plan.ZonesChange}
	chunks := now.chunks()
	var collections, databases []plan.Step
	for _, holding := range now.Holdings {
		if !holding.Unsharded {
			continue
		}
		step := plan.Admin("move "+holding.Namespace+" to "+to, plan.Field("moveCollection", holding.Namespace), plan.Field("toShard", to))
		step.Kind, step.Lanes = plan.Resharding, []string{to}
		collections = append(collections, step)
	}
	for _, database := range now.Databases {
		databases = append(databases, plan.MovePrimary(database, to))
	}
	remove := removeStep(name)
	if !shard.Draining || chunks > 0 {
		p.Then(remove)
	}
	p.AfterReadBack(collections...)
	p.AfterReadBack(databases...)
	p.AfterReadBack(remove)
	p.Waiting = fmt.Sprintf("%s to drain: %s, %s and %s left", name, wording.Count(chunks, "chunk"), wording.Count(len(collections), "unsharded collection"), wording.Count(len(databases), "database"))
	if delay := now.delay(); delay != "" && chunks > 0 {
		p.Waiting += ". " + delay
	}
	p.Stages[0].Steps[0] = p.Stages[0].Steps[0].WithWarning("The shard "+name+" will be drained and removed", "%s", now.cost(len(collections), to))
	return p, nil
}
