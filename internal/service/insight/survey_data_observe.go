package insight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sample"
)

const (
	// Only the keys of the largest collections are judged, and on a small sample.
	judgedKeys = 20
	keySample  = 3000
)

// allSizes adds to shardedSizes the collections that must be asked for one by one, which in an outage is all.
func (s *surveyor) allSizes(ctx context.Context) (health.ByCollection[health.Holdings], error) {
	rest := s.Unsharded()
	for _, c := range s.Sharded() {
		if s.outage != nil && s.isReachable(c.Namespace) {
			rest = append(rest, c.Namespace)
		}
	}
	sizes, err := mongo.EachOf(ctx, rest, func(ctx context.Context, namespace keyspace.Namespace) (health.Holdings, error) {
		shares, err := s.client.Shares(ctx, catalog.CollectionState{Namespace: namespace, Topology: s.Topology})
		held := make(health.Holdings)
		for _, share := range shares {
			held[share.Shard] = health.Holding{Documents: share.Documents, Bytes: share.Bytes}
		}
		return held, err
	})
	for _, c := range s.Sharded() {
		if held, known := s.Sizes.Value[c.Namespace]; known {
			sizes[c.Namespace] = held
		}
	}
	return sizes, cmp.Or(s.Sizes.Err, err)
}

func (s *surveyor) shardedSizes(ctx context.Context) (health.ByCollection[health.Holdings], error) {
	// MongoDB 6.0 fails the stage until something is sharded.
	if len(s.Sharded()) == 0 {
		return nil, nil
	}
	type row struct {
		NS     string
		Shards []struct {
			Name      string `bson:"shardName"`
			Documents int64  `bson:"numOwnedDocuments,truncate"`
			Bytes     int64  `bson:"ownedSizeBytes,truncate"`
		}
	}
	rows, err := mongo.AggregateAdmin[row](ctx, s.client, mongo.Doc("$shardedDataDistribution", bson.D{}))
	sizes := make(health.ByCollection[health.Holdings], len(rows))
	for _, row := range rows {
		held := make(health.Holdings, len(row.Shards))
		for _, shard := range row.Shards {
			held[shard.Name] = health.Holding{Documents: shard.Documents, Bytes: shard.Bytes}
		}
		sizes[keyspace.UserNamespace(row.NS)] = held
	}
	return sizes, err
}

func (s *surveyor) storage(ctx context.Context) (map[string]health.Storage, error) {
	type stats struct {
		// Raw is keyed by each shard's seed list.
		Raw map[string]struct {
			Total int64 `bson:"totalSize,truncate"`
			Free  int64 `bson:"totalFreeStorageSize,truncate"`
		}
	}
	byDatabase, err := mongo.EachOf(ctx, s.Databases, func(ctx context.Context, database string) (stats, error) {
		return mongo.Ask[stats](ctx, s.client, database, mongo.Command("dbStats", bson.E{Key: "freeStorage", Value: 1}))
	})
	storage := make(map[string]health.Storage)
	for _, database := range byDatabase {
		for seed, disk := range database.Raw {
			if i := slices.IndexFunc(s.Topology, func(shard catalog.Shard) bool { return strings.HasPrefix(seed, shard.Set()+"/") }); i >= 0 {
				sum := storage[s.Topology[i].Name]
				storage[s.Topology[i].Name] = health.Storage{Bytes: sum.Bytes + disk.Total, Reclaimable: sum.Reclaimable + disk.Free}
			}
		}
	}
	return storage, err
}

// shardIndexes passes over a collection on one shard, where there is nothing to compare.
func (s *surveyor) shardIndexes(ctx context.Context) (health.ByCollection[[]catalog.ShardIndexes], error) {
	isSpread := func(c catalog.CollectionState) bool {
		return len(s.Chunks.Value[c.Namespace]) > 1 && s.isReachable(c.Namespace)
	}
	return eachSharded(ctx, s, isSpread, func(ctx context.Context, c catalog.CollectionState) ([]catalog.ShardIndexes, error) {
		err := mongo.IndexesByShard(ctx, s.client, &c)
		// A shard that has given up its last chunk keeps its old indexes, to no effect.
		return slices.DeleteFunc(c.Contents.ByShard, func(shard catalog.ShardIndexes) bool { return s.Chunks.Value[c.Namespace][shard.Shard].All == 0 }), err
	})
}

// mayHoldDocuments is true too of a collection whose size could not be read.
func (s *surveyor) mayHoldDocuments(c catalog.CollectionState) bool {
	held, known := s.Sizes.Value[c.Namespace]
	return s.isReachable(c.Namespace) && (!known || held.Total().Documents > 0)
}

// unzoned looks into the gaps between zone ranges, which takes the key's index.
func (s *surveyor) unzoned(ctx context.Context) (health.ByCollection[[]keyspace.Range], error) {
	canProbe := func(c catalog.CollectionState) bool {
		_, indexed := catalog.Contents{Indexes: s.Indexes[c.Namespace]}.KeyIndex(c.Sharding.Key)
		return mongo.IsZoned(c) && indexed && s.mayHoldDocuments(c)
	}
	return eachSharded(ctx, s, canProbe, func(ctx context.Context, c catalog.CollectionState) ([]keyspace.Range, error) {
		err := s.client.Probe(ctx, &c, c.Sharding.Key, health.Gaps(c))
		return c.Occupied, err
	})
}

func (s *surveyor) keys(ctx context.Context) (health.ByCollection[keycheck.Report], error) {
	var largest []keyspace.Namespace
	for _, c := range s.Sharded() {
		if len(s.Topology) > 1 && s.mayHoldDocuments(c) {
			largest = append(largest, c.Namespace)
		}
	}
	slices.SortFunc(largest, s.LargestFirst)
	largest = largest[:min(len(largest), judgedKeys)]
	isLarge := func(c catalog.CollectionState) bool { return slices.Contains(largest, c.Namespace) }
	return eachSharded(ctx, s, isLarge, func(ctx context.Context, c catalog.CollectionState) (_ keycheck.Report, err error) {
		// The sample must know of a collation.
		if err := mongo.Options(ctx, s.client, &c); err != nil {
			return keycheck.Report{}, err
		}
		c.Contents.Size.Bytes = s.Sizes.Value[c.Namespace].Total().Bytes
		subject := keycheck.Subject{Spec: catalog.ShardKey{Key: c.Sharding.Key, TimeSeries: c.TimeSeries}, Now: c, ChunkSizeBytes: s.ChunkSizeOf(c.Sharding)}
		// The key is in use, so a field that is missing counts as the null that the shards see.
		subject.Declared.Accept = map[keycheck.Rule]string{keycheck.AbsentField: "in use"}
		subject.Sample, err = sample.Draw(ctx, s.client, c, sample.Request{Fields: subject.FieldsToSample(), Size: keySample})
		return keycheck.Judge(subject), err
	})
}
