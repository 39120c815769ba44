package topology

import (
	"maps"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// warnOfResilience tells what the set loses, counting the siblings' changes.
func warnOfResilience(p *plan.Plan, goal memberGoal, now memberState) {
	after := now.outcome(goal)
	was, _ := now.Set.Member(goal.Host)
	will, _ := after.Member(goal.Host)
	if electable := after.Hosts(catalog.SetMember.IsElectable); was.IsElectable() && !will.IsElectable() && len(electable) == 1 {
		p.Warn("Only one member of "+after.Name+" will be electable",
			"If %s fails, the set has no primary and takes no writes until it is back. To keep failover, join a new host with add = true instead.", electable[0])
	}
	if voters := after.Count(catalog.SetMember.IsVoter); was.IsVoter() && !will.IsVoter() {
		p.Warn(goal.ImportID()+" will lose its vote",
			"%s will have %s, and can lose %d of them and keep a primary.", after.Name, wording.Count(voters, "voter"), voters-votingMajority(after))
	}
}

// warnOfRouting tells where reads will not go as the configuration suggests.
func warnOfRouting(p *plan.Plan, goal memberGoal, now memberState) {
	was, isMember := now.Set.Member(goal.Host)
	if isMember && was.Priority == 0 && was.Discoverable() == goal.Discoverable() && maps.Equal(was.Tags, goal.Tags) {
		return
	}
	if !goal.Discoverable() {
		if goal.Shard != "" {
			p.Warn("mongos cannot reach "+goal.ImportID(),
				"mongos sends no reads to a hidden or delayed member, whatever its tags. connection_string goes straight to it, and sees only this shard's documents, orphans included. For reports on the whole cluster, use tags without hidden or delay_seconds.")
		}
		return
	}
	tags := ReadTags(goal.Tags)
	matches := func(m catalog.SetMember) bool {
		missing := maps.Clone(tags)
		maps.DeleteFunc(missing, func(name, value string) bool { return hasTag(m.Tags, name, value) })
		return m.Discoverable() && len(missing) == 0
	}
	if others := now.outcome(goal).Hosts(matches, catalog.SetMember.IsElectable); len(others) > 0 {
		p.Warn("Other members have the tags of "+goal.ImportID(),
			"connection_string will also send reads to %s. Add a tag that only reporting members have.", wording.List(others))
	}
	var lacking []string
	for _, other := range now.OtherShards {
		if other.Err != nil {
			p.Warn("Cannot check "+other.Shard+" for the tags of "+goal.ImportID(), "A tagged read across shards fails if one of them lacks the tags, and %s.", other.Err)
		} else if withGoals(other.ReplicaSet, now.siblingsOn(other.Shard)...).Count(matches) == 0 {
			lacking = append(lacking, other.Shard)
		}
	}
	if len(lacking) > 0 {
		p.Warn("Other shards lack the tags of "+goal.ImportID(),
			"mongos finds no member with %s in %s. Until each has one, from this apply or a later one, a read through connection_string that needs those shards fails.", catalog.TagsText(tags), wording.List(lacking))
	}
}
