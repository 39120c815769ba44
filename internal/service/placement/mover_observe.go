package placement

import (
	"context"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeMoves reads a collection, and measures as many ranges as its next round needs.
func observeMoves(ctx context.Context, client *mongo.Client, now *moverState, namespace keyspace.Namespace, zonesOnly bool) (f forecast, err error) {
	now.CollectionState, err = client.Collection(ctx, namespace, mongo.Shards, mongo.ZoneRanges, mongo.Chunks, mongo.BalancerSettings)
	if err != nil || now.Sharding == nil {
		return f, err
	}
	var shares []catalog.Share
	err = mongo.Together(ctx,
		func(ctx context.Context) (err error) {
			if !now.isInternal() {
				shares, err = client.Shares(ctx, now.CollectionState)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			now.ChunkSize, err = client.EffectiveChunkSize(ctx, now.CollectionState)
			return err
		},
		func(ctx context.Context) (err error) {
			if !zonesOnly {
				now.Jumbo, err = client.JumboChunks(ctx, now.CollectionState)
			}
			return err
		})
	if err != nil {
		return f, err
	}
	now.Time, now.Held = time.Now(), make(map[string]int64)
	for _, share := range shares {
		now.Held[share.Shard] = share.Bytes
		now.Documents += share.Documents
	}
	if f = now.forecast(zonesOnly); len(f.moves) > 0 {
		if now.Departures, err = client.Departures(ctx, now.CollectionState); err != nil {
			return f, err
		}
	}
	if len(now.Departures) > 0 {
		f = now.forecast(zonesOnly)
	}
	// A range that turns out to be empty gives way to another, so each pass looks further.
	for limit := movesPerRound; len(now.unmeasured(f, movesPerRound)) > 0; limit *= 2 {
		if err := now.measure(ctx, client, now.unmeasured(f, limit)); err != nil {
			return f, err
		}
		f = now.forecast(zonesOnly)
	}
	return f, nil
}

func (s moverState) bytes() (total int64) {
	for _, held := range s.Held {
		total += held
	}
	return total
}

// measure counts index keys, and stops once a range is known to need more than one move.
func (s moverState) measure(ctx context.Context, client *mongo.Client, ranges []keyspace.Range) error {
	// No built-in role may read the server's sessions. If a range of them is too large, the server says so.
	if s.isInternal() {
		for _, r := range ranges {
			s.sizes[r.Canonical()] = 1
		}
		return nil
	}
	documentSize := max(s.bytes()/max(s.Documents, 1), 1)
	limit := s.largestMove()/documentSize + 1
	sizes, err := mongo.InParallel(ctx, ranges, func(ctx context.Context, r keyspace.Range) (catalog.Size, error) {
		return client.RangeSize(ctx, s.CollectionState, r, limit)
	})
	for i := 0; i < len(ranges) && err == nil; i++ {
		s.sizes[ranges[i].Canonical()] = sizes[i].Documents * documentSize
	}
	return err
}
