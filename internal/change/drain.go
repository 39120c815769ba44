package change

import (
	"fmt"
	"slices"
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

// DrainState is what was observed of a shard that is to be removed.
type DrainState struct {
	Topology Topology
	Balancer BalancerState
	Holdings []Holding
	// Databases lists those that have it as their primary shard.
	Databases []string
	// UsedZones lists the zones that have ranges.
	UsedZones []string
	// Bytes is its size on disk, or 0 if unknown.
	Bytes int64
}

// DrainShard plans to empty a shard and remove it. Unsharded data goes to the shard to.
func DrainShard(name, to string, now DrainState) (Plan, error) {
	var plan Plan
	shard, exists := now.Topology.Shard(name)
	if !exists {
		return plan, nil
	}
	if obstacle := now.obstacle(shard, to); obstacle != "" {
		return plan, Refuse("on_destroy", "The shard "+name+" cannot be drained", "%s", obstacle)
	}

	chunks := 0
	var collections, databases []Step
	for _, holding := range now.Holdings {
		if !holding.Unsharded {
			chunks += holding.Chunks
			continue
		}
		step := admin("move "+holding.Namespace+" to "+to, field("moveCollection", holding.Namespace), field("toShard", to))
		step.Kind, step.Lanes = Resharding, []string{to}
		collections = append(collections, step)
	}
	for _, database := range now.Databases {
		databases = append(databases, movePrimary(database, to))
	}
	// The same command starts the drain, reports on it and ends it.
	remove := admin("remove the shard "+name, field("removeShard", name))
	if !shard.Draining || chunks > 0 {
		plan.Then(remove)
	}
	plan.AfterReadBack(collections...)
	plan.AfterReadBack(databases...)
	plan.AfterReadBack(remove)
	plan.Waiting = fmt.Sprintf("%s to drain: %s, %s and %s left", name, count(chunks, "chunk"), count(len(collections), "unsharded collection"), count(len(databases), "database"))
	plan.Stages[0].Steps[0] = plan.Stages[0].Steps[0].warning("The shard "+name+" will be drained and removed", "%s", now.cost(chunks, len(collections), to))
	return plan, nil
}

func (s DrainState) cost(chunks, collections int, to string) string {
	cost := fmt.Sprintf("The balancer moves its %s to other shards.", count(chunks, "chunk"))
	if s.Bytes > 0 {
		cost = fmt.Sprintf("It holds %s on disk. %s", bytesText(s.Bytes), cost)
	}
	if len(s.Balancer.Window)+len(s.Balancer.DayWindows) > 0 {
		cost += " That happens only inside the balancer's window."
	}
	if collections > 0 {
		cost += fmt.Sprintf(" %s takes its %s, at about five minutes or more each.", to, count(collections, "moved collection"))
	}
	if len(s.Databases) > 0 {
		cost += fmt.Sprintf(" Then the databases %s move to %s, and writes to their unsharded collections fail while they do.", list(s.Databases), to)
	}
	return cost + " Before MongoDB 8.3 a drain cannot be called off."
}

// obstacle words what would keep a drain from ever finishing.
func (s DrainState) obstacle(shard Shard, to string) string {
	others := s.Topology.Open().where(func(other Shard) bool { return other.Name != shard.Name })
	_, canTake := others.Shard(to)
	switch {
	case shard.Name == configShard:
		return "It is the config servers. Use transitionToDedicatedConfigServer."
	case len(others) == 0:
		return "It is the last shard. Add another first."
	case !canTake:
		return fmt.Sprintf("drain_to is %q, and the shards that can take its data are: %s. Apply one of those first.", to, list(others.Names()))
	case s.Balancer.Stopped:
		return "The balancer is stopped, and only it moves a draining shard's chunks. Start it first."
	case s.Balancer.Fault != "":
		return "The balancer cannot read " + s.Balancer.Fault + ". Repair that first, with mongoshard_balancer."
	case len(shard.Zones()) != len(shard.Labels):
		return "It carries the mark of an interrupted change of zone ranges. Apply that change again first."
	}
	for _, zone := range without(shard.Zones(), others.Zones()) {
		if slices.Contains(s.UsedZones, zone) {
			return fmt.Sprintf("It is the only shard of the zone %s, which has ranges. Add another shard to the zone first.", zone)
		}
	}
	for _, holding := range s.Holdings {
		if holding.Paused && !holding.Unsharded {
			return "Balancing is paused for " + holding.Namespace + ", which has chunks on it. Resume it first."
		}
		if holding.Jumbo > 0 && !s.Balancer.BalanceJumbo {
			return fmt.Sprintf("%s has %s on it. Refine its key, or set balance_jumbo_chunks, first.", holding.Namespace, count(holding.Jumbo, "jumbo chunk"))
		}
	}
	return ""
}
