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
	Name   string
	Shards []string
}

// zoneState is what was observed of a zone.
type zoneState struct {
	Topology catalog.Topology
	// UsedBy lists the collections that have a range in the zone.
	UsedBy []string
}

// planZone plans a zone's membership. Additions go first, so it is never empty.
func planZone(wanted zoneSpec, seen *zoneSpec, now zoneState) (plan.Plan, error) {
	var p plan.Plan
	members := now.Topology.InZone(wanted.Name).Names()
	joining, leaving := catalog.Without(wanted.Shards, members), catalog.Without(members, wanted.Shards)
	if err := checkMembersSeen(wanted.Name, leaving, seen); err != nil {
		return p, err
	}
	p.Needs(plan.MissingShard(now.Topology, "shards", joining...))
	p.Then(eachShard(joinZone, joining, wanted.Name)...)
	p.Then(eachShard(leaveZone, leaving, wanted.Name)...)
	if len(p.Stages) > 0 && len(now.UsedBy) > 0 {
		p.Warn("Data will move for zone "+wanted.Name,
			"The balancer moves the zone's documents in %s from [%s] to [%s].", wording.List(now.UsedBy), wording.List(members), wording.List(wanted.Shards))
	}
	return p, nil
}

// planZoneDestroy plans a zone's removal, which has to wait for its last range.
func planZoneDestroy(seen zoneSpec, now zoneState) (plan.Plan, error) {
	var p plan.Plan
	members := now.Topology.InZone(seen.Name).Names()
	if len(members) > 0 && len(now.UsedBy) > 0 {
		p.Postponed = true
		p.Warn("Zone "+seen.Name+" stays while ranges use it",
			"It has ranges in %s. It is removed if the last of them goes in this run; otherwise it stays on the cluster, unmanaged.", wording.List(now.UsedBy))
		return p, nil
	}
	p.Then(eachShard(leaveZone, members, seen.Name)...)
	return p, checkMembersSeen(seen.Name, members, &seen)
}

func checkMembersSeen(zone string, leaving []string, seen *zoneSpec) error {
	if seen != nil {
		leaving = catalog.Without(leaving, seen.Shards)
	}
	if len(leaving) > 0 {
		return plan.Owner{Resource: "zone", ID: zone}.Unseen(seen == nil, "shards", wording.List(leaving)+" in this zone")
	}
	return nil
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

// MissingZone refuses the first range whose zone has no shard.
func MissingZone(t catalog.Topology, attribute string, ranges []keyspace.ZoneRange) *plan.Refusal {
	zones := t.Zones()
	for _, r := range ranges {
		if _, found := slices.BinarySearch(zones, r.Zone); !found {
			return plan.Refuse(attribute, "No zone named "+r.Zone,
				"The cluster's zones are: [%s]. Correct the name or, if this configuration makes the zone, add the missing reference zone = mongoshard_zone.<name>.name so that it is made first.",
				wording.List(zones)).At(r.Label)
		}
	}
	return nil
}
