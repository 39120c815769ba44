package collection

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// checkConsent refuses a key change that the configuration has not agreed to.
func (s collectionSpec) checkConsent(now collectionState) error {
	if now.Sharding == nil || now.ShardedOn(s.Key) || now.ShardedOn(s.ChangeKeyFrom) {
		return nil
	}
	operation, configured := "reshard it, which rewrites every document", s.Key.String()
	if s.Key == nil {
		operation, configured = "unshard it, which copies every document to one shard", "that it has no key"
	} else if s.Key.HasPrefix(now.Sharding.Key) {
		operation = "refine its key, which cannot be undone"
	}
	return plan.Refuse("key", "The shard key of "+now.Namespace.String()+" would change",
		"The collection is sharded on %s, and the configuration says %s.\n\nTo keep its key:\n  key = %s\n\nTo %s:\n  change_key_from = %[3]s",
		now.Sharding.Key, configured, now.Sharding.Key.HCL(), operation)
}

func changeKey(p *plan.Plan, wanted collectionSpec, now collectionState) error {
	if err := wanted.checkConsent(now); err != nil {
		return err
	}
	if wanted.Unique || now.Sharding.Unique {
		return plan.Refuse("unique", "Cannot change the key of "+now.Namespace.String(),
			"The server neither refines nor reshards to or from a unique shard key. Keep the key, or copy the documents to a new collection.")
	}
	if err := wanted.checkContents(now); err != nil {
		return err
	}
	if wanted.Key.HasPrefix(now.Sharding.Key) {
		refine(p, wanted, now.CollectionState)
		return nil
	}
	return reshard(p, wanted, now.CollectionState)
}

func refine(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) {
	namespace, key := now.Namespace, wanted.Key
	if !now.RefinesUserKey {
		namespace, key = now.Stored(), now.TimeSeries.BucketKey(key)
	}
	p.Then(supportKey(wanted, now)...)
	p.Then(plan.Admin("refine the key of "+now.Namespace.String(),
		plan.Field("refineCollectionShardKey", namespace.String()), plan.Field("key", key.BSON()),
	).WithWarning("The shard key of "+now.Namespace.String()+" will be refined",
		"%s becomes %s. No data moves, and zone ranges keep their meaning. A refine cannot be undone: only a reshard shortens a key.",
		now.Sharding.Key, wanted.Key))
}

func reshard(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	if len(now.Ranges) > 0 && wanted.InitialRanges == nil {
		return plan.Refuse("initial_zone_ranges", "Zones must be decided before resharding "+now.Namespace.String(),
			"A reshard replaces the collection's %s. Give the ranges on the new key in initial_zone_ranges, or write initial_zone_ranges = {} to let its documents go to any shard.",
			wording.Count(len(now.Ranges), "zone range"))
	}
	if err := checkIndexesCopy("key", now, wanted.Key); err != nil {
		return err
	}
	p.Needs(placement.MissingZones(now.Topology, "initial_zone_ranges", wanted.InitialRanges)...)
	if !serverCanIndex(wanted.Key, now.Contents) {
		p.Then(supportKey(wanted, now)...)
	}

	step := placement.ReshardStep(now, wanted.Key, wanted.InitialRanges, 1)
	if !wanted.PartialRanges {
		step.Hazards = placement.UnzoneHazards("initial_zone_ranges", "resharded on "+wanted.Key.String()+", under ranges that cannot be shown to keep them there",
			placement.FreedByReshard(wanted.Key, wanted.InitialRanges, now), now)
	}
	p.AfterReadBack(step.WithWarning(now.Namespace.String()+" will be resharded",
		"%s becomes %s, with %s in place of %d. %s",
		now.Sharding.Key, wanted.Key, wording.Count(len(wanted.InitialRanges), "zone range"), len(now.Ranges), placement.RewriteCost(now.Contents)))
	return placement.CheckFieldOrder(p, "initial_zone_ranges", wanted.Key, keyspace.Boundaries(wanted.InitialRanges), now)
}

// awaitResharding joins an operation that an earlier apply, or somebody else, started.
func awaitResharding(p *plan.Plan, now catalog.CollectionState) {
	p.Waiting = "the reshard of " + now.Namespace.String() + " (" + now.Resharding() + ")"
	p.Warn(now.Namespace.String()+" is being resharded", "The operation is in the phase %q. Apply waits for it to end, then does whatever is left.", now.Resharding())
}
