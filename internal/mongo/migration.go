package mongo

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const (
	codeOperationFailed = 96
	codeChunkTooBig     = 153
)

// obstacleIn is zero for any other error. A pending clean-up has no code of its own,
// and releases differ in the code with which they refuse a split.
func obstacleIn(step plan.Step, err error) plan.Obstacle {
	switch {
	case HasCode(err, CodeUnauthorized):
		return plan.Denied
	case HasCode(err, codeOperationFailed) && strings.Contains(err.Error(), "orphan"):
		return plan.CleanupPending
	case HasCode(err, codeChunkTooBig), step.Name() == "split" && isRefusal(err):
		return plan.Indivisible
	}
	return 0
}

// holdShards waits until the run's other resources have no migration on the step's shards.
// The server would refuse a second one, and each refusal costs a new plan.
func (j Job) holdShards(ctx context.Context, step plan.Step) (release func(), err error) {
	var held []*semaphore.Weighted
	release = func() {
		for _, lock := range held {
			lock.Release(1)
		}
	}
	if step.Kind != plan.Migration || j.ShardLock == nil {
		return release, nil
	}
	for _, shard := range slices.Sorted(slices.Values(step.Lanes)) {
		lock := j.ShardLock(shard)
		if err := lock.Acquire(ctx, 1); err != nil {
			return release, err
		}
		held = append(held, lock)
	}
	return release, nil
}

// Departures lists the collection's ranges that left a shard so recently that, under
// the server's default delay, the shard has yet to delete its copy.
func (c *Client) Departures(ctx context.Context, state catalog.CollectionState) ([]catalog.Departure, error) {
	if _, err := c.open(ctx); err != nil {
		return nil, err
	}
	delay := 15 * time.Minute
	if c.server.Version.Has(hourlyCleanup) {
		delay = time.Hour
	}
	age := Doc("$subtract", bson.A{"$$NOW", "$time"})
	rows, err := Aggregate[struct {
		AgeMS   int64
		Details struct {
			Min, Max bson.Raw
			From     string
		}
	}](ctx, c, keyspace.Namespace{Database: "config", Collection: "changelog"},
		Doc("$match", bson.D{{Key: "what", Value: "moveChunk.commit"}, {Key: "ns", Value: state.Stored().String()}}),
		Doc("$project", bson.D{{Key: "details", Value: 1}, {Key: "agems", Value: age}}),
		Doc("$match", Doc("agems", Doc("$lt", delay.Milliseconds()))))
	departures := make([]catalog.Departure, len(rows))
	for i, row := range rows {
		departures[i] = catalog.Departure{
			Chunk:   catalog.Chunk{Range: rangeOf(row.Details.Min, row.Details.Max), Shard: row.Details.From},
			Cleanup: time.Now().Add(delay - time.Duration(row.AgeMS)*time.Millisecond),
		}
	}
	return departures, err
}

// JumboChunks lists, in key order, the chunks that the balancer has flagged and now skips.
func (c *Client) JumboChunks(ctx context.Context, state catalog.CollectionState) ([]keyspace.Range, error) {
	chunks, err := FindConfig[struct{ Min, Max bson.Raw }](ctx, c, "chunks", bson.D{{Key: "uuid", Value: state.Sharding.UUID}, {Key: "jumbo", Value: true}}, sortBy("min"))
	ranges := make([]keyspace.Range, len(chunks))
	for i, chunk := range chunks {
		ranges[i] = rangeOf(chunk.Min, chunk.Max)
	}
	return ranges, err
}

// LockWorker is the operation that a shard runs while fsync has it locked.
const LockWorker = "fsyncLockWorker"

// BackupLocks lists the shards that fsync has locked.
func (c *Client) BackupLocks(ctx context.Context) (shards []string, err error) {
	rows, err := AggregateAdmin[struct{ Shard string }](ctx, c,
		Doc("$currentOp", Doc("allUsers", true)), Doc("$match", Doc("desc", LockWorker)), Doc("$project", Doc("shard", 1)))
	for _, row := range rows {
		shards = append(shards, row.Shard)
	}
	return shards, err
}

// Shares is how a sharded collection's documents lie over the shards of its topology.
func (c *Client) Shares(ctx context.Context, state catalog.CollectionState) ([]catalog.Share, error) {
	stats, err := c.collectionStats(ctx, state.Namespace)
	state.Ranges = nil
	return sharesOf(state, nil, stats), err
}

// FreeDisk has the bytes free on each shard, by its replica set's name. A shard gives them only for a database that it has.
func (c *Client) FreeDisk(ctx context.Context) (map[string]int64, error) {
	reply, err := Ask[struct {
		Raw map[string]struct {
			Used  int64 `bson:"fsUsedSize,truncate"`
			Total int64 `bson:"fsTotalSize,truncate"`
		}
	}](ctx, c, "admin", Command("dbStats"))
	free := make(map[string]int64)
	for seed, disk := range reply.Raw {
		if set, _, _ := strings.Cut(seed, "/"); disk.Total > 0 {
			free[set] = disk.Total - disk.Used
		}
	}
	return free, err
}

// RefusedForCleanup lists the collections of which a range could not leave the shard in the
// last minute, as its recipient had yet to delete an earlier copy.
func (c *Client) RefusedForCleanup(ctx context.Context, shard string) ([]string, error) {
	return c.DistinctConfig(ctx, "changelog", "ns", bson.D{
		{Key: "details.from", Value: shard},
		{Key: "details.errmsg", Value: bson.Regex{Pattern: "orphan"}},
		{Key: "$expr", Value: Doc("$lt", bson.A{Doc("$subtract", bson.A{"$$NOW", "$time"}), time.Minute.Milliseconds()})},
	})
}
