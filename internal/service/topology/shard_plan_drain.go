package topology

import (
	"fmt"
	"slices"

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
}

// planDrain plans to empty a shard and remove it. Unsharded data goes to the shard to.
func planDrain(name, to string, now drainState) (plan.Plan, error) {
	var p plan.Plan
	shard, exists := now.Topology.Shard(name)
	if !exists {
		return p, nil
	}
	if obstacle := now.obstacle(shard, to); obstacle != "" {
		return p, plan.Refuse("on_destroy", "The shard "+name+" cannot be drained", "%s", obstacle)
	}

	p.Changes = []plan.Fact{plan.ZonesChange}
	chunks := 0
	var collections, databases []plan.Step
	for _, holding := range now.Holdings {
		if !holding.Unsharded {
			chunks += holding.Chunks
			continue
		}
		step := plan.Admin("move "+holding.Namespace+" to "+to, plan.Field("moveCollection", holding.Namespace), plan.Field("toShard", to))
		step.Kind, step.Lanes = plan.Resharding, []string{to}
		collections = append(collections, step)
	}
	for _, database := range now.Databases {
		databases = append(databases, plan.MovePrimary(database, to))
	}
	// The same command starts the drain, reports on it and ends it.
	remove := plan.Admin("remove the shard "+name, plan.Field("removeShard", name))
	if !shard.Draining || chunks > 0 {
		p.Then(remove)
	}
	p.AfterReadBack(collections...)
	p.AfterReadBack(databases...)
	p.AfterReadBack(remove)
	p.Waiting = fmt.Sprintf("%s to drain: %s, %s and %s left", name, wording.Count(chunks, "chunk"), wording.Count(len(collections), "unsharded collection"), wording.Count(len(databases), "database"))
	p.Stages[0].Steps[0] = p.Stages[0].Steps[0].WithWarning("The shard "+name+" will be drained and removed", "%s", now.cost(chunks, len(collections), to))
	return p, nil
}

func (s drainState) cost(chunks, collections int, to string) string {
	cost := fmt.Sprintf("The balancer moves its %s to other shards.", wording.Count(chunks, "chunk"))
	if s.Bytes > 0 {
		cost = fmt.Sprintf("It holds %s on disk. %s", wording.Bytes(s.Bytes), cost)
	}
	if len(s.Balancer.Window)+len(s.Balancer.DayWindows) > 0 {
		cost += " That happens only inside the balancer's window."
	}
	if collections > 0 {
		cost += fmt.Sprintf(" %s takes its %s, at about five minutes or more each.", to, wording.Count(collections, "moved collection"))
	}
	if len(s.Databases) > 0 {
		cost += fmt.Sprintf(" Then the databases %s move to %s, and writes to their unsharded collections fail while they do.", wording.List(s.Databases), to)
	}
	return cost + " Before MongoDB 8.3 a drain cannot be called off."
}

// obstacle words what would keep a drain from ever finishing.
func (s drainState) obstacle(shard catalog.Shard, to string) string {
	others := s.Topology.Open().Where(func(other catalog.Shard) bool { return other.Name != shard.Name })
	_, canTake := others.Shard(to)
	switch {
	case shard.Name == configShard:
		return "It is the config servers. Use transitionToDedicatedConfigServer."
	case len(others) == 0:
		return "It is the last shard. Add another first."
	case !canTake:
		return fmt.Sprintf("drain_to is %q, and the shards that can take its data are: %s. Apply one of those first.", to, wording.List(others.Names()))
	case s.Balancer.Stopped:
		return "The balancer is stopped, and only it moves a draining shard's chunks. Start it first."
	case s.Balancer.Fault != "":
		return "The balancer cannot read " + s.Balancer.Fault + ". Repair that first, with mongoshard_balancer."
	case slices.ContainsFunc(shard.Labels, catalog.IsSwapLabel):
		return "It carries the mark of an interrupted change of zone ranges. Apply that change again first."
	}
	for _, zone := range catalog.Without(shard.Zones(), others.Zones()) {
		if slices.Contains(s.UsedZones, zone) {
			return fmt.Sprintf("It is the only shard of the zone %s, which has ranges. Add another shard to the zone first.", zone)
		}
	}
	for _, holding := range s.Holdings {
		if holding.Paused && !holding.Unsharded {
			return "Balancing is paused for " + holding.Namespace + ", which has chunks on it. Resume it first."
		}
		if holding.Jumbo > 0 && !s.Balancer.BalanceJumbo {
			return fmt.Sprintf("%s has %s on it. Refine its key, or set balance_jumbo_chunks, first.", holding.Namespace, wording.Count(holding.Jumbo, "jumbo chunk"))
		}
	}
	return ""
}
