package collection

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// maxIndexes is the server's limit for one collection.
const maxIndexes = 64

func (s indexState) refuse(attribute, format string, args ...any) *plan.Refusal {
	return plan.Refuse(attribute, fmt.Sprintf("Invalid index %s on %s", s.Name, s.Namespace), format, args...)
}

// checkIndex refuses an index that the collection cannot take, as it is or as this plan makes it.
func (s indexState) checkIndex(p *plan.Plan, wanted catalog.Index) error {
	if s.Contents.View {
		return s.refuse("namespace", "It is a view. Index the collection that it reads from.")
	}
	if !s.Contents.Exists {
		p.Needs(plan.Refuse("namespace", s.Namespace.String()+" does not exist",
			"Correct the name, or declare a mongoshard_collection and write namespace = mongoshard_collection.<name>.namespace so that it is made first.").Until(plan.CollectionExists(s.Namespace)))
	}
	return cmp.Or(checkIndexOptions(wanted), s.checkTimeSeries(wanted), s.checkShardKey(p, wanted), s.checkTwins(wanted), s.checkDocuments(wanted))
}

func (s indexState) checkShardKey(p *plan.Plan, wanted catalog.Index) error {
	var present keyspace.Key
	if s.Sharding != nil {
		present = s.Sharding.Key
	}
	coming := present
	if spec := s.Siblings.Collection; spec != nil {
		coming = spec.Key
	}
	if refusal := s.refuseUniqueness(wanted, coming); refusal != nil {
		return refusal
	}
	if refusal := s.refuseUniqueness(wanted, present); refusal != nil {
		p.Needs(refusal.Until(plan.Always))
	}
	if coming.Equal(present) || coming == nil {
		return nil
	}
	shardKey := s.Siblings.Collection.ShardKey
	return cmp.Or(checkBesideKeyIndex(wanted, shardKey, s.CollectionState), changeIndex(new(plan.Plan), wanted, s.shardedOn(shardKey)))
}

// shardedOn is the state after a sibling has applied a key, for which it uses an index that is there.
func (s indexState) shardedOn(key catalog.ShardKey) indexState {
	s.Sharding = &catalog.Sharding{Key: key.Key, Unique: key.Unique}
	return s
}

func (s indexState) refuseUniqueness(wanted catalog.Index, key keyspace.Key) *plan.Refusal {
	switch {
	case key == nil || !wanted.BreaksUniqueness(key):
		return nil
	case wanted.Collated():
		return s.refuse("unique",
			"It would have the collation %s. Shards divide the key by its bytes, so values that the index takes as equal could be on two shards. Remove unique, or write:\n\n  collation = { locale = \"simple\" }", wanted.Collation)
	}
	return s.refuse("unique",
		"Each shard sees only its own documents, so a unique index must start with the fields of the shard key %s. Put those first, or remove unique.", key)
}

// checkBesideKeyIndex refuses a declared index that would collide with the one that a new shard key brings.
func checkBesideKeyIndex(index catalog.Index, shardKey catalog.ShardKey, now catalog.CollectionState) error {
	key := shardKey.Key
	summary := fmt.Sprintf("Invalid index %s on %s", index.Name, now.Namespace)
	_, exists := now.Contents.FindIndex(catalog.Named(index.Name))
	switch isKeyIndex := index.Key.Equal(key) && index.Covers(key); {
	case isKeyIndex && index.Hidden:
		return plan.Refuse("hidden", summary, "It is the index of the shard key %s, so it cannot be hidden.", key)
	case isKeyIndex && shardKey.Unique && !index.Unique:
		return plan.Refuse("unique", summary, "It is the index of the shard key %s, which is unique. Write unique = true.", key)
	case !isKeyIndex && !exists && index.Name == key.IndexName():
		return plan.Refuse("name", summary,
			"The index of the shard key %s gets this name. Choose another; or, to declare that very index, give it the key's fields, the simple collation and no sparse or partial_filter.", key)
	}
	return nil
}

// resolveOn is a sibling's declared index, as it will be on the collection.
func resolveOn(now catalog.CollectionState, index catalog.Index) catalog.Index {
	return indexState{CollectionState: now, Name: index.Name}.resolve(index)
}

// checkTwins refuses two declared indexes of which the server would keep only one.
func (s indexState) checkTwins(wanted catalog.Index) error {
	for _, other := range s.Siblings.Indexes {
		if other.Name != wanted.Name && resolveOn(s.CollectionState, other).Excludes(wanted) {
			return s.refuse("key", "The configuration also has the index %q. The server keeps only one of two indexes that are alike, and only one text index. Remove one of the two.", other.Name)
		}
	}
	return nil
}

func (s indexState) checkTimeSeries(wanted catalog.Index) error {
	series := s.TimeSeries
	if series == nil {
		return nil
	}
	isMeasurement := func(c keyspace.Condition) bool { return !series.IsMeta(c.Field) }
	for _, field := range wanted.Key {
		switch {
		case field.Type == keyspace.Text:
			return s.refuse("key", "A time series cannot have a text index.")
		case series.IsMeta(field.Name):
		case field.Hashed || field.IsWildcard() || field.Type == keyspace.Planar || field.Name == series.TimeField && field.Type != "":
			return s.refuse("key", "In a time series, %q can be indexed only by its values. Hashed, wildcard and 2d fields must be parts of the meta field.", field.Name)
		case field.Type == keyspace.Spherical && wanted.Collated():
			return s.refuse("collation", `In a time series, a 2dsphere index on a measurement has no collation. Write collation = { locale = "simple" }.`)
		case wanted.Sparse && field.Name != series.TimeField:
			return s.refuse("sparse", "In a time series, an index on the measurement %q cannot be sparse. Use partial_filter.", field.Name)
		}
	}
	own := series.OwnIndexKey()
	switch isOwn := wanted.Key.Equal(own) && !wanted.Sparse && wanted.PartialFilter == nil && wanted.Collation.Matches(s.Contents.Collation); {
	case !s.Contents.Exists && (isOwn && wanted.Hidden || !isOwn && wanted.Name == own.IndexName()):
		return s.refuse("name", "A new time series comes with the index %s on %s. Declare that one as it is, and change it in a later apply; or choose another name and key.", own.IndexName(), own)
	case wanted.Unique:
		return s.refuse("unique", "A time series cannot have a unique index. Remove unique.")
	case wanted.ExpireAfterSeconds != nil && (wanted.Key[0].Name != series.TimeField || wanted.PartialFilter == nil || slices.ContainsFunc(keyspace.Conditions(wanted.PartialFilter), isMeasurement)):
		return s.refuse("expire_after_seconds",
			"A time series expires as a whole: set expire_after_seconds on its mongoshard_collection. From MongoDB 7.0, an index on the time field can also expire what a partial_filter on the meta field picks.")
	case wanted.PartialFilter != nil && !wanted.Collation.Matches(s.Contents.Collation):
		return s.refuse("collation", "In a time series, a partial index has the collection's collation. Give that one (%s) in collation.", s.Contents.Collation)
	}
	return plan.Invalid("partial_filter", series.CheckPartialFilter(wanted.PartialFilter))
}

func (s indexState) checkRoom(wanted catalog.Index, more int) error {
	if len(s.Contents.Indexes)+more > maxIndexes {
		return s.refuse("name", "A collection can have %d indexes, and building %s needs room for one more. Drop one first.", maxIndexes, wanted.Name)
	}
	return nil
}

func (s indexState) checkDocuments(wanted catalog.Index) error {
	switch {
	case s.Duplicates.Documents > 0:
		return s.refuse("unique", "Documents share their values of %s (at least %s). Remove the duplicates first, or remove unique.",
			wording.List(wanted.Key.Names()), wording.Count(int(s.Duplicates.Documents), "such group"))
	case s.Arrays.Documents > 0:
		return s.refuse("key", "An index cannot hash an array, or have arrays in two of its fields, and at least %s would need that. Choose other fields, or leave those out with partial_filter.",
			wording.Count(int(s.Arrays.Documents), "document"))
	}
	return nil
}

// isBuilt reports whether every shard has the index's entries, so that the documents are known to fit.
func (s indexState) isBuilt(wanted catalog.Index) bool {
	return s.Contents.IsUniform(s.Name) && s.copies()[0].SameEntries(wanted)
}
