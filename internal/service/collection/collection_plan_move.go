package collection

import (
	"cmp"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// checkDestination refuses a shard that cannot take the collection.
func checkDestination(p *plan.Plan, to string, now catalog.CollectionState) error {
	if shard, _ := now.Topology.Shard(to); shard.Draining {
		return plan.Refuse("shard", to+" is draining", "It cannot take %s. Choose another in shard.", now.Namespace)
	}
	p.Needs(plan.MissingShards(now.Topology, "shard", to)...)
	return checkIndexesCopy("shard", now, nil)
}

// moveCollection takes an unsharded collection to its shard.
func moveCollection(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	if !wanted.moves(now) {
		return nil
	}
	name := now.Namespace.String()
	if err := checkDestination(p, wanted.Shard, now); err != nil {
		return err
	}
	if len(now.Ranges) > 0 {
		return plan.Refuse("shard", name+" has zone ranges", "The server does not move an unsharded collection that has any. Remove its %s first.", wording.Count(len(now.Ranges), "range"))
	}
	if now.Contents.HasDocuments() && wanted.MoveFrom != now.Shard {
		return plan.Refuse("shard", "The documents of "+name+" would move",
			"The collection (%s) is on %s.\n\nTo leave it there:\n  shard = %[2]q\n\nTo move it, which is a reshard of about five minutes at least:\n  move_from = %[2]q", now.Contents.Size, now.Shard)
	}
	step := plan.Admin("move "+name+" to "+wanted.Shard, plan.Field("moveCollection", name), plan.Field("toShard", wanted.Shard))
	step.Kind = plan.Resharding
	from := "It is on " + now.Shard + ", and a"
	if !now.Contents.Exists {
		from = "The server creates it on its database's primary shard. Unless that is " + wanted.Shard + " it is then moved, and a"
	}
	if now.Shard == "" {
		step.UnsureIf = []plan.Fact{plan.Always}
	}
	p.Then(step.WithWarning(name+" will move to "+wanted.Shard, "%s move is a reshard. %s", from, placement.RewriteCost(now.Contents)))
	return nil
}

// removeKey unshards a collection, to its shard or else to its database's.
func removeKey(p *plan.Plan, wanted collectionSpec, now collectionState) error {
	to := cmp.Or(wanted.Shard, now.Primary)
	if err := cmp.Or(wanted.checkConsent(now), checkDestination(p, to, now.CollectionState)); err != nil {
		return err
	}
	p.Then(placement.RemoveRanges(now.Ranges)...)
	p.Then(unshard(to, now.CollectionState).WithHazards(placement.UnzoneHazards("key", "unsharded", placement.Zoned(now.CollectionState), now.CollectionState)...))
	return nil
}

func unshard(to string, now catalog.CollectionState) plan.Step {
	name := now.Namespace.String()
	step := plan.Admin("unshard "+name, plan.Field("unshardCollection", name), plan.Field("toShard", to))
	step.Kind = plan.Resharding
	return step.WithWarning(name+" will be unsharded", "All of it moves to %s. %s", to, placement.RewriteCost(now.Contents))
}
