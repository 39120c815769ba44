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

// pausedCollection leaves the pause of a swap to unfinishedSwaps.
func pausedCollection(s Survey, r *report) {
	for _, c := range s.Sharded() {
		if c.Sharding.Paused && !c.Swapping() {
			r.on(c.Namespace, Warning, "Balancing is paused for %s. Unless that is meant, set balancing = true on its mongoshard_collection.", c.Namespace)
		}
	}
}

func jumboChunks(s Survey, r *report) {
	r.unchecked("the chunks", s.Chunks.Err)
	for _, c := range s.Sharded() {
		if n := s.ChunksOf(c.Namespace).Jumbo; n > 0 {
			r.on(c.Namespace, Warning, "%s has jumbo chunks (%d), which the balancer does not move. "+
				"Run mongoshard_rebalance, which splits them if their documents allow, and otherwise names the refine that does.", c.Namespace, n)
		}
	}
}

func lopsidedData(s Survey, r *report) {
	r.unchecked("the collections' sizes", s.Sizes.Err)
	for _, c := range s.Sharded() {
		// Chunks that are on their way to a zone have a finding already.
		if s.Misplaced.Value[c.Namespace] > 0 {
			continue
		}
		held := s.Sizes.Value[c.Namespace]
		for _, peers := range peerGroups(c) {
			byBytes := func(a, b string) int { return cmp.Compare(held[a].Bytes, held[b].Bytes) }
			least, most := slices.MinFunc(peers, byBytes), slices.MaxFunc(peers, byBytes)
			if held[most].Bytes-held[least].Bytes > imbalanceChunks*s.ChunkSizeOf(c.Sharding) {
				r.on(c.Namespace, Warning, "%s has %s on %s and %s on %s. Let the balancer run for it%s, or run mongoshard_rebalance.",
					c.Namespace, wording.Bytes(held[most].Bytes), most, wording.Bytes(held[least].Bytes), least, s.inWindow())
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
