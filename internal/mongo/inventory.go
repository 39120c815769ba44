package mongo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// CollectionsOf lists a database's own collections in order, without views.
func (c *Client) CollectionsOf(ctx context.Context, database string) ([]keyspace.Namespace, error) {
	listed, err := AskAll[struct{ Name, Type string }](ctx, c, database, Command("listCollections", bson.E{Key: "nameOnly", Value: true}, WholeCursor))
	var collections []keyspace.Namespace
	for _, entry := range listed {
		if entry.Type != "view" && !strings.HasPrefix(entry.Name, "system.") {
			collections = append(collections, keyspace.Namespace{Database: database, Collection: entry.Name})
		}
	}
	slices.SortFunc(collections, keyspace.Namespace.Compare)
	return collections, err
}

// Inventory reads everything that a resource could manage. If the URI leads to
// a replica set, that is the set alone.
func (c *Client) Inventory(ctx context.Context) (inventory catalog.Inventory, err error) {
	if _, err := c.open(ctx); err != nil {
		return inventory, err
	}
	if !c.server.isRouter() {
		return catalog.Inventory{Sets: c.readSets(ctx, []string{""})}, nil
	}
	if inventory, err = c.Catalog(ctx); err == nil {
		FinishAll(
			func() { inventory.Sets = c.Sets(ctx, inventory.Topology) },
			func() {
				inventory.Indexes, inventory.IndexesErr = c.AllIndexes(ctx, inventory.Databases, inventory.Sharded(), func(keyspace.Namespace) bool { return true })
			},
		)
	}
	return inventory, err
}

// Sets reads the shards' replica sets and that of the config servers. Each notes its own failure.
func (c *Client) Sets(ctx context.Context, topology catalog.Topology) []catalog.Set {
	names := append(topology.Names(), catalog.ConfigServers)
	slices.Sort(names)
	return c.readSets(ctx, slices.Compact(names))
}

// Catalog is the part of the inventory that the config database holds.
func (c *Client) Catalog(ctx context.Context) (inventory catalog.Inventory, err error) {
	err = Together(ctx,
		Into(&inventory.Topology, c.Topology),
		Into(&inventory.Balancer, c.Balancer),
		Into(&inventory.ChunkSize, func(ctx context.Context) (catalog.ChunkSizeState, error) { return c.ChunkSize(ctx, nil) }),
		Into(&inventory.Databases, func(ctx context.Context) ([]string, error) {
			return c.DistinctConfig(ctx, "databases", "_id", bson.D{})
		}),
	)
	if err != nil {
		return inventory, err
	}
	inventory.Collections, err = c.managedCollections(ctx, inventory.Topology)
	return inventory, err
}

func (c *Client) managedCollections(ctx context.Context, topology catalog.Topology) ([]catalog.CollectionState, error) {
	entries, err := FindConfig[collectionEntry](ctx, c, "collections", Doc("unsplittable", Doc("$ne", true)))
	if err != nil {
		return nil, err
	}
	byName := make(map[keyspace.Namespace]catalog.CollectionState, len(entries))
	for _, entry := range entries {
		byName[keyspace.UserNamespace(entry.ID)] = entry.state()
	}
	ranges, err := c.storedRanges(ctx, nil)
	for _, r := range ranges {
		state := byName[keyspace.UserNamespace(r.Namespace)]
		state.Ranges = append(state.Ranges, r)
		byName[keyspace.UserNamespace(r.Namespace)] = state
	}
	var collections []catalog.CollectionState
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

// AllIndexes has each wanted collection of the databases that could be read.
func (c *Client) AllIndexes(ctx context.Context, databases []string, sharded []catalog.CollectionState, wanted func(keyspace.Namespace) bool) (map[keyspace.Namespace][]catalog.Index, error) {
	byDatabase, listErr := EachOf(ctx, databases, c.CollectionsOf)
	namespaces := slices.Concat(slices.Collect(maps.Values(byDatabase))...)
	namespaces = slices.DeleteFunc(namespaces, func(namespace keyspace.Namespace) bool { return !wanted(namespace) })
	slices.SortFunc(namespaces, keyspace.Namespace.Compare)
	isSharded := make(map[keyspace.Namespace]bool, len(sharded))
	for _, state := range sharded {
		isSharded[state.Namespace] = true
	}
	indexes, err := EachOf(ctx, namespaces, func(ctx context.Context, namespace keyspace.Namespace) ([]catalog.Index, error) {
		state, part := catalog.CollectionState{Namespace: namespace}, Indexes
		if isSharded[namespace] {
			part = SharedIndexes
		}
		err := part(ctx, c, &state)
		return state.Contents.Indexes, err
	})
	return indexes, errors.Join(listErr, err)
}

func (c *Client) readSets(ctx context.Context, shards []string) []catalog.Set {
	return AllAtOnce(shards, func(shard string) catalog.Set {
		set := catalog.Set{ShardReplicas: c.ShardReplicas(ctx, shard)}
		if set.Err == nil {
			set.Versions = c.memberVersions(ctx, set)
		}
		return set
	})
}

// memberVersions leaves out a member that does not answer, which the findings then name.
func (c *Client) memberVersions(ctx context.Context, set catalog.Set) map[string]string {
	answers := AllAtOnce(set.Members, func(member catalog.SetMember) string {
		if member.Status.Down {
			return ""
		}
		access := AccessTo(set.Shard)
		if member.Arbiter {
			access = catalog.NoLogin // An arbiter has no users.
		}
		var build struct{ Version string }
		_ = c.onHost(ctx, member.Host, access, func(driver *mongo.Client) error {
			return driver.Database("admin").RunCommand(ctx, Command("buildInfo")).Decode(&build)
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
