package shardkey

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// codeTooFewValues is analyzeShardKey's answer for a key that it cannot cut into 100 ranges.
const codeTooFewValues = 4952606

// Routing is where the operations that the server sampled would go under a key.
type Routing struct {
	Sampled                                int64
	SingleShard, MultiShard, ScatterGather float64
}

// queryRouting asks the server how key would route the reads and writes that it
// has sampled. It reports false if there are too few values for the server to say.
func queryRouting(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, key keyspace.Key) (reads, writes Routing, ok bool, err error) {
	type sampleSize struct{ Total int64 }
	reply, err := mongo.Ask[struct {
		Reads struct {
			Size          sampleSize `bson:"sampleSize"`
			SingleShard   float64    `bson:"percentageOfSingleShardReads"`
			MultiShard    float64    `bson:"percentageOfMultiShardReads"`
			ScatterGather float64    `bson:"percentageOfScatterGatherReads"`
		} `bson:"readDistribution"`
		Writes struct {
			Size          sampleSize `bson:"sampleSize"`
			SingleShard   float64    `bson:"percentageOfSingleShardWrites"`
			MultiShard    float64    `bson:"percentageOfMultiShardWrites"`
			ScatterGather float64    `bson:"percentageOfScatterGatherWrites"`
		} `bson:"writeDistribution"`
	}](ctx, c, "admin", bson.D{
		{Key: "analyzeShardKey", Value: namespace.String()},
		{Key: "key", Value: key.BSON()},
		// This is the part that needs an index and reads the whole collection.
		{Key: "keyCharacteristics", Value: false},
		{Key: "readWriteDistribution", Value: true},
	})
	if mongo.HasCode(err, codeTooFewValues) {
		return reads, writes, false, nil
	}
	r, w := reply.Reads, reply.Writes
	return Routing{r.Size.Total, r.SingleShard / 100, r.MultiShard / 100, r.ScatterGather / 100},
		Routing{w.Size.Total, w.SingleShard / 100, w.MultiShard / 100, w.ScatterGather / 100}, err == nil, err
}
