package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Inventory reads everything that a resource could manage. If the URI leads to
// a replica set, that is the set alone.
func (c *Client) Inventory(ctx context.Context) (inventory health.Inventory, err error) {
	if _, err := c.open(ctx); err != nil {
		return inventory, err
	}
	if !c.server.isRouter() {
		return health.Inventory{Sets: c.readSets(ctx, []string{""})}, nil
	}
	if inventory, err = c.catalog(ctx); err == nil {
		finishAll(c.inventoryReads(ctx, &inventory)...)
	}
	return inventory, err
}

// inventoryReads complete a catalog. Each notes its own failure.
func (c *Client) inventoryReads(ctx context.Context, inventory *health.Inventory) []func() {
	sets := append(inventory.Topology.Names(), change.ConfigServers)
	slices.Sort(sets)
	return []func(){
		func() { inventory.Sets = c.readSets(ctx, slices.Compact(sets)) },
		func() { inventory.Indexes, inventory.IndexesErr = c.allIndexes(ctx, inventory.Databases) },
	}
}

// catalog is the part of the inventory that the config database holds.
func (c *Client) catalog(ctx context.Context) (inventory health.Inventory, err error) {
	err = together(ctx,
		into(&inventory.Topology, c.Topology),
		into(&inventory.Balancer, c.Balancer),
		into(&inventory.ChunkSize, func(ctx context.Context) (change.ChunkSizeState, error) { return c.ChunkSize(ctx, nil) }),
		into(&inventory.Databases, func(ctx context.Context) ([]string, error) {
			return c.distinctConfig(ctx, "databases", "_id", bson.D{})
		}),
	)
	if err != nil {
		return inventory, err
	}
	inventory.Collections, err = c.managedCollections(ctx, inventory.Topology)
	return inventory, err
}

func (c *Client) managedCollections(ctx context.Context, topology change.Topology) ([]change.CollectionState, error) {
	entries, err := findConfig[collectionEntry](ctx, c, "collections", doc("unsplittable", doc("$ne", true)))
	if err != nil {
		return nil, err
	}
	byName := make(map[keyspace.Namespace]change.CollectionState, len(entries))
	for _, entry := range entries {
		byName[keyspace.UserNamespace(entry.ID)] = entry.state()
	}
	ranges, err := c.storedRanges(ctx, nil)
	for _, r := range ranges {
		state := byName[keyspace.UserNamespace(r.Namespace)]
		state.Ranges = append(state.Ranges, r)
		byName[keyspace.UserNamespace(r.Namespace)] = state
	}
	var collections []change.CollectionState
	for _, namespace := range slices.SortedFunc(maps.Keys(byName), keyspace.Namespace.Compare) {
		// The server shards collections of its own, which no resource may name.
		if _, reserved := keyspace.ParseNamespace(namespace.String()); reserved == nil {
			state := byName[namespace]
			state.Namespace, state.Topology = namespace, topology
			collections = append(collections, state)
		}
	}
	return collections, err
}

func (c *Client) allIndexes(ctx context.Context, databases []string) (map[keyspace.Namespace][]change.Index, error) {
	byDatabase, listErr := eachOf(ctx, databases, c.collectionsOf)
	namespaces := slices.Concat(slices.Collect(maps.Values(byDatabase))...)
	slices.SortFunc(namespaces, keyspace.Namespace.Compare)
	indexes, err := eachOf(ctx, namespaces, c.indexes)
	return indexes, errors.Join(listErr, err)
}

func (c *Client) readSets(ctx context.Context, shards []string) []health.Set {
	return allAtOnce(shards, func(shard string) health.Set {
		set := health.Set{ShardReplicas: c.shardReplicas(ctx, shard)}
		if set.Err == nil {
			set.Versions = c.memberVersions(ctx, set)
		}
		return set
	})
}

// memberVersions leaves out a member that does not answer, which the findings then name.
func (c *Client) memberVersions(ctx context.Context, set health.Set) map[string]string {
	answers := allAtOnce(set.Members, func(member change.SetMember) string {
		if member.Status.Down {
			return ""
		}
		credential := c.credentialFor(set.Shard)
		if member.Arbiter {
			credential = nil // An arbiter has no users.
		}
		var build struct{ Version string }
		_ = c.onHost(ctx, member.Host, credential, func(admin *mongo.Database) error {
			return admin.RunCommand(ctx, command("buildInfo")).Decode(&build)
		})
		return build.Version
	})
	versions := make(map[string]string)
	for i, version := range answers {
		if version != "" {
			versions[set.Members[i].Host] = version
		}
	}
	return versions
}
