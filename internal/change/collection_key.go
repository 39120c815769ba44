package change

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// reshardDefaultChunks is the server's default, which needs that many distinct key values.
	reshardDefaultChunks = 90
	// documentsPerChunk keeps the chunks of a small collection well below its distinct values.
	documentsPerChunk = 1000
)

// checkConsent refuses a key change that the configuration has not agreed to.
func (s CollectionSpec) checkConsent(now CollectionState) error {
	if now.ShardedOn(s.Key) || now.ShardedOn(s.ChangeKeyFrom) {
		return nil
	}
	operation := "reshard it, which rewrites every document"
	if s.Key.HasPrefix(now.Sharding.Key) {
		operation = "refine its key, which cannot be undone"
	}
	return Refuse("key", "The shard key of "+now.Namespace.String()+" would change",
		"The collection is sharded on %s, and the configuration says %s.\n\nTo keep its key:\n  key = %s\n\nTo %s:\n  change_key_from = %[3]s",
		now.Sharding.Key, s.Key, now.Sharding.Key.HCL(), operation)
}

func (p *Plan) changeKey(wanted CollectionSpec, now CollectionState) error {
	if err := wanted.checkConsent(now); err != nil {
		return err
	}
	if wanted.Unique || now.Sharding.Unique {
		return Refuse("unique", "Cannot change the key of "+now.Namespace.String(),
			"The server neither refines nor reshards to or from a unique shard key. Keep the key, or copy the documents to a new collection.")
	}
	if err := wanted.CheckContents(now.Contents); err != nil {
		return err
	}
	if wanted.Key.HasPrefix(now.Sharding.Key) {
		p.refine(wanted, now)
		return nil
	}
	return p.reshard(wanted, now)
}

func (p *Plan) refine(wanted CollectionSpec, now CollectionState) {
	namespace, key := now.Namespace, wanted.Key
	if !now.RefinesUserKey {
		namespace, key = now.Stored(), now.TimeSeries.BucketKey(key)
	}
	p.Then(supportKey(wanted, now)...)
	p.Then(admin("refine the key of "+now.Namespace.String(),
		field("refineCollectionShardKey", namespace.String()), field("key", key.BSON()),
	).warning("The shard key of "+now.Namespace.String()+" will be refined",
		"%s becomes %s. No data moves, and zone ranges keep their meaning. A refine cannot be undone: only a reshard shortens a key.",
		now.Sharding.Key, wanted.Key))
}

func (p *Plan) reshard(wanted CollectionSpec, now CollectionState) error {
	if len(now.Ranges) > 0 && wanted.InitialRanges == nil {
		return Refuse("initial_zone_ranges", "Zones must be decided before resharding "+now.Namespace.String(),
			"A reshard replaces the collection's %s. Give the ranges on the new key in initial_zone_ranges, or write initial_zone_ranges = {} to let its documents go to any shard.",
			count(len(now.Ranges), "zone range"))
	}
	p.Needs(now.Topology.lacksZones("initial_zone_ranges", wanted.InitialRanges))

	step := admin("reshard "+now.Namespace.String(), field("reshardCollection", now.Namespace.String()), field("key", wanted.Key.BSON()))
	step.Kind = Resharding
	sizeKnown := !now.Contents.HasDocuments || now.Contents.Size.Documents > 0
	if chunks := now.Contents.Size.Documents / documentsPerChunk; sizeKnown && chunks < reshardDefaultChunks {
		step.Command = append(step.Command, field("numInitialChunks", max(chunks, 1)))
	}
	if wanted.InitialRanges != nil {
		zones := make([]bson.D, len(wanted.InitialRanges))
		for i, r := range wanted.InitialRanges {
			zones[i] = now.zoneRange(wanted.Key, r)
		}
		step.Command = append(step.Command, field("zones", zones))
	}
	p.Then(step.warning(now.Namespace.String()+" will be resharded",
		"%s becomes %s, with %s in place of %d. %s",
		now.Sharding.Key, wanted.Key, count(len(wanted.InitialRanges), "zone range"), len(now.Ranges), rewriteCost(now.Contents)))
	return p.checkFieldOrder("initial_zone_ranges", wanted.Key, keyspace.Boundaries(wanted.InitialRanges), now)
}

// rewriteCost words what a reshard or an unshard takes.
func rewriteCost(contents Contents) string {
	const timing = "It takes at least about five minutes however little data there is, and blocks writes for about two seconds at the end."
	switch size := contents.Size; {
	case !contents.HasDocuments:
		return "The collection is empty. " + timing
	case size.Documents == 0:
		return "Every document is copied, which needs spare disk of twice the collection and its indexes. " + timing
	default:
		return "Every document is copied (" + size.String() + "), which needs about " + bytesText(2*(size.Bytes+size.IndexBytes)) +
			" of spare disk over the receiving shards. " + timing
	}
}

// awaitResharding joins an operation that an earlier apply, or somebody else, started.
func (p *Plan) awaitResharding(now CollectionState) {
	p.Waiting = "the reshard of " + now.Namespace.String() + " (" + now.Sharding.Resharding + ")"
	p.Warn(now.Namespace.String()+" is being resharded", "The operation is in the phase %q. Apply waits for it to end, then does whatever is left.", now.Sharding.Resharding)
}
