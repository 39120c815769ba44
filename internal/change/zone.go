package change

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// ZoneSpec is a zone's whole membership.
type ZoneSpec struct {
	Name   string
	Shards []string
}

// ZoneState is what was observed of a zone.
type ZoneState struct {
	Topology Topology
	// UsedBy lists the collections that have a range in the zone.
	UsedBy []string
}

// Zone plans a zone's membership. Additions go first, so it is never empty.
func Zone(wanted ZoneSpec, seen *ZoneSpec, now ZoneState) (Plan, error) {
	var plan Plan
	members := now.Topology.InZone(wanted.Name).Names()
	joining, leaving := without(wanted.Shards, members), without(members, wanted.Shards)
	if err := checkMembersSeen(wanted.Name, leaving, seen); err != nil {
		return plan, err
	}
	plan.Needs(now.Topology.lacks("shards", joining...))
	plan.Then(eachShard(joinZone, joining, wanted.Name)...)
	plan.Then(eachShard(leaveZone, leaving, wanted.Name)...)
	if len(plan.Stages) > 0 && len(now.UsedBy) > 0 {
		plan.Warn("Data will move for zone "+wanted.Name,
			"The balancer moves the zone's documents in %s from [%s] to [%s].", list(now.UsedBy), list(members), list(wanted.Shards))
	}
	return plan, nil
}

// DestroyZone plans a zone's removal, which has to wait for its last range.
func DestroyZone(seen ZoneSpec, now ZoneState) (Plan, error) {
	var plan Plan
	members := now.Topology.InZone(seen.Name).Names()
	if len(members) > 0 && len(now.UsedBy) > 0 {
		plan.Postponed = true
		plan.Warn("Zone "+seen.Name+" stays while ranges use it",
			"It has ranges in %s. It is removed if the last of them goes in this run; otherwise it stays on the cluster, unmanaged.", list(now.UsedBy))
		return plan, nil
	}
	plan.Then(eachShard(leaveZone, members, seen.Name)...)
	return plan, checkMembersSeen(seen.Name, members, &seen)
}

func checkMembersSeen(zone string, leaving []string, seen *ZoneSpec) error {
	if seen != nil {
		leaving = without(leaving, seen.Shards)
	}
	if len(leaving) > 0 {
		return owner{"zone", zone}.unseen(seen == nil, "shards", list(leaving)+" in this zone")
	}
	return nil
}

func eachShard(step func(shard, zone string) Step, shards []string, zone string) []Step {
	steps := make([]Step, len(shards))
	for i, shard := range shards {
		steps[i] = step(shard, zone)
	}
	return steps
}

func joinZone(shard, zone string) Step {
	return admin(fmt.Sprintf("add %s to zone %s", shard, zone), field("addShardToZone", shard), field("zone", zone))
}

func leaveZone(shard, zone string) Step {
	return admin(fmt.Sprintf("remove %s from zone %s", shard, zone), field("removeShardFromZone", shard), field("zone", zone))
}

// lacksZones refuses the first range whose zone has no shard.
func (t Topology) lacksZones(attribute string, ranges []keyspace.ZoneRange) *Refusal {
	zones := t.Zones()
	for _, r := range ranges {
		if _, found := slices.BinarySearch(zones, r.Zone); !found {
			return Refuse(attribute, "No zone named "+r.Zone,
				"The cluster's zones are: [%s]. Correct the name or, if this configuration makes the zone, add the missing reference zone = mongoshard_zone.<name>.name so that it is made first.",
				list(zones)).At(r.Label)
		}
	}
	return nil
}
