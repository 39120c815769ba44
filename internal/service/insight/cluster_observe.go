package insight

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// routerSilence is several of the pings that a live mongos sends.
const routerSilence = 90 * time.Second

// observeSurvey reads what the health rules need. Only the catalog must be readable:
// any other failure is noted beside the figure that it withheld.
func observeSurvey(ctx context.Context, c *mongo.Client) (survey health.Survey, err error) {
	if survey.Inventory, err = c.Catalog(ctx); err != nil {
		return survey, err
	}
	sharded := survey.Sharded()
	mongo.FinishAll(append(c.InventoryReads(ctx, &survey.Inventory),
		func() { survey.Routers.Value, survey.Routers.Err = liveRouters(ctx, c) },
		func() { survey.Jumbo.Value, survey.Jumbo.Err = jumboChunks(ctx, c) },
		func() { survey.Misplaced.Value, survey.Misplaced.Err = misplacedChunks(ctx, c, sharded) },
		func() { survey.Bytes.Value, survey.Bytes.Err = ownedBytes(ctx, c) },
		func() {
			survey.Storage.Value, survey.Storage.Err = observeStorage(ctx, c, survey.Databases, survey.Topology)
		},
	)...)
	for _, err := range []error{survey.IndexesErr, survey.Bytes.Err} {
		if mongo.HasCode(err, mongo.CodeNoPrimary) {
			survey.Outage = err
		}
	}
	return survey, nil
}

func liveRouters(ctx context.Context, c *mongo.Client) (map[string]string, error) {
	type router struct {
		Host    string `bson:"_id"`
		Version string `bson:"mongoVersion"`
	}
	live, err := mongo.FindConfig[router](ctx, c, "mongos", mongo.Doc("$expr", mongo.Doc("$gt", bson.A{"$ping", mongo.Doc("$subtract", bson.A{"$$NOW", routerSilence.Milliseconds()})})))
	versions := make(map[string]string, len(live))
	for _, router := range live {
		versions[router.Host] = router.Version
	}
	return versions, err
}

func jumboChunks(ctx context.Context, c *mongo.Client) (map[keyspace.Namespace]int, error) {
	tallies, err := c.TallyChunks(ctx, mongo.Doc("jumbo", true))
	counts := make(map[keyspace.Namespace]int)
	for _, tally := range tallies {
		counts[keyspace.UserNamespace(tally.Collection.ID)] += tally.Jumbo
	}
	return counts, err
}

// misplacedChunks holds the chunks of only a few collections at a time.
func misplacedChunks(ctx context.Context, c *mongo.Client, sharded []catalog.CollectionState) (map[keyspace.Namespace]int, error) {
	var zoned []keyspace.Namespace
	states := make(map[keyspace.Namespace]catalog.CollectionState)
	for _, state := range sharded {
		if mongo.IsZoned(state) {
			zoned, states[state.Namespace] = append(zoned, state.Namespace), state
		}
	}
	return mongo.EachOf(ctx, zoned, func(ctx context.Context, namespace keyspace.Namespace) (int, error) {
		state := states[namespace]
		err := mongo.Chunks(ctx, c, &state)
		return len(state.MisplacedChunks()), err
	})
}

func ownedBytes(ctx context.Context, c *mongo.Client) (map[keyspace.Namespace]map[string]int64, error) {
	type row struct {
		NS     string
		Shards []struct {
			ShardName      string
			OwnedSizeBytes int64 `bson:"ownedSizeBytes,truncate"`
		}
	}
	rows, err := mongo.AskAll[row](ctx, c, "admin", mongo.Command("aggregate", mongo.WholeCursor,
		bson.E{Key: "pipeline", Value: []bson.D{mongo.Doc("$shardedDataDistribution", bson.D{})}}))
	bytes := make(map[keyspace.Namespace]map[string]int64, len(rows))
	for _, row := range rows {
		byShard := make(map[string]int64, len(row.Shards))
		for _, shard := range row.Shards {
			byShard[shard.ShardName] = shard.OwnedSizeBytes
		}
		bytes[keyspace.UserNamespace(row.NS)] = byShard
	}
	return bytes, err
}

func observeStorage(ctx context.Context, c *mongo.Client, databases []string, topology catalog.Topology) (map[string]health.Storage, error) {
	type stats struct {
		// Raw is keyed by each shard's seed list.
		Raw map[string]struct {
			Total int64 `bson:"totalSize,truncate"`
			Free  int64 `bson:"totalFreeStorageSize,truncate"`
		}
	}
	byDatabase, err := mongo.EachOf(ctx, databases, func(ctx context.Context, database string) (stats, error) {
		return mongo.Ask[stats](ctx, c, database, mongo.Command("dbStats", bson.E{Key: "freeStorage", Value: 1}))
	})
	storage := make(map[string]health.Storage)
	for _, database := range byDatabase {
		for seed, disk := range database.Raw {
			if i := slices.IndexFunc(topology, func(s catalog.Shard) bool { return strings.HasPrefix(seed, s.Set()+"/") }); i >= 0 {
				sum := storage[topology[i].Name]
				storage[topology[i].Name] = health.Storage{Bytes: sum.Bytes + disk.Total, Reclaimable: sum.Reclaimable + disk.Free}
			}
		}
	}
	return storage, err
}
