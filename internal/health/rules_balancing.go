package health

import (
	"cmp"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// imbalanceChunks is the difference, in chunk sizes, at which the balancer itself acts.
const imbalanceChunks = 3

func balancerStopped(s Survey, r *report) {
	if s.Balancer.Stopped {
		r.add(Warning, "The balancer is stopped, so data neither evens out nor moves to its zones. Unless a backup or an upgrade is running, set enabled = true on mongoshard_balancer.")
	}
}

func brokenBalancerSettings(s Survey, r *report) {
	if s.Balancer.Fault != "" {
		r.add(Error, "The balancer cannot read %s, so no chunk can move. Apply mongoshard_balancer to repair it.", s.Balancer.Fault)
	}
	if s.ChunkSize.Unreadable {
		r.add(Error, "The cluster's chunk size is not a whole number from 1 to 1024, so no chunk can move. Apply mongoshard_chunk_size to repair it.")
	}
}

func pausedCollection(s Survey, r *report) {
	for _, c := range s.Sharded() {
		switch {
		case c.Swapping():
			r.add(Error, "An interrupted apply left the zone ranges of %s unfinished and its balancing paused. Apply mongoshard_zone_ranges again.", c.Namespace)
		case c.Sharding.Paused:
			r.add(Warning, "Balancing is paused for %s. Unless that is meant, set balancing = true on its mongoshard_collection.", c.Namespace)
		}
	}
}

func jumboChunks(s Survey, r *report) {
	r.unchecked("the chunks", s.Jumbo.Err)
	for _, c := range s.Sharded() {
		if n := s.Jumbo.Value[c.Namespace]; n > 0 {
			r.add(Warning, "%s has jumbo chunks (%d), which can be neither split nor moved. Refine its key with a field that tells their documents apart.", c.Namespace, n)
		}
	}
}

func misplacedChunks(s Survey, r *report) {
	r.unchecked("the chunks", s.Misplaced.Err)
	for _, c := range s.Sharded() {
		if n := s.Misplaced.Value[c.Namespace]; n > 0 {
			r.add(Error, "%s has chunks outside their zone (%d). Let the balancer run for it; the action mongoshard_await_balance waits until they are in place.", c.Namespace, n)
		}
	}
}

func lopsidedData(s Survey, r *report) {
	r.unchecked("the collections' sizes", s.Bytes.Err)
	for _, c := range s.Sharded() {
		held := s.Bytes.Value[c.Namespace]
		chunk := cmp.Or(c.Sharding.ChunkSizeBytes, s.ChunkSize.MB<<20, catalog.DefaultChunkSizeMB<<20)
		for _, peers := range peerGroups(c) {
			byBytes := func(a, b string) int { return cmp.Compare(held[a], held[b]) }
			least, most := slices.MinFunc(peers, byBytes), slices.MaxFunc(peers, byBytes)
			if held[most]-held[least] > imbalanceChunks*chunk {
				r.add(Warning, "%s has %s on %s and %s on %s. Let the balancer run for it; if that changes nothing, examine its key with mongoshard_key_analysis.",
					c.Namespace, wording.Bytes(held[most]), most, wording.Bytes(held[least]), least)
				break
			}
		}
	}
}

// peerGroups groups the shards that may hold the same parts of a collection, and so should hold equal amounts.
func peerGroups(c catalog.CollectionState) [][]string {
	used := make(map[string]bool)
	for _, r := range c.Ranges {
		used[r.Zone] = true
	}
	byZones := make(map[string][]string)
	for _, shard := range c.Topology.Open() {
		zones := join(slices.DeleteFunc(shard.Zones(), func(zone string) bool { return !used[zone] }))
		byZones[zones] = append(byZones[zones], shard.Name)
	}
	var groups [][]string
	for _, zones := range sortedKeys(byZones) {
		groups = append(groups, byZones[zones])
	}
	return groups
}
