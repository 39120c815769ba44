package health

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// largeUnsharded finds a collection that the balancer would spread if it could, and that counts for something on its shard.
func largeUnsharded(s Survey, r *report) {
	const partOfShard = 10
	shards := int64(len(s.Topology.Open()))
	if shards < 2 {
		return
	}
	r.unchecked("the collections' sizes", s.Sizes.Err)
	var all int64
	for _, held := range s.Sizes.Value {
		all += held.Total().Bytes
	}
	for _, namespace := range s.Unsharded() {
		if bytes := s.Sizes.Value[namespace].Total().Bytes; bytes > imbalanceChunks*s.ChunkSizeOf(nil) && bytes >= all/shards/partOfShard {
			r.on(namespace, Warning, "%s is not sharded, so %s alone holds its %s and takes its writes. Find a key with mongoshard_key_advice, and give it to a mongoshard_collection.",
				namespace, s.HomeOf(namespace), wording.Bytes(bytes))
		}
	}
}

// hotShardKey goes by the documents alone: a name is no reason to reshard.
func hotShardKey(s Survey, r *report) {
	r.unchecked("the shard keys", s.Keys.Err)
	for _, c := range s.Sharded() {
		judged := s.Keys.Value[c.Namespace]
		f := judged.Forecast
		if f == nil || f.BusiestWriteShare == nil || *f.BusiestWriteShare < max(0.5, 1.5/float64(f.Shards)) || c.Sharding.Resharding != "" {
			continue
		}
		i := slices.IndexFunc(judged.Findings, func(f keycheck.Finding) bool {
			return f.Severity == keycheck.Error && (f.Source >= keycheck.FromSchema || f.Rule == keycheck.LowCardinality) &&
				slices.Contains([]keycheck.Rule{keycheck.Monotonic, keycheck.HotValue, keycheck.LowCardinality}, f.Rule)
		})
		if i >= 0 {
			r.on(c.Namespace, Warning, "The key %s of %s sends %.0f%% of new documents to one shard. %s "+
				"Find a better key with mongoshard_key_advice, and apply it with key and change_key_from on its mongoshard_collection.",
				c.Sharding.Key, c.Namespace, 100**f.BusiestWriteShare, judged.Findings[i].Problem)
		}
	}
}
