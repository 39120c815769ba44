package health

import (
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// contentsOf has each shard's indexes if the collection is on several, and otherwise those of its one shard.
func (s *Survey) contentsOf(namespace keyspace.Namespace) catalog.Contents {
	byShard := s.ShardIndexes.Value[namespace]
	if indexes, read := s.Indexes[namespace]; read && len(byShard) == 0 {
		byShard = []catalog.ShardIndexes{{Shard: "its shard", Built: indexes}}
	}
	return catalog.Contents{ByShard: byShard}
}

// shardsLacking lists the shards on which no index matches, finished or not.
func shardsLacking(contents catalog.Contents, match func(catalog.Index) bool) (shards []string) {
	for _, shard := range contents.ByShard {
		if !slices.ContainsFunc(slices.Concat(shard.Built, shard.Building), match) {
			shards = append(shards, shard.Shard)
		}
	}
	return shards
}

func missingKeyIndex(s Survey, r *report) {
	r.unchecked("some indexes", s.IndexesErr)
	for _, c := range s.Sharded() {
		if lacking := shardsLacking(s.contentsOf(c.Namespace), func(i catalog.Index) bool { return i.Supports(c.Sharding.Key) }); len(lacking) > 0 {
			r.on(c.Namespace, Error, "No index supports the shard key of %s on %s, so its chunks cannot move. Apply its mongoshard_collection, which rebuilds the index.",
				c.Namespace, wording.List(lacking))
		}
	}
}

func inconsistentIndex(s Survey, r *report) {
	const remedy = "Declare it as a mongoshard_index, whose apply builds it alike on every shard. If its copies differ, import it first."
	r.unchecked("each shard's indexes", s.ShardIndexes.Err)
	building := s.tasks(IndexBuild)
	for _, c := range s.Sharded() {
		contents := s.contentsOf(c.Namespace)
		for _, name := range contents.UnevenIndexes() {
			copies := contents.Copies(catalog.Named(name))
			fault := "differs between its shards"
			if lacking := shardsLacking(contents, catalog.Named(name)); len(lacking) > 0 {
				fault = "is missing on " + wording.List(lacking)
			}
			switch {
			case len(contents.Builds(catalog.Named(name))) > 0, slices.ContainsFunc(building[c.Namespace], func(t Task) bool { return t.Object == name }):
			// missing_shard_key_index has named the shards that lack it.
			case !copies[0].Unique && copies[0].Supports(c.Sharding.Key) && len(shardsLacking(contents, func(i catalog.Index) bool { return i.Supports(c.Sharding.Key) })) > 0:
			case slices.ContainsFunc(copies, func(i catalog.Index) bool { return i.Unique || i.ExpireAfterSeconds != nil }):
				r.on(c.Namespace, Error, "The index %q of %s %s, so shards differ in what they refuse or delete. %s", name, c.Namespace, fault, remedy)
			default:
				r.on(c.Namespace, Warning, "The index %q of %s %s, which slows queries and can fail migrations. %s", name, c.Namespace, fault, remedy)
			}
		}
	}
}

// unfinishedIndexChanges finds what mongoshard_index makes on its way to a new definition.
func unfinishedIndexChanges(s Survey, r *report) {
	const remedy = "Unless an apply is still at work on it, apply its mongoshard_index again."
	building := s.tasks(IndexBuild)
	for _, namespace := range sortedNamespaces(s.Indexes) {
		for _, index := range s.Indexes[namespace] {
			switch name, _, standsIn := strings.Cut(index.Name, catalog.StandInInfix); {
			case len(building[namespace]) > 0:
			case standsIn:
				r.on(namespace, Warning, "A change of the index %q of %s is unfinished, and the temporary %q is still there. %s", name, namespace, index.Name, remedy)
			case index.PrepareUnique:
				r.on(namespace, Warning, "The index %q of %s is halfway to being unique: it refuses new duplicates, but may hold old ones. %s", name, namespace, remedy)
			}
		}
	}
}
