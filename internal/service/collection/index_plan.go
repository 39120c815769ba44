package collection

import (
	"fmt"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// indexState is what was observed of one named index.
type indexState struct {
	catalog.CollectionState
	// Copies is the index as each shard that has it built defines it.
	Copies []catalog.Index
	// Lacking lists the shards that hold some of the collection, but no finished copy.
	Lacking []string
}

// checkIndexOptions refuses options that no server combines.
func checkIndexOptions(i catalog.Index) error {
	summary := "Invalid index " + i.Name
	switch {
	case i.IsID():
		return plan.Refuse("key", summary, "Every collection has its own index on _id. Remove this resource.")
	case i.Unique && i.Key.IsHashed():
		return plan.Refuse("unique", summary, "A hashed index cannot be unique. Remove one of the two.")
	case i.Sparse && i.PartialFilter != nil:
		return plan.Refuse("sparse", summary, "An index cannot be both sparse and partial. Remove sparse, and put $exists in the filter.")
	case i.ExpireAfterSeconds != nil && (len(i.Key) > 1 || i.Key[0].Name == "_id"):
		return plan.Refuse("expire_after_seconds", summary, "Only an index on one date field, other than _id, can expire documents.")
	}
	return nil
}

// planIndex plans one index on every shard that holds the collection.
func planIndex(wanted catalog.Index, now indexState) (plan.Plan, error) {
	var p plan.Plan
	if err := now.checkIndex(wanted); err != nil {
		return p, err
	}
	if !now.Contents.Exists {
		p.Needs(plan.Refuse("namespace", now.Namespace.String()+" does not exist",
			"Correct the name or, if this configuration shards it, write namespace = mongoshard_collection.<name>.namespace so that it is made first.").Until(plan.CollectionExists(now.Namespace)))
	}
	if twin, found := now.Contents.FindIndex(func(i catalog.Index) bool {
		return i.Name != wanted.Name && !i.Collated && !i.NeedsRebuild(wanted) && !wanted.NeedsRebuild(i)
	}); found && !now.Contents.Collated {
		p.Needs(plan.Refuse("name", "The same index is already on "+now.Namespace.String(),
			"It is named %q, and the server keeps only one. Unless this apply drops that one, write name = %[1]q to manage it.", twin.Name))
	}

	switch {
	case len(now.Copies) == 0:
		p.Then(createIndex(wanted, now.CollectionState))
	case now.anyCopy(func(i catalog.Index) bool { return i.NeedsRebuild(wanted) }):
		p.Then(now.dropIndex(now.Copies[0]))
		p.Then(createIndex(wanted, now.CollectionState))
	default:
		adjustIndex(&p, wanted, now)
	}
	if wanted.ExpireAfterSeconds != nil && now.Contents.HasDocuments() && (len(now.Copies) == 0 || !now.Copies[0].SameExpiry(wanted)) {
		p.Warn(fmt.Sprintf("Index %s will delete old documents from %s", wanted.Name, now.Namespace),
			"From now on the server deletes, for good, every document whose %s is more than %s in the past.",
			wanted.Key[0].Name, time.Duration(*wanted.ExpireAfterSeconds)*time.Second)
	}
	return p, nil
}

func adjustIndex(p *plan.Plan, wanted catalog.Index, now indexState) {
	// Missing copies go first, as collMod fails on a shard that has none.
	if len(now.Lacking) > 0 {
		p.Then(createIndex(now.Copies[0], now.CollectionState))
	}
	if now.anyCopy(func(i catalog.Index) bool { return !i.SameExpiry(wanted) }) {
		p.Then(modifyIndex(now.Namespace, wanted.Name, "change the expiry of "+wanted.Name, plan.Field("expireAfterSeconds", *wanted.ExpireAfterSeconds)))
	}
	if now.anyCopy(func(i catalog.Index) bool { return i.Hidden != wanted.Hidden }) {
		p.Then(modifyIndex(now.Namespace, wanted.Name, "hide or show "+wanted.Name, plan.Field("hidden", wanted.Hidden)))
	}
}

func (s indexState) anyCopy(test func(catalog.Index) bool) bool {
	return slices.ContainsFunc(s.Copies, test)
}

func (s indexState) checkIndex(wanted catalog.Index) error {
	summary := fmt.Sprintf("Invalid index %s on %s", wanted.Name, s.Namespace)
	if s.Contents.View {
		return plan.Refuse("namespace", summary, "It is a view. Index the collection that it reads from.")
	}
	if s.Sharding != nil && wanted.BreaksUniqueness(s.Sharding.Key) {
		return plan.Refuse("unique", summary,
			"Each shard sees only its own documents, so a unique index must start with the fields of the shard key %s. Put those first, or remove unique.", s.Sharding.Key)
	}
	for _, held := range s.Copies {
		if s.isLastKeyIndex(held) && (wanted.Hidden || held.NeedsRebuild(wanted)) {
			return plan.Refuse("name", summary, "It is the only index that supports the shard key %s, so it cannot be hidden or rebuilt. First add another that starts with the key.", s.Sharding.Key)
		}
	}
	return nil
}

// planIndexDestroy plans to drop an index, unless the shard key needs it.
func planIndexDestroy(seen catalog.Index, now indexState) (plan.Plan, error) {
	var p plan.Plan
	switch {
	case len(now.Copies) == 0:
	case now.isLastKeyIndex(now.Copies[0]):
		p.Warn(fmt.Sprintf("Index %s stays on %s", seen.Name, now.Namespace), "It is the only index that supports the shard key %s.", now.Sharding.Key)
	default:
		p.Then(now.dropIndex(now.Copies[0]))
	}
	return p, nil
}

func (s indexState) isLastKeyIndex(index catalog.Index) bool {
	if s.Sharding == nil || !index.Supports(s.Sharding.Key) {
		return false
	}
	_, another := s.Contents.FindIndex(func(i catalog.Index) bool { return i.Name != index.Name && i.Supports(s.Sharding.Key) })
	return !another
}

func (s indexState) dropIndex(index catalog.Index) plan.Step {
	step := plan.Step{
		Database: s.Namespace.Database,
		Command:  bson.D{plan.Field("dropIndexes", s.Namespace.Collection), plan.Field("index", []string{index.Name})},
		Reason:   "drop the index " + index.Name,
	}
	if !s.Contents.HasDocuments() {
		return step
	}
	loss := "Queries that use it may scan the collection (%s) instead."
	if index.Unique {
		loss += " Duplicates can be written while it is gone."
	}
	return step.WithWarning(fmt.Sprintf("Index %s will be dropped from %s", index.Name, s.Namespace), loss, s.Contents.Size)
}
