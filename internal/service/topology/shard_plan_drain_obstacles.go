package topology

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// obstacle words what would keep a drain from ever finishing.
func (s drainState) obstacle(shard catalog.Shard, to string) string {
	others := s.Topology.Open().Where(func(other catalog.Shard) bool { return other.Name != shard.Name })
	_, canTake := others.Shard(to)
	switch {
	case shard.Name == configShard:
		return "It is the config servers. Use transitionToDedicatedConfigServer."
	case len(others) == 0:
		return "It is the last shard. Add another first."
	case to != "" && !canTake:
		return fmt.Sprintf("drain_to is %q, and the shards that can take its data are: %s. Apply one of those first.", to, wording.List(others.Names()))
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
		if holding.Jumbo > 0 {
			return fmt.Sprintf("%s has %s on it, and the balancer skips those whatever balance_jumbo_chunks says. Run mongoshard_rebalance first: it cures them, or names the key that would.", holding.Namespace, wording.Count(holding.Jumbo, "jumbo chunk"))
		}
	}
	return ""
}

// obstacleToEnding words what a drain may start with, and cannot end with.
func (s drainState) obstacleToEnding(to string) string {
	switch {
	case s.Balancer.Stopped && s.chunks() > 0:
		return "The balancer is stopped, and it is what moves a draining shard's chunks. Start it first, or apply draining = true and run mongoshard_rebalance."
	case to == "" && (len(s.Databases) > 0 || slices.ContainsFunc(s.Holdings, func(h Holding) bool { return h.Unsharded })):
		return "It has databases or unsharded collections. First apply drain_to, the shard that takes them."
	}
	return ""
}
