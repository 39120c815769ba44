package health

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

func missingKeyIndex(s Survey, r *report) {
	r.unchecked("some indexes", s.IndexesErr)
	for _, c := range s.Sharded() {
		var lacking []string
		for shard, indexes := range s.indexesByShard(c.Namespace) {
			if _, indexed := (catalog.Contents{Indexes: indexes}).KeyIndex(c.Sharding.Key); !indexed {
				lacking = append(lacking, shard)
			}
		}
		if slices.Sort(lacking); len(lacking) > 0 {
			r.on(c.Namespace, Error, "No index supports the shard key of %s on %s, so its chunks cannot move. Apply its mongoshard_collection, which rebuilds the index.",
				c.Namespace, wording.List(lacking))
		}
	}
}

// indexesByShard includes the indexes that are being built.
func (s Survey) indexesByShard(namespace keyspace.Namespace) map[string][]catalog.Index {
	byShard := make(map[string][]catalog.Index)
	for _, index := range s.IndexCopies.Value[namespace] {
		byShard[index.Shard] = append(byShard[index.Shard], index.Index)
	}
	if indexes, read := s.Indexes[namespace]; read && len(byShard) == 0 {
		byShard["its shard"] = indexes
	}
	return byShard
}

func inconsistentIndex(s Survey, r *report) {
	r.unchecked("each shard's indexes", s.IndexCopies.Err)
	for _, c := range s.Sharded() {
		shards := sortedKeys(s.indexesByShard(c.Namespace))
		byName := make(map[string][]IndexCopy)
		for _, index := range s.IndexCopies.Value[c.Namespace] {
			byName[index.Name] = append(byName[index.Name], index)
		}
		for _, name := range sortedKeys(byName) {
			copies := byName[name]
			fault := difference(copies, shards)
			switch {
			case fault == "" || slices.ContainsFunc(copies, func(i IndexCopy) bool { return i.Building }):
			// If it is the key's, missing_shard_key_index names the shards that lack it.
			case len(copies) < len(shards) && copies[0].Supports(c.Sharding.Key) && !copies[0].Unique:
			case slices.ContainsFunc(copies, func(i IndexCopy) bool { return i.Unique || i.ExpireAfterSeconds != nil }):
				r.on(c.Namespace, Error, "The index %q of %s %s, so shards differ in what they refuse or delete. %s", name, c.Namespace, fault, indexRemedy)
			default:
				r.on(c.Namespace, Warning, "The index %q of %s %s, which slows queries there and can fail migrations. %s", name, c.Namespace, fault, indexRemedy)
			}
		}
	}
}

const indexRemedy = "Declare it as a mongoshard_index, whose apply builds it alike on every shard."

// difference is empty if each of the shards has the same index.
func difference(copies []IndexCopy, shards []string) string {
	var having, unlike []string
	for _, index := range copies {
		having = append(having, index.Shard)
		if !index.Same(copies[0].Index) {
			unlike = append(unlike, index.Shard)
		}
	}
	if lacking := catalog.Without(shards, having); len(lacking) > 0 {
		return "is missing on " + wording.List(lacking)
	}
	if len(unlike) > 0 {
		return "differs between " + copies[0].Shard + " and " + wording.List(unlike)
	}
	return ""
}
