package collection

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// keyIndexSuffix follows the server's usual name, if an index of another kind has that.
const keyIndexSuffix = "_shard_key"

// supportKey is the step, if any, that gives the collection an index on its key.
func supportKey(wanted collectionSpec, now catalog.CollectionState) []plan.Step {
	contents := now.Contents
	isExact := func(i catalog.Index) bool {
		return i.Key.Equal(wanted.Key) && i.Covers(wanted.Key) && (i.Unique || i.IsID() || !wanted.Unique)
	}
	// ByShard is read only for a change of key, which needs the index on every shard.
	isEverywhere := func(i catalog.Index) bool {
		return contents.ByShard == nil || i.IsID() || contents.OnEveryShard(i.Name)
	}
	if _, ok := contents.FindIndex(func(i catalog.Index) bool {
		return i.Supports(wanted.Key) && (isExact(i) || !wanted.Unique) && isEverywhere(i)
	}); ok {
		return nil
	}
	// The server refuses a second index like one that it has.
	if exact, ok := contents.FindIndex(isExact); ok && isEverywhere(exact) {
		return []plan.Step{modifyIndex(now.Namespace, exact.Name, "unhide the shard key's index", plan.Field("hidden", false))}
	}
	if copies := contents.Copies(isExact); len(copies) > 0 {
		return []plan.Step{buildIndex(copies[0], now).WithHazards(expiryHazards(copies[0].Expiry(), now.Namespace, exposure{})...)}
	}
	index := catalog.Index{Name: wanted.Key.IndexName(), Key: wanted.Key, Unique: wanted.Unique, Collation: catalog.SimpleCollation}
	for slices.ContainsFunc(append(contents.Copies(catalog.Named(index.Name)), contents.Indexes...), catalog.Named(index.Name)) {
		index.Name += keyIndexSuffix
	}
	return []plan.Step{buildIndex(index, now)}
}

// serverCanIndex reports whether nothing is in the way of the key's index, which the server
// builds by itself on an empty collection and in a reshard.
func serverCanIndex(key keyspace.Key, contents catalog.Contents) bool {
	_, inTheWay := contents.FindIndex(func(i catalog.Index) bool { return i.Name == key.IndexName() || i.Key.HasPrefix(key) })
	return !inTheWay
}

// checkIndexesCopy refuses to rewrite a collection whose shards differ in any index but that of its new key,
// or that has an index which its own documents may not fit.
func checkIndexesCopy(attribute string, now catalog.CollectionState, newKey keyspace.Key) error {
	if halfway := now.Contents.HalfUniqueIndexes(); len(halfway) > 0 {
		return plan.Refuse(attribute, "An index of "+now.Namespace.String()+" is halfway to being unique",
			"The copy would fail on any duplicate that %s still holds. First apply its mongoshard_index, with or without unique, or drop it.", wording.List(halfway))
	}
	underWay := now.Contents.Builds(func(i catalog.Index) bool { return i.Key.Equal(newKey) })
	uneven := slices.DeleteFunc(now.Contents.UnevenIndexes(), func(name string) bool { return slices.ContainsFunc(underWay, catalog.Named(name)) })
	if len(uneven) == 0 {
		return nil
	}
	return plan.Refuse(attribute, "The shards of "+now.Namespace.String()+" differ in their indexes",
		"These are missing on some shard, unfinished, or defined in two ways: %s. Every shard would get one shard's indexes, which can drop a unique index or spread an expiry. First let each finish, apply its mongoshard_index, or drop it.",
		wording.List(uneven))
}

// checkIndexesSurvive avoids a fault of MongoDB 8.3, in sharding documents that are not on their database's primary
// shard. It drops each index whose options are stored in another order than they are listed, and then fails.
func checkIndexesSurvive(wanted collectionSpec, now collectionState) error {
	if !now.MatchesIndexesByOrder || now.Shard == now.Primary || !now.Contents.HasDocuments() {
		return nil
	}
	var lost []string
	for _, listed := range now.Contents.Indexes {
		if slices.ContainsFunc(now.Contents.Copies(catalog.Named(listed.Name)), func(stored catalog.Index) bool {
			return !slices.Equal(optionNames(stored), optionNames(listed))
		}) {
			lost = append(lost, listed.Name)
		}
	}
	// The server stores unique before the key, and lists it after.
	if wanted.Unique && len(lost) == 0 {
		lost = append(lost, wanted.Key.IndexName())
	}
	if len(lost) == 0 {
		return nil
	}
	return plan.Refuse("key", now.Namespace.String()+" cannot be sharded where it is",
		"It is on %s, and its database's primary shard is %s. This release of MongoDB would drop %s there, and then fail. First apply these, with no key:\n\n  shard     = %[2]q\n  move_from = %[1]q",
		now.Shard, now.Primary, wording.List(lost))
}

// optionNames leaves out the collation, which is listed even where it is not stored.
func optionNames(index catalog.Index) (names []string) {
	for _, option := range definitionOf(index) {
		if option.Key != "collation" {
			names = append(names, option.Key)
		}
	}
	return names
}
