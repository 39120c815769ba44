package topology

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

const (
	maxVoters  = 7
	maxMembers = 50
)

// harmOf says why a set must not go from one configuration to another, if it must not.
func harmOf(before, after catalog.ReplicaSet, concern DefaultWriteConcern) *plan.Refusal {
	return cmp.Or(checkLimits(after), checkMajority(after), checkCustomConcerns(before, after), checkDefaultConcern(before, after, concern))
}

// checkOutcome refuses a goal that, with its siblings, would harm the set. If
// the goal is safe only after a sibling's change, the plan waits for that.
func checkOutcome(p *plan.Plan, goal memberGoal, now memberState) error {
	alone, together := harmOf(*now.Set, withGoals(*now.Set, goal), now.DefaultConcern), harmOf(*now.Set, now.outcome(goal), now.DefaultConcern)
	if together == nil {
		if alone != nil {
			p.Needs(alone.Until(plan.Always))
		}
		return nil
	}
	if alone == nil {
		var others []string
		for _, sibling := range now.siblingsOn(goal.Shard) {
			others = append(others, sibling.Host)
		}
		together.Detail += " This counts the changes to " + wording.List(others) + " in the same run."
	}
	return together
}

func checkLimits(after catalog.ReplicaSet) *plan.Refusal {
	switch {
	case after.Count(catalog.SetMember.IsVoter) > maxVoters:
		return plan.Refuse("votes", after.Name+" would have an eighth voter",
			"A replica set has at most %d. Set votes = 0, or take another member's vote first; if a resource does that, name it in depends_on.", maxVoters)
	case len(after.Members) > maxMembers:
		return plan.Refuse("add", after.Name+" is full", "A replica set has at most %d members. Convert one of them instead.", maxMembers)
	case after.IsConfigServers && after.Count(func(m catalog.SetMember) bool { return m.DelaySeconds > 0 }) > 0:
		return plan.Refuse("delay_seconds", "Config servers cannot be delayed", "%s holds the cluster's catalog. Remove delay_seconds.", after.Name)
	case after.IsConfigServers && after.Count(catalog.SetMember.HoldsData) < len(after.Members):
		return plan.Refuse("host", "Config servers cannot have an arbiter", "%s holds the cluster's catalog. Make the host an ordinary member.", after.Name)
	}
	return nil
}

func votingMajority(s catalog.ReplicaSet) int { return s.Count(catalog.SetMember.IsVoter)/2 + 1 }

func checkMajority(after catalog.ReplicaSet) *plan.Refusal {
	if after.Count(catalog.SetMember.IsElectable, catalog.SetMember.IsCaughtUp) == 0 {
		return plan.Refuse("host", after.Name+" would have no member to elect",
			"No member with a priority above 0 would be healthy and caught up. Keep one electable, or join a new host to the set instead.")
	}
	// Arbiters count toward an election, but cannot acknowledge a write.
	writeMajority := min(votingMajority(after), after.Count(catalog.SetMember.IsVoter, catalog.SetMember.HoldsData))
	if after.Count(catalog.SetMember.IsVoter, catalog.SetMember.IsHealthy) < votingMajority(after) || after.Count(catalog.SetMember.IsVoter, catalog.SetMember.Acknowledges) < writeMajority {
		ailing := after.Hosts(catalog.SetMember.IsVoter, func(m catalog.SetMember) bool { return !m.IsHealthy() || m.DelaySeconds > 0 })
		return plan.Refuse("votes", after.Name+" would have no healthy voting majority",
			"Of its %s, these are down, still syncing or delayed: %s. Majority writes would stall. Bring them back, or take their votes away, first.",
			wording.Count(after.Count(catalog.SetMember.IsVoter), "voter"), wording.List(ailing))
	}
	return nil
}

// checkCustomConcerns does what the server does not: it accepts a configuration
// with too few tag values, and then fails the writes.
func checkCustomConcerns(before, after catalog.ReplicaSet) *plan.Refusal {
	concerns := after.Settings.WriteConcerns
	for _, concern := range slices.Sorted(maps.Keys(concerns)) {
		for _, tag := range slices.Sorted(maps.Keys(concerns[concern])) {
			for _, counts := range []func(catalog.SetMember) bool{catalog.SetMember.HoldsData, catalog.SetMember.Acknowledges} {
				needed, left := concerns[concern][tag], after.TagValues(tag, counts)
				if left < needed && (left < before.TagValues(tag, counts) || needed > before.Settings.WriteConcerns[concern][tag]) {
					return plan.Refuse("tags", "The write concern "+concern+" of "+after.Name+" would break",
						"It needs members with %s of the tag %q, healthy and not delayed, and %d would be left. Have enough members carry the tag, or change that write concern first.",
						wording.Count(needed, "different value"), tag, left)
				}
			}
		}
	}
	return nil
}

func checkDefaultConcern(before, after catalog.ReplicaSet, concern DefaultWriteConcern) *plan.Refusal {
	if left := after.Count(catalog.SetMember.Acknowledges); int64(left) < concern.Members && left < before.Count(catalog.SetMember.Acknowledges) {
		return plan.Refuse("host", "The default write concern of "+after.Name+" would break",
			"It is w: %d, and %s would be left healthy and not delayed. Lower it first, with mongoshard_read_write_defaults or setDefaultRWConcern.", concern.Members, wording.Count(left, "member"))
	}
	if before.Settings.WriteConcerns[concern.Name] != nil && after.Settings.WriteConcerns[concern.Name] == nil {
		return plan.Refuse("host", "The default write concern of "+after.Name+" would break", "It is %s, which would be removed. Choose another default first.", concern.Name)
	}
	if !concern.Explicit && impliesMajority(before) != impliesMajority(after) {
		return plan.Refuse("votes", "The default write concern of "+after.Name+" would change",
			"With an arbiter, the default follows the number of voters, and the server refuses to change it that way. Choose one first, with mongoshard_read_write_defaults or setDefaultRWConcern.")
	}
	return nil
}

// impliesMajority is the server's rule for the default write concern when none is set.
func impliesMajority(s catalog.ReplicaSet) bool {
	return s.Count(catalog.SetMember.HoldsData) == len(s.Members) || s.Count(catalog.SetMember.IsVoter, catalog.SetMember.HoldsData) > votingMajority(s)
}
