package cluster

import (
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func isZoned(state change.CollectionState) bool { return len(state.Ranges) > 0 }

// Distribution reads how a sharded collection lies over the shards, from the
// catalog and the shards' statistics alone.
func (c *Client) Distribution(ctx context.Context, namespace keyspace.Namespace) (health.Distribution, error) {
	now, err := c.Collection(ctx, namespace, Shards, ZoneRanges)
	if err != nil {
		return health.Distribution{}, err
	}
	if now.Sharding == nil {
		return health.Distribution{}, now.NotSharded()
	}
	var (
		tallies []chunkTally
		stats   []shardStats
		verdict struct{ BalancerCompliant bool }
	)
	stored := now.Stored().String()
	reads := []func(context.Context) error{
		func(ctx context.Context) (err error) {
			tallies, err = c.tallyChunks(ctx, doc("uuid", now.Sharding.UUID))
			return err
		},
		func(ctx context.Context) (err error) {
			stats, err = c.collectionStats(ctx, namespace)
			return err
		},
		func(ctx context.Context) (err error) {
			verdict, err = ask[struct{ BalancerCompliant bool }](ctx, c, "admin", doc("balancerCollectionStatus", stored))
			return err
		},
	}
	if isZoned(now) {
		reads = append(reads, func(ctx context.Context) error { return Chunks(ctx, c, &now) })
	}
	if err := together(ctx, reads...); err != nil {
		return health.Distribution{}, err
	}
	return health.Distribution{Shares: sharesOf(now, tallies, stats), Balanced: verdict.BalancerCompliant}, nil
}

func sharesOf(now change.CollectionState, tallies []chunkTally, stats []shardStats) []health.Share {
	byShard := make(map[string]health.Share)
	for _, shard := range stats {
		share := health.Share{Documents: shard.Count - shard.Orphans, Orphans: shard.Orphans, Reclaimable: shard.FreeBytes}
		share.Bytes = shard.Bytes - shard.Bytes/max(shard.Count, 1)*shard.Orphans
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
	shares := make([]health.Share, len(now.Topology))
	for i, name := range now.Topology.Names() {
		shares[i] = byShard[name]
		shares[i].Shard, shares[i].Misplaced = name, misplaced[name]
	}
	return shares
}
