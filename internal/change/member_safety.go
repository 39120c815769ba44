package change

import (
	"cmp"
	"maps"
	"slices"
)

const (
	maxVoters  = 7
	maxMembers = 50
)

// checkOutcome refuses a goal that, with its siblings, would harm the set. If
// the goal is safe only after a sibling's change, the plan waits for that.
func checkOutcome(plan *Plan, goal MemberGoal, now MemberState) error {
	harmOf := func(after ReplicaSet) *Refusal {
		return cmp.Or(
			checkLimits(after),
			checkMajority(after),
			checkCustomConcerns(*now.Set, after),
			checkDefaultConcern(*now.Set, after, now.DefaultConcern),
		)
	}
	alone, together := harmOf(now.Set.after(goal)), harmOf(now.outcome(goal))
	if together == nil {
		plan.Needs(alone)
		return nil
	}
	if alone == nil {
		var others []string
		for _, sibling := range now.siblingsOn(goal.Shard) {
			others = append(others, sibling.Host)
		}
		together.Detail += " This counts the changes to " + list(others) + " in the same run."
	}
	return together
}

func checkLimits(after ReplicaSet) *Refusal {
	switch {
	case after.count(SetMember.isVoter) > maxVoters:
		return Refuse("votes", after.Name+" would have an eighth voter",
			"A replica set has at most %d. Set votes = 0, or take another member's vote first; if a resource does that, name it in depends_on.", maxVoters)
	case len(after.Members) > maxMembers:
		return Refuse("add", after.Name+" is full", "A replica set has at most %d members. Convert one of them instead.", maxMembers)
	case after.IsConfigServers && after.count(func(m SetMember) bool { return m.DelaySeconds > 0 }) > 0:
		return Refuse("delay_seconds", "Config servers cannot be delayed", "%s holds the cluster's catalog. Remove delay_seconds.", after.Name)
	}
	return nil
}

func (s ReplicaSet) majority() int { return s.count(SetMember.isVoter)/2 + 1 }

func checkMajority(after ReplicaSet) *Refusal {
	if after.count(SetMember.isElectable, SetMember.isCaughtUp) == 0 {
		return Refuse("host", after.Name+" would have no member to elect",
			"A reporting member has priority 0, and no other member is electable, healthy and caught up. Join a new host with add = true instead.")
	}
	// Arbiters count toward an election, but cannot acknowledge a write.
	writeMajority := min(after.majority(), after.count(SetMember.isVoter, SetMember.holdsData))
	if after.count(SetMember.isVoter, SetMember.isHealthy) < after.majority() || after.count(SetMember.isVoter, SetMember.acknowledges) < writeMajority {
		ailing := after.hosts(SetMember.isVoter, func(m SetMember) bool { return !m.isHealthy() || m.DelaySeconds > 0 })
		return Refuse("votes", after.Name+" would have no healthy voting majority",
			"Of its %s, these are down, still syncing or delayed: %s. Majority writes would stall. Bring them back, or take their votes away, first.",
			count(after.count(SetMember.isVoter), "voter"), list(ailing))
	}
	return nil
}

// checkCustomConcerns does what the server does not: it accepts a configuration
// with too few tag values, and then fails the writes.
func checkCustomConcerns(before, after ReplicaSet) *Refusal {
	concerns := before.Settings.WriteConcerns
	for _, concern := range slices.Sorted(maps.Keys(concerns)) {
		for _, tag := range slices.Sorted(maps.Keys(concerns[concern])) {
			for _, counts := range []func(SetMember) bool{SetMember.holdsData, SetMember.acknowledges} {
				needed, left := concerns[concern][tag], after.tagValues(tag, counts)
				if left < needed && left < before.tagValues(tag, counts) {
					return Refuse("tags", "The write concern "+concern+" of "+after.Name+" would break",
						"It needs members with %s of the tag %q, healthy and not delayed, and %d would be left. Keep the tag on this member, or change settings.getLastErrorModes first.",
						count(needed, "different value"), tag, left)
				}
			}
		}
	}
	return nil
}

func (s ReplicaSet) tagValues(tag string, counts func(SetMember) bool) int {
	values := make(map[string]bool)
	for _, member := range s.Members {
		if value, tagged := member.Tags[tag]; tagged && counts(member) {
			values[value] = true
		}
	}
	return len(values)
}

func checkDefaultConcern(before, after ReplicaSet, concern DefaultWriteConcern) *Refusal {
	if left := after.count(SetMember.acknowledges); int64(left) < concern.Members && left < before.count(SetMember.acknowledges) {
		return Refuse("host", "The default write concern of "+after.Name+" would break",
			"It is w: %d, and %s would be left healthy and not delayed. Lower it with setDefaultRWConcern first.", concern.Members, count(left, "member"))
	}
	if !concern.Explicit && before.impliesMajority() != after.impliesMajority() {
		return Refuse("votes", "The default write concern of "+after.Name+" would change",
			"With an arbiter, the default follows the number of voters, and the server refuses to change it that way. Choose one with setDefaultRWConcern first.")
	}
	return nil
}

// impliesMajority is the server's rule for the default write concern when none is set.
func (s ReplicaSet) impliesMajority() bool {
	return s.count(SetMember.holdsData) == len(s.Members) || s.count(SetMember.isVoter, SetMember.holdsData) > s.majority()
}
