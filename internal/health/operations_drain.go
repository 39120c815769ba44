package health

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// drain is a shard's removal, and what would take it further.
type drain struct {
	Operation
	remedy string
	// emptied means that the balancer has done its part.
	emptied bool
}

func (s *Survey) drainOf(shard catalog.Shard) drain {
	var chunks int
	var databases, unsharded []string
	unshardedNames := s.Unsharded()
	for namespace, byShard := range s.Chunks.Value {
		if n := byShard[shard.Name].All; n > 0 && slices.Contains(unshardedNames, namespace) {
			unsharded = append(unsharded, namespace.String())
		} else {
			chunks += n
		}
	}
	slices.Sort(unsharded)
	for _, database := range sortedKeys(s.Primaries) {
		if s.Primaries[database] == shard.Name {
			databases = append(databases, database)
		}
	}
	next := s.drainObstacle(shard)
	switch {
	case chunks > 0 || s.Chunks.Err != nil:
	case len(databases) > 0:
		next = obstacle{"it is still the primary shard of " + wording.List(databases), "Move each with primary_shard and move_from on its mongoshard_database"}
	case len(unsharded) > 0:
		next = obstacle{"it still holds the unsharded " + wording.List(unsharded), "Move each with shard and move_from on its mongoshard_collection"}
	default:
		next = obstacle{remedy: `It is empty: to remove it, destroy its mongoshard_shard with on_destroy = "drain" and drain_to`}
	}
	progress := fmt.Sprintf("%s and %s left", wording.Count(chunks, "chunk"), wording.Count(len(databases), "database"))
	if chunks > 0 {
		progress += s.inWindow()
	}
	return drain{Operation{Drain, shard.Name, progress, next.reason}, next.remedy, chunks == 0}
}

// drainObstacle is what keeps chunks on a draining shard. With none, it has only a remedy.
func (s *Survey) drainObstacle(shard catalog.Shard) obstacle {
	for _, c := range s.Sharded() {
		held := s.Chunks.Value[c.Namespace][shard.Name]
		switch blocker := s.blocker(c); {
		case held.All == 0:
		case blocker.reason != "":
			return blocker
		case held.Jumbo > 0:
			return obstacle{"the balancer skips the jumbo chunks of " + c.Namespace.String(), "Run mongoshard_rebalance on it"}
		}
		for _, r := range c.Ranges {
			if held.All > 0 && slices.Contains(shard.Labels, r.Zone) && len(s.Topology.InZone(r.Zone).Open()) == 0 {
				return obstacle{"the zone " + r.Zone + " has no other shard", "Add one to its mongoshard_zone"}
			}
		}
	}
	return cmp.Or(s.balancerObstacle(), obstacle{s.halted(shard.Name), `To wait for it and remove the shard, destroy its mongoshard_shard with on_destroy = "drain" and drain_to`})
}

func unfinishedDrain(s Survey, r *report) {
	for _, shard := range s.Topology {
		if !shard.Draining {
			continue
		}
		switch d := s.drainOf(shard); {
		case d.Stuck == "":
			r.about(shard.Name, Warning, "%s is draining, with %s. %s.", shard.Name, d.Progress, d.remedy)
		case d.emptied || s.halted(shard.Name) != "":
			r.about(shard.Name, Warning, "The drain of %s cannot end, since %s. %s.", shard.Name, d.Stuck, d.remedy)
		default:
			r.about(shard.Name, Error, "The drain of %s is stuck with %s, since %s. %s.", shard.Name, d.Progress, d.Stuck, d.remedy)
		}
	}
}
