package settings

import (
	"cmp"
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// readCompatibility asks the config servers or the plain set: clusterMonitor may, and mongos does not answer it on every release.
func readCompatibility(ctx context.Context, c *mongo.Client) (compatibility, error) {
	target, err := c.TargetOf(ctx, "")
	if err != nil {
		return compatibility{}, err
	}
	reply, err := mongo.AskSet[struct {
		Stored compatibility `bson:"featureCompatibilityVersion"`
	}](ctx, c, cmp.Or(target, &plan.Target{Shard: catalog.ConfigServers}).Shard, mongo.Command("getParameter", plan.Field("featureCompatibilityVersion", 1)))
	return reply.Stored, err
}

func observeCompatibility(ctx context.Context, c *mongo.Client) (now compatibilityState, err error) {
	if now.Target, err = c.TargetOf(ctx, ""); err != nil {
		return now, err
	}
	if now.Stored, err = readCompatibility(ctx, c); err != nil {
		return now, err
	}
	version, err := c.Version(ctx)
	if now.Binaries = (series{version.Major, version.Minor}); err != nil || now.Target != nil {
		return now, err
	}
	topology, err := c.Topology(ctx)
	if _, now.HasConfigShard = topology.Shard(catalog.ConfigServers); err != nil {
		return now, err
	}
	// A live mongos pings every 30 seconds.
	recently := mongo.Doc("$subtract", bson.A{"$$NOW", (90 * time.Second).Milliseconds()})
	now.Routers, err = mongo.FindConfig[router](ctx, c, "mongos", mongo.Doc("$expr", mongo.Doc("$gt", bson.A{"$ping", recently})))
	return now, err
}
