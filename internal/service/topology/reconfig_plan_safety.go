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

// checkOutcome refuses a goal that, with its siblings, would harm the set. If
// the goal is safe only after a sibling's change, the plan waits for that.
func checkOutcome(p *plan.Plan, goal memberGoal, now memberState) error {
	harmOf := func(after catalog.ReplicaSet) *plan.Refusal {
		return cmp.Or(
			checkLimits(after),
			checkMajority(after),
			checkCustomConcerns(*now.Set, after),
			checkDefaultConcern(*now.Set, after, now.DefaultConcern),
		)
	}
	alone, together := harmOf(withGoals(*now.Set, goal)), harmOf(now.outcome(goal))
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
	}
	return nil
}

func votingMajority(s catalog.ReplicaSet) int { return s.Count(catalog.SetMember.IsVoter)/2 + 1 }

func checkMajority(after catalog.ReplicaSet) *plan.Refusal {
	if after.Count(catalog.SetMember.IsElectable, catalog.SetMember.IsCaughtUp) == 0 {
		return plan.Refuse("host", after.Name+" would have no member to elect",
			"A reporting member has priority 0, and no other member is electable, healthy and caught up. Join a new host with add = true instead.")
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
	concerns := before.Settings.WriteConcerns
	for _, concern := range slices.Sorted(maps.Keys(concerns)) {
		for _, tag := range slices.Sorted(maps.Keys(concerns[concern])) {
			for _, counts := range []func(catalog.SetMember) bool{catalog.SetMember.HoldsData, catalog.SetMember.Acknowledges} {
				needed, left := concerns[concern][tag], tagValues(after, tag, counts)
				if left < needed && left < tagValues(before, tag, counts) {
					return plan.Refuse("tags", "The write concern "+concern+" of "+after.Name+" would break",
						"It needs members with %s of the tag %q, healthy and not delayed, and %d would be left. Keep the tag on this member, or change settings.getLastErrorModes first.",
						wording.Count(needed, "different value"), tag, left)
				}
			}
		}
	}
	return nil
}

func tagValues(s catalog.ReplicaSet, tag string, counts func(catalog.SetMember) bool) int {
	values := make(map[string]bool)
	for _, member := range s.Members {
		if value, tagged := member.Tags[tag]; tagged && counts(member) {
			values[value] = true
		}
	}
	return len(values)
}

func checkDefaultConcern(before, after catalog.ReplicaSet, concern DefaultWriteConcern) *plan.Refusal {
	if left := after.Count(catalog.SetMember.Acknowledges); int64(left) < concern.Members && left < before.Count(catalog.SetMember.Acknowledges) {
		return plan.Refuse("host", "The default write concern of "+after.Name+" would break",
			"It is w: %d, and %s would be left healthy and not delayed. Lower it with setDefaultRWConcern first.", concern.Members, wording.Count(left, "member"))
	}
	if !concern.Explicit && impliesMajority(before) != impliesMajority(after) {
		return plan.Refuse("votes", "The default write concern of "+after.Name+" would change",
			"With an arbiter, the default follows the number of voters, and the server refuses to change it that way. Choose one with setDefaultRWConcern first.")
	}
	return nil
}

// impliesMajority is the server's rule for the default write concern when none is set.
func impliesMajority(s catalog.ReplicaSet) bool {
	return s.Count(catalog.SetMember.HoldsData) == len(s.Members) || s.Count(catalog.SetMember.IsVoter, catalog.SetMember.HoldsData) > votingMajority(s)
}
