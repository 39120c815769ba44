package provider

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
)

// importIDs lists, by resource name, everything on the cluster that can be imported.
func importIDs(inventory health.Inventory) map[string][]string {
	ids := map[string][]string{
		"shard": inventory.Topology.Names(), "zone": inventory.Topology.Zones(), "database": slices.Clone(inventory.Databases),
		"balancer": nil, "chunk_size": nil, "collection": nil, "index": nil, "presplit": nil, "reporting_member": nil, "zone_ranges": nil,
	}
	add := func(resource string, exists bool, id string) {
		if exists {
			ids[resource] = append(ids[resource], id)
		}
	}
	add("balancer", len(inventory.Topology) > 0, balancerID)
	add("chunk_size", inventory.ChunkSize.MB != 0, change.ClusterScope)

	keyIndexes := make(map[string]bool)
	for _, c := range inventory.Collections {
		name := c.Namespace.String()
		add("zone_ranges", len(c.Ranges) > 0, name)
		if c.Sharding == nil {
			continue
		}
		add("collection", true, name)
		add("chunk_size", c.Sharding.ChunkSizeBytes != 0, name)
		// Nothing else tells boundaries that were meant from those that the balancer made.
		add("presplit", c.Sharding.AutoMergeOff, name)
		for _, index := range inventory.Indexes[c.Namespace] {
			keyIndexes[indexID(name, index.Name)] = index.Key.Equal(c.Sharding.Key) && index.Supports(c.Sharding.Key)
		}
	}
	for namespace, indexes := range inventory.Indexes {
		for _, index := range indexes {
			id := indexID(namespace.String(), index.Name)
			add("index", !keyIndexes[id] && !index.Special && index.CheckOptions() == nil, id)
		}
	}
	for _, set := range inventory.Sets {
		for _, member := range set.Members {
			var spec change.MemberSpec
			spec.Shard, spec.Host = set.Shard, member.Host
			add("reporting_member", health.IsReporting(member), spec.ImportID())
		}
	}
	for _, each := range ids {
		slices.Sort(each)
	}
	return ids
}

// unlisted is why a resource's import IDs may be incomplete.
func unlisted(inventory health.Inventory, resource string) (reasons []error) {
	if resource == "index" && inventory.IndexesErr != nil {
		reasons = append(reasons, inventory.IndexesErr)
	}
	for _, set := range inventory.Sets {
		if resource == "reporting_member" && set.Err != nil {
			reasons = append(reasons, set.Err)
		}
	}
	return reasons
}
