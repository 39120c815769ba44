package placement

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// zoneSpec is a zone's whole membership.
type zoneSpec struct {
	Name      string
	Shards    []string
	MoveEmpty bool
}

// zoneState is what was observed of a zone.
type zoneState struct {
	Topology catalog.Topology
	// UsedBy lists the collections that have a range in the zone.
	UsedBy []string
	// Collections are those of them that are sharded, as they will be under the wanted zone.
	// They are read only if empty ranges may have to move.
	Collections []catalog.CollectionState
	Obstacles   obstaclesByCollection
}

// planZone plans a zone's membership. Shards join first, so it is never empty.
// They leave last, so an interrupted apply still shows a change.
func planZone(wanted zoneSpec, now zoneState) (p plan.Plan) {
	members := now.Topology.InZone(wanted.Name).Names()
	joining, leaving := catalog.Without(wanted.Shards, members), catalog.Without(members, wanted.Shards)
	p.Needs(plan.MissingShards(now.Topology, "shards", joining...)...)
	if p.Changes = []plan.Fact{plan.ZonesChange}; len(leaving) > 0 {
		p.Changes = append(p.Changes, plan.ZoneShrinks(wanted.Name))
	}
	p.Then(eachShard(joinZone, joining, wanted.Name)...)
	for _, collection := range now.Collections {
		placeEmptyRanges(&p, RangeDiff{result: wanted.rangesIn(collection)}, collection, now.Obstacles.of(collection.Namespace))
	}
	p.Then(eachShard(leaveZone, leaving, wanted.Name)...)
	if len(p.Stages) > 0 && len(now.UsedBy) > 0 {
		p.Warn("Data will move for zone "+wanted.Name,
			"The balancer moves the zone's documents in %s from [%s] to [%s].", wording.List(now.UsedBy), wording.List(members), wording.List(wanted.Shards))
	}
	return p
}

// rangesIn lists the collection's ranges in the zone.
func (s zoneSpec) rangesIn(collection catalog.CollectionState) []keyspace.ZoneRange {
	return slices.DeleteFunc(governing(collection.Ranges, collection), func(r keyspace.ZoneRange) bool { return r.Zone != s.Name })
}

// appliedTo foresees the topology once the zone has exactly its shards.
func (s zoneSpec) appliedTo(topology catalog.Topology) catalog.Topology {
	after := slices.Clone(topology)
	for i, shard := range after {
		after[i].Labels = catalog.Without(shard.Labels, []string{s.Name})
		if slices.Contains(s.Shards, shard.Name) {
			after[i].Labels = append(after[i].Labels, s.Name)
		}
	}
	return after
}

// planZoneDestroy plans a zone's removal, which has to wait for its last range.
func planZoneDestroy(name string, now zoneState) (p plan.Plan) {
	members := now.Topology.InZone(name).Names()
	if len(members) > 0 && len(now.UsedBy) > 0 {
		p.Postponed = true
		p.Warn("Zone "+name+" stays while ranges use it",
			"It has ranges in %s. It is removed if the last of them goes in this run; otherwise it stays on the cluster, unmanaged.", wording.List(now.UsedBy))
		return p
	}
	p.Then(eachShard(leaveZone, members, name)...)
	return p
}

func eachShard(step func(shard, zone string) plan.Step, shards []string, zone string) []plan.Step {
	steps := make([]plan.Step, len(shards))
	for i, shard := range shards {
		steps[i] = step(shard, zone)
	}
	return steps
}

func joinZone(shard, zone string) plan.Step {
	return plan.Admin(fmt.Sprintf("add %s to zone %s", shard, zone), plan.Field("addShardToZone", shard), plan.Field("zone", zone))
}

func leaveZone(shard, zone string) plan.Step {
	return plan.Admin(fmt.Sprintf("remove %s from zone %s", shard, zone), plan.Field("removeShardFromZone", shard), plan.Field("zone", zone))
}

// MissingZones refuses each zone of the ranges that has no shard.
func MissingZones(t catalog.Topology, attribute string, ranges []keyspace.ZoneRange) (missing []*plan.Refusal) {
	zones, checked := t.Zones(), map[string]bool{"": true}
	for _, r := range ranges {
		if _, found := slices.BinarySearch(zones, r.Zone); !found && !checked[r.Zone] {
			checked[r.Zone] = true
			missing = append(missing, plan.Refuse(attribute, "No zone named "+r.Zone,
				"The cluster's zones are: [%s]. Correct the name or, if this configuration makes the zone, add the missing reference zone = mongoshard_zone.<name>.name so that it is made first.",
				wording.List(zones)).Until(plan.ZoneExists(r.Zone)))
		}
	}
	return missing
}
