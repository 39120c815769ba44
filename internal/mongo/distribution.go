package mongo

import (
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// IsZoned reports whether the collection has zone ranges.
func IsZoned(state catalog.CollectionState) bool { return len(state.Ranges) > 0 }

// Distribution reads how a sharded collection lies over the shards, from the
// catalog and the shards' statistics alone.
func (c *Client) Distribution(ctx context.Context, namespace keyspace.Namespace) (catalog.Distribution, error) {
	now, err := c.Collection(ctx, namespace, Shards, ZoneRanges)
	if err != nil {
		return catalog.Distribution{}, err
	}
	if now.Sharding == nil {
		return catalog.Distribution{}, plan.NotSharded(now)
	}
	var (
		tallies []ChunkTally
		stats   []shardStats
		verdict struct{ BalancerCompliant bool }
	)
	stored := now.Stored().String()
	reads := []func(context.Context) error{
		func(ctx context.Context) (err error) {
			tallies, err = c.TallyChunks(ctx, Doc("uuid", now.Sharding.UUID))
			return err
		},
		func(ctx context.Context) (err error) {
			stats, err = c.collectionStats(ctx, namespace)
			return err
		},
		func(ctx context.Context) (err error) {
			verdict, err = Ask[struct{ BalancerCompliant bool }](ctx, c, "admin", Doc("balancerCollectionStatus", stored))
			return err
		},
	}
	if IsZoned(now) {
		reads = append(reads, func(ctx context.Context) error { return Chunks(ctx, c, &now) })
	}
	if err := Together(ctx, reads...); err != nil {
		return catalog.Distribution{}, err
	}
	return catalog.Distribution{Shares: sharesOf(now, tallies, stats), Balanced: verdict.BalancerCompliant}, nil
}

func sharesOf(now catalog.CollectionState, tallies []ChunkTally, stats []shardStats) []catalog.Share {
	byShard := make(map[string]catalog.Share)
	for _, shard := range stats {
		share := shard.share()
		byShard[shard.Shard] = share
	}
	for _, tally := range tallies {
		share := byShard[tally.Shard]
		share.Chunks, share.Jumbo = int64(tally.Chunks), int64(tally.Jumbo)
		byShard[tally.Shard] = share
	}
	misplaced := make(map[string]int64)
	for _, chunk := range now.MisplacedChunks() {
		misplaced[chunk.Shard]++
	}
	shares := make([]catalog.Share, len(now.Topology))
	for i, name := range now.Topology.Names() {
		shares[i] = byShard[name]
		shares[i].Shard, shares[i].Misplaced = name, misplaced[name]
	}
	return shares
}
