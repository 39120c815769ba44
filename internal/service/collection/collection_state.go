package collection

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func (m *collectionModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := client.Collection(ctx, m.Parsed())
	if err != nil {
		return false, err
	}
	importing, sharded := m.Unique.IsNull(), now.Sharding != nil
	showsShard := !m.Shard.IsNull() || importing && now.Moved != nil
	// A plan refreshes every collection, so each reads no more than it shows.
	var parts []mongo.Part
	if sharded {
		parts = append(parts, mongo.SharedIndexes)
	}
	if !sharded || importing || m.hasOptions() {
		parts = append(parts, mongo.Options)
	}
	// The shards carry the mark of a pause that is only part of a swap.
	if sharded && now.Sharding.Paused {
		parts = append(parts, mongo.Shards)
	}
	if showsShard {
		parts = append(parts, mongo.Location)
	}
	if err := client.Fill(ctx, &now, parts...); err != nil || !sharded && (!now.Contents.Exists || now.Contents.View) {
		return false, err
	}
	indexed, err := isKeyIndexed(ctx, client, now)
	if sharded {
		m.Key = attrs.RefreshedKey(ctx, m.Key, now.Sharding.Key)
	} else {
		m.Key = types.ListNull(m.Key.ElementType(ctx))
	}
	if showsShard {
		m.Shard = attrs.TextOrNull(now.Shard)
	}
	m.Unique = types.BoolValue(sharded && now.Sharding.Unique)
	m.Balancing = types.BoolValue(!sharded || now.Balancing())
	m.TimeSeries = refreshedTimeSeries(m.TimeSeries, now.TimeSeries)
	m.KeyIndexed = types.BoolValue(indexed)
	m.refreshOptions(now.Contents.CollectionKind, importing)
	return true, err
}

func (m *collectionModel) Settings() plan.Settings {
	spec, s := m.recorded(), m.optionSettings()
	// change_key_from and move_from are what guard the key and the shard of a collection that a create finds.
	s.AddAdoptable(spec.Key != nil, "key", "the shard key %s", spec.Key)
	s.AddAdoptable(spec.Shard != "", "shard", "this collection on %s", spec.Shard)
	s.Add(spec.Unique, "unique", "a unique shard key")
	s.Add(!spec.Balancing, "balancing", "balancing paused for this collection")
	s.Add(m.KeyIndexed.ValueBool(), "key_indexed", "an index that supports the key")
	if series := spec.TimeSeries; series != nil {
		s.Add(series.Granularity != "", "timeseries", "the granularity %s", series.Granularity)
	}
	return s
}

// listCollections leaves out, and reports, each collection that adoption would write to or cannot name.
func listCollections(ctx context.Context, client *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	all := make(map[keyspace.Namespace]catalog.CollectionState)
	for namespace := range inventory.Indexes {
		all[namespace] = catalog.CollectionState{Namespace: namespace}
	}
	for _, c := range inventory.Sharded() {
		all[c.Namespace] = c
	}
	problems := []error{inventory.IndexesErr}
	for _, namespace := range slices.SortedFunc(maps.Keys(all), keyspace.Namespace.Compare) {
		_, err := keyspace.ParseNamespace(namespace.String())
		if indexes, read := inventory.Indexes[namespace]; read && err == nil {
			c, indexed := all[namespace], false
			c.Contents.Indexes = slices.Clone(indexes)
			if indexed, err = isKeyIndexed(ctx, client, c); err == nil && !indexed {
				err = errors.New("no index supports its shard key, and to manage it would build one")
			}
		}
		listing.Add(err == nil, namespace.String())
		problems = append(problems, leftOut(namespace.String(), err))
	}
	listing.Incomplete = errors.Join(problems...)
	return listing
}
