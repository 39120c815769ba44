package placement

import (
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// observe reads what a change from the stored ranges to the wanted ones touches.
func (s zoneRangesSpec) observe(ctx context.Context, client *mongo.Client) (now rangesState, err error) {
	now.Client = client.Name()
	now.CollectionState, err = client.Collection(ctx, s.Namespace, mongo.Contents, mongo.Shards, mongo.ZoneRanges, mongo.Chunks, mongo.BalancerSettings)
	if err != nil {
		return now, err
	}
	for _, swap := range now.Swaps() {
		if swap.Owner != "" && swap.Owner != now.Client && !now.RivalSwaps {
			if now.RivalSwaps, err = client.IsConnected(ctx, swap.Owner); err != nil {
				return now, err
			}
		}
	}
	diff := s.diff(now.CollectionState)
	if series := now.TimeSeries; series != nil && now.ShardedOn(s.Key) && s.Key.Index(series.TimeField) < 0 {
		version, err := client.Version(ctx)
		if now.TakesNoRanges = !version.Has(mongo.MetaOnlyZoneRanges); err != nil {
			return now, err
		}
	}
	if len(diff.Add) > 0 {
		err = client.Fill(ctx, &now.CollectionState, mongo.KeyValues(s.Key))
	}
	if err != nil || !now.ShardedOn(s.Key) || s.Partial {
		return now, err
	}
	if err := client.Probe(ctx, &now.CollectionState, s.Key, diff.arriving(now.CollectionState)); err != nil {
		return now, err
	}
	err = ObserveFreed(ctx, client, &now.CollectionState, diff.freed(now.CollectionState))
	return now, err
}

// ObserveFreed finds which of some sorted ranges hold documents, and measures the first few of those.
func ObserveFreed(ctx context.Context, client *mongo.Client, now *catalog.CollectionState, freed []keyspace.ZoneRange) error {
	if len(freed) == 0 {
		return nil
	}
	// Two interrupted swaps can record ranges that overlap, which one probe cannot take.
	var batches [][]keyspace.Range
	for i, r := range freed {
		if i == 0 || freed[i-1].Overlaps(r.Range) {
			batches = append(batches, nil)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], r.Range)
	}
	for _, batch := range batches {
		if err := client.Probe(ctx, now, now.Sharding.Key, batch); err != nil {
			return err
		}
	}
	now.Sizes = make(map[string]catalog.Size)
	for _, r := range freed {
		if now.HoldsDocuments(r.Range) && len(now.Sizes) < plan.LossesShown {
			// The figure only informs: without it the refusal still stands.
			now.Sizes[r.Canonical()], _ = client.RangeSize(ctx, *now, r.Range, countLimit)
		}
	}
	return nil
}
