package cluster

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// routerSilence is several of the pings that a live mongos sends.
const routerSilence = 90 * time.Second

// Survey reads what the health rules need. Only the catalog must be readable:
// any other failure is noted beside the figure that it withheld.
func (c *Client) Survey(ctx context.Context) (survey health.Survey, err error) {
	if survey.Inventory, err = c.catalog(ctx); err != nil {
		return survey, err
	}
	sharded := survey.Sharded()
	finishAll(append(c.inventoryReads(ctx, &survey.Inventory),
		func() { survey.Routers.Value, survey.Routers.Err = c.liveRouters(ctx) },
		func() { survey.Jumbo.Value, survey.Jumbo.Err = c.jumboChunks(ctx) },
		func() { survey.Misplaced.Value, survey.Misplaced.Err = c.misplacedChunks(ctx, sharded) },
		func() { survey.Bytes.Value, survey.Bytes.Err = c.ownedBytes(ctx) },
		func() { survey.Storage.Value, survey.Storage.Err = c.storage(ctx, survey.Databases, survey.Topology) },
	)...)
	for _, err := range []error{survey.IndexesErr, survey.Bytes.Err} {
		if hasCode(err, codeNoPrimary) {
			survey.Outage = err
		}
	}
	return survey, nil
}

func (c *Client) liveRouters(ctx context.Context) (map[string]string, error) {
	type router struct {
		Host    string `bson:"_id"`
		Version string `bson:"mongoVersion"`
	}
	live, err := findConfig[router](ctx, c, "mongos", doc("$expr", doc("$gt", bson.A{"$ping", doc("$subtract", bson.A{"$$NOW", routerSilence.Milliseconds()})})))
	versions := make(map[string]string, len(live))
	for _, router := range live {
		versions[router.Host] = router.Version
	}
	return versions, err
}

func (c *Client) jumboChunks(ctx context.Context) (map[keyspace.Namespace]int, error) {
	tallies, err := c.tallyChunks(ctx, doc("jumbo", true))
	counts := make(map[keyspace.Namespace]int)
	for _, tally := range tallies {
		counts[keyspace.UserNamespace(tally.Collection.ID)] += tally.Jumbo
	}
	return counts, err
}

// misplacedChunks holds the chunks of only a few collections at a time.
func (c *Client) misplacedChunks(ctx context.Context, sharded []change.CollectionState) (map[keyspace.Namespace]int, error) {
	var zoned []keyspace.Namespace
	states := make(map[keyspace.Namespace]change.CollectionState)
	for _, state := range sharded {
		if isZoned(state) {
			zoned, states[state.Namespace] = append(zoned, state.Namespace), state
		}
	}
	return eachOf(ctx, zoned, func(ctx context.Context, namespace keyspace.Namespace) (int, error) {
		state := states[namespace]
		err := Chunks(ctx, c, &state)
		return len(state.MisplacedChunks()), err
	})
}

func (c *Client) ownedBytes(ctx context.Context) (map[keyspace.Namespace]map[string]int64, error) {
	type row struct {
		NS     string
		Shards []struct {
			ShardName      string
			OwnedSizeBytes int64 `bson:"ownedSizeBytes,truncate"`
		}
	}
	rows, err := askAll[row](ctx, c, "admin", command("aggregate", wholeCursor,
		bson.E{Key: "pipeline", Value: []bson.D{doc("$shardedDataDistribution", bson.D{})}}))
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

func (c *Client) storage(ctx context.Context, databases []string, topology change.Topology) (map[string]health.Storage, error) {
	type stats struct {
		// Raw is keyed by each shard's seed list.
		Raw map[string]struct {
			Total int64 `bson:"totalSize,truncate"`
			Free  int64 `bson:"totalFreeStorageSize,truncate"`
		}
	}
	byDatabase, err := eachOf(ctx, databases, func(ctx context.Context, database string) (stats, error) {
		return ask[stats](ctx, c, database, command("dbStats", bson.E{Key: "freeStorage", Value: 1}))
	})
	storage := make(map[string]health.Storage)
	for _, database := range byDatabase {
		for seed, disk := range database.Raw {
			if i := slices.IndexFunc(topology, func(s change.Shard) bool { return strings.HasPrefix(seed, s.Set()+"/") }); i >= 0 {
				sum := storage[topology[i].Name]
				storage[topology[i].Name] = health.Storage{Bytes: sum.Bytes + disk.Total, Reclaimable: sum.Reclaimable + disk.Free}
			}
		}
	}
	return storage, err
}
