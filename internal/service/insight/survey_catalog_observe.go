package insight

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// routerSilence is several of the pings that a live mongos sends.
const routerSilence = 90 * time.Second

func (s *surveyor) routers(ctx context.Context) (map[string]string, error) {
	type router struct {
		Host    string `bson:"_id"`
		Version string `bson:"mongoVersion"`
	}
	live, err := mongo.FindConfig[router](ctx, s.client, "mongos", mongo.Doc("$expr", mongo.Doc("$gt", bson.A{"$ping", mongo.Doc("$subtract", bson.A{"$$NOW", routerSilence.Milliseconds()})})))
	versions := make(map[string]string, len(live))
	for _, router := range live {
		versions[router.Host] = router.Version
	}
	return versions, err
}

func (s *surveyor) fcv(ctx context.Context) (string, error) {
	fcv, err := s.client.FeatureCompatibility(ctx)
	if !mongo.HasCode(err, mongo.CodeUnauthorized) {
		return fcv.Version, err
	}
	// Few roles may read its document, but the config servers tell it to clusterMonitor.
	reply, directErr := mongo.AskSet[struct {
		FCV mongo.FeatureCompatibility `bson:"featureCompatibilityVersion"`
	}](ctx, s.client, catalog.ConfigServers, mongo.Command("getParameter", bson.E{Key: "featureCompatibilityVersion", Value: 1}))
	if directErr != nil {
		return "", err
	}
	return reply.FCV.Version, nil
}

func primaries(ctx context.Context, c *mongo.Client) (map[string]string, error) {
	databases, err := mongo.FindConfig[struct {
		Name    string `bson:"_id"`
		Primary string
	}](ctx, c, "databases", nil)
	byName := make(map[string]string, len(databases))
	for _, database := range databases {
		byName[database.Name] = database.Primary
	}
	return byName, err
}

// chunks joins the counts to the names here, as the server would scan the collections once for each count.
func (s *surveyor) chunks(ctx context.Context) (health.ByCollection[map[string]health.Chunks], error) {
	entries, err := mongo.FindConfig[struct {
		Name string `bson:"_id"`
		UUID bson.Binary
	}](ctx, s.client, "collections", nil, bson.E{Key: "projection", Value: mongo.Doc("uuid", 1)})
	if err != nil {
		return nil, err
	}
	names := make(map[string]keyspace.Namespace, len(entries))
	for _, entry := range entries {
		names[string(entry.UUID.Data)] = keyspace.UserNamespace(entry.Name)
	}
	counts, err := mongo.Aggregate[struct {
		Of struct {
			UUID  bson.Binary
			Shard string
		} `bson:"_id"`
		All, Jumbo int
	}](ctx, s.client, keyspace.Namespace{Database: "config", Collection: "chunks"}, mongo.Doc("$group", bson.D{
		{Key: "_id", Value: bson.D{{Key: "uuid", Value: "$uuid"}, {Key: "shard", Value: "$shard"}}},
		{Key: "all", Value: mongo.Doc("$sum", 1)},
		{Key: "jumbo", Value: mongo.Doc("$sum", mongo.Doc("$cond", bson.A{"$jumbo", 1, 0}))},
	}))
	chunks := make(health.ByCollection[map[string]health.Chunks])
	for _, count := range counts {
		if name, known := names[string(count.Of.UUID.Data)]; known {
			if chunks[name] == nil {
				chunks[name] = make(map[string]health.Chunks)
			}
			chunks[name][count.Of.Shard] = health.Chunks{All: count.All, Jumbo: count.Jumbo}
		}
	}
	return chunks, err
}

// misplaced holds the chunks of only a few collections at a time.
func (s *surveyor) misplaced(ctx context.Context) (health.ByCollection[int], error) {
	return eachSharded(ctx, s, mongo.IsZoned, func(ctx context.Context, state catalog.CollectionState) (int, error) {
		err := mongo.Chunks(ctx, s.client, &state)
		return len(state.MisplacedChunks()), err
	})
}

// applying takes a swap to be interrupted unless its owner can be seen to be connected.
func (s *surveyor) applying(ctx context.Context) health.ByCollection[bool] {
	running, _ := eachSharded(ctx, s, catalog.CollectionState.Swapping, func(ctx context.Context, state catalog.CollectionState) (bool, error) {
		if owner := state.Swaps()[0].Owner; owner != "" {
			return s.client.IsConnected(ctx, owner)
		}
		return false, nil
	})
	return running
}
