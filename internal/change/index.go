package change

import (
	"fmt"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// IndexState is what was observed of one named index.
type IndexState struct {
	CollectionState
	// Copies is the index as each shard that has it built defines it.
	Copies []Index
	// Lacking lists the shards that hold some of the collection, but no finished copy.
	Lacking []string
}

// NeedsRebuild reports whether the server cannot turn i into wanted in place.
func (i Index) NeedsRebuild(wanted Index) bool {
	return !i.Key.Equal(wanted.Key) || i.Unique != wanted.Unique || i.Sparse != wanted.Sparse || i.Special ||
		!keyspace.SameDocument(i.PartialFilter, wanted.PartialFilter) ||
		i.ExpireAfterSeconds != nil && wanted.ExpireAfterSeconds == nil
}

func (i Index) sameExpiry(other Index) bool {
	a, b := i.ExpireAfterSeconds, other.ExpireAfterSeconds
	return a == b || a != nil && b != nil && *a == *b
}

// Same reports whether both indexes are defined alike.
func (i Index) Same(other Index) bool {
	return !i.NeedsRebuild(other) && i.Hidden == other.Hidden && i.sameExpiry(other)
}

// shownBy reports whether each part of i is as the plan found it or as it is wanted.
func (i Index) shownBy(wanted Index, seen *Index) bool {
	return seen != nil && (!i.NeedsRebuild(*seen) || !i.NeedsRebuild(wanted)) &&
		(i.Hidden == seen.Hidden || i.Hidden == wanted.Hidden) && (i.sameExpiry(*seen) || i.sameExpiry(wanted))
}

// CheckOptions refuses options that no server combines.
func (i Index) CheckOptions() error {
	summary := "Invalid index " + i.Name
	switch {
	case i.isID():
		return Refuse("key", summary, "Every collection has its own index on _id. Remove this resource.")
	case i.Unique && i.Key.IsHashed():
		return Refuse("unique", summary, "A hashed index cannot be unique. Remove one of the two.")
	case i.Sparse && i.PartialFilter != nil:
		return Refuse("sparse", summary, "An index cannot be both sparse and partial. Remove sparse, and put $exists in the filter.")
	case i.ExpireAfterSeconds != nil && (len(i.Key) > 1 || i.Key[0].Name == "_id"):
		return Refuse("expire_after_seconds", summary, "Only an index on one date field, other than _id, can expire documents.")
	}
	return nil
}

// PlanIndex plans one index on every shard that holds the collection.
func PlanIndex(wanted Index, seen *Index, now IndexState) (Plan, error) {
	var plan Plan
	if err := now.checkIndex(wanted, seen); err != nil {
		return plan, err
	}
	if !now.Contents.Exists {
		plan.Needs(Refuse("namespace", now.Namespace.String()+" does not exist",
			"Correct the name or, if this configuration shards it, write namespace = mongoshard_collection.<name>.namespace so that it is made first."))
	}
	if twin, found := now.Contents.findIndex(func(i Index) bool {
		return i.Name != wanted.Name && !i.Collated && !i.NeedsRebuild(wanted) && !wanted.NeedsRebuild(i)
	}); found && !now.Contents.Collated {
		plan.NeedsAndWarns(Refuse("name", "The same index is already on "+now.Namespace.String(),
			"It is named %q, and the server keeps only one. Unless this apply drops that one, write name = %[1]q to manage it.", twin.Name))
	}

	switch {
	case len(now.Copies) == 0:
		plan.Then(createIndex(wanted, now.CollectionState))
	case now.anyCopy(func(i Index) bool { return i.NeedsRebuild(wanted) }):
		plan.Then(now.dropIndex(now.Copies[0]))
		plan.Then(createIndex(wanted, now.CollectionState))
	default:
		plan.adjustIndex(wanted, now)
	}
	if wanted.ExpireAfterSeconds != nil && now.Contents.HasDocuments && (len(now.Copies) == 0 || !now.Copies[0].sameExpiry(wanted)) {
		plan.Warn(fmt.Sprintf("Index %s will delete old documents from %s", wanted.Name, now.Namespace),
			"From now on the server deletes, for good, every document whose %s is more than %s in the past.",
			wanted.Key[0].Name, time.Duration(*wanted.ExpireAfterSeconds)*time.Second)
	}
	return plan, nil
}

func (p *Plan) adjustIndex(wanted Index, now IndexState) {
	// Missing copies go first, as collMod fails on a shard that has none.
	if len(now.Lacking) > 0 {
		p.Then(createIndex(now.Copies[0], now.CollectionState))
	}
	if now.anyCopy(func(i Index) bool { return !i.sameExpiry(wanted) }) {
		p.Then(modifyIndex(now.Namespace, wanted.Name, "change the expiry of "+wanted.Name, field("expireAfterSeconds", *wanted.ExpireAfterSeconds)))
	}
	if now.anyCopy(func(i Index) bool { return i.Hidden != wanted.Hidden }) {
		p.Then(modifyIndex(now.Namespace, wanted.Name, "hide or show "+wanted.Name, field("hidden", wanted.Hidden)))
	}
}

func (s IndexState) anyCopy(test func(Index) bool) bool { return slices.ContainsFunc(s.Copies, test) }

func (s IndexState) checkIndex(wanted Index, seen *Index) error {
	summary := fmt.Sprintf("Invalid index %s on %s", wanted.Name, s.Namespace)
	if s.Contents.View {
		return Refuse("namespace", summary, "It is a view. Index the collection that it reads from.")
	}
	if s.Sharding != nil && wanted.breaksUniqueness(s.Sharding.Key) {
		return Refuse("unique", summary,
			"Each shard sees only its own documents, so a unique index must start with the fields of the shard key %s. Put those first, or remove unique.", s.Sharding.Key)
	}
	for _, held := range s.Copies {
		if !held.Same(wanted) && !held.shownBy(wanted, seen) {
			return s.unseenIndex(held, seen == nil)
		}
		if s.isLastKeyIndex(held) && (wanted.Hidden || held.NeedsRebuild(wanted)) {
			return Refuse("name", summary, "It is the only index that supports the shard key %s, so it cannot be hidden or rebuilt. First add another that starts with the key.", s.Sharding.Key)
		}
	}
	return nil
}

// DestroyIndex plans to drop an index, unless the shard key needs it.
func DestroyIndex(seen Index, now IndexState) (Plan, error) {
	var plan Plan
	switch {
	case len(now.Copies) == 0:
	case now.isLastKeyIndex(now.Copies[0]):
		plan.Warn(fmt.Sprintf("Index %s stays on %s", seen.Name, now.Namespace), "It is the only index that supports the shard key %s.", now.Sharding.Key)
	case now.Copies[0].NeedsRebuild(seen):
		return plan, now.unseenIndex(now.Copies[0], false)
	default:
		plan.Then(now.dropIndex(now.Copies[0]))
	}
	return plan, nil
}

func (s IndexState) unseenIndex(held Index, creating bool) error {
	return owner{"index", s.Namespace.String() + "/" + held.Name}.unseen(creating, "name", fmt.Sprintf("an index of this name on %s, defined otherwise", held.Key))
}

func (s IndexState) isLastKeyIndex(index Index) bool {
	if s.Sharding == nil || !index.Supports(s.Sharding.Key) {
		return false
	}
	_, another := s.Contents.findIndex(func(i Index) bool { return i.Name != index.Name && i.Supports(s.Sharding.Key) })
	return !another
}

func (s IndexState) dropIndex(index Index) Step {
	step := Step{
		Database: s.Namespace.Database,
		Command:  bson.D{field("dropIndexes", s.Namespace.Collection), field("index", []string{index.Name})},
		Reason:   "drop the index " + index.Name,
	}
	if !s.Contents.HasDocuments {
		return step
	}
	loss := "Queries that use it may scan the collection (%s) instead."
	if index.Unique {
		loss += " Duplicates can be written while it is gone."
	}
	return step.warning(fmt.Sprintf("Index %s will be dropped from %s", index.Name, s.Namespace), loss, s.Contents.Size)
}
