package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// How a rebalance moves documents.
const (
	methodAuto    = "auto"
	methodMove    = "move"
	methodReshard = "reshard"
)

// The rates are those of BenchmarkRebalanceMethods, which the guide "Performance" gives with their method.
const (
	movedPerSecond     = 20_000
	reshardedPerSecond = 43_000
	// reshardFloor is the server's minimum for any reshard.
	reshardFloor = 5 * time.Minute
)

// reshardIsFaster compares the two methods' times. Shards move documents in pairs, side by side.
func (s moverState) reshardIsFaster(f forecast) bool {
	var givers, takers int
	for shard, after := range f.held {
		if after < s.Held[shard] {
			givers++
		} else if after > s.Held[shard] {
			takers++
		}
	}
	moving := float64(s.Documents) * float64(f.bytes) / float64(max(s.bytes(), 1))
	moves := moving / movedPerSecond / float64(max(min(givers, takers), 1))
	return moves > max(reshardFloor.Seconds(), float64(s.Documents)/reshardedPerSecond)
}

// planReshard is done at once unless the collection is to be resharded, or is being.
func (t *task) planReshard(ctx context.Context, client *mongo.Client, method string, now moverState, f forecast) (r round, err error) {
	switch {
	case now.Sharding.Resharding != "":
		t.resharded = cmp.Or(t.resharded, now.Sharding)
		return round{waiting: fmt.Sprintf("the reshard of %s (%s)", now.Namespace, now.Sharding.Resharding)}, nil
	case t.resharded != nil && !t.resharded.UUID.Equal(now.Sharding.UUID):
		return restoreChunkSize(*t.resharded, now), nil
	case method != methodReshard && (method != methodAuto || now.Sharding.AutoMergeOff || !now.reshardIsFaster(f)):
		return r, nil
	}
	err = checkReshard(ctx, client, &now, f)
	if _, refused := errors.AsType[*plan.Refusal](err); refused && method == methodAuto {
		return r, nil
	} else if err != nil {
		return r, err
	}
	t.resharded = now.Sharding
	// Ranges will hold other documents on other shards.
	*t.memory = *newMoverMemory()
	step := ReshardStep(now.CollectionState, now.Sharding.Key, governing(now.Ranges, now.CollectionState), len(now.Topology.Open()))
	step.Command, step.Lanes = append(step.Command, plan.Field("forceRedistribution", true)), now.Topology.Names()
	step.OnDone = func() { t.memory.moved += now.bytes() }
	cost := RewriteCost(now.Contents)
	if now.Sharding.AutoMergeOff {
		cost += " Its pre-split is lost, until the next apply makes again what it can."
	}
	return round{steps: []plan.Step{step.WithWarning(now.Namespace.String()+" will be resharded", "It keeps its key and its zone ranges. %s", cost)}}, nil
}

// restoreChunkSize puts back what a reshard drops.
func restoreChunkSize(before catalog.Sharding, now moverState) (r round) {
	if before.ChunkSizeBytes > 0 && now.Sharding.ChunkSizeBytes == 0 {
		r.steps = append(r.steps, plan.Admin("restore the chunk size of "+now.Namespace.String(),
			plan.Field("configureCollectionBalancing", now.Stored().String()), plan.Field("chunkSize", before.ChunkSizeBytes>>20)))
	}
	return r
}

func checkReshard(ctx context.Context, client *mongo.Client, now *moverState, f forecast) error {
	refuse := func(format string, args ...any) error {
		return plan.Refuse("method", now.Namespace.String()+" cannot be resharded", format+` Use method = "move".`, args...)
	}
	if err := client.Require(ctx, mongo.Redistribution, "method"); err != nil {
		return err
	}
	if now.Sharding.Unique || now.TimeSeries != nil {
		return refuse("Its key is unique, or it is a time series.")
	}
	if err := client.Fill(ctx, &now.CollectionState, mongo.Contents); err != nil {
		return err
	}
	if err := mongo.IndexesByShard(ctx, client, &now.CollectionState); err != nil {
		return err
	}
	if uneven := now.Contents.UnevenIndexes(); len(uneven) > 0 {
		return refuse("Its shards differ in the indexes %s, and a reshard would keep one shard's.", wording.List(uneven))
	}
	if halfway := now.Contents.HalfUniqueIndexes(); len(halfway) > 0 {
		return refuse("The copy would fail on any duplicate in %s, which is halfway to being unique.", wording.List(halfway))
	}
	free, err := client.FreeDisk(ctx)
	if err != nil {
		return err
	}
	for _, shard := range now.Topology.Open() {
		if needed := now.diskToReshard(f, shard.Name); free[shard.Set()] < needed {
			return refuse("%s needs %s of spare disk, and has %s.", shard.Name, wording.Bytes(needed), wording.Bytes(free[shard.Set()]))
		}
	}
	return nil
}

// diskToReshard is twice the shard's coming share of the documents and their indexes, as MongoDB advises.
func (s moverState) diskToReshard(f forecast, shard string) int64 {
	share := max(float64(f.held[shard])/float64(max(s.bytes(), 1)), 1/float64(len(s.Topology.Open())))
	return int64(2 * share * float64(s.Contents.Size.Bytes+s.Contents.Size.IndexBytes))
}
