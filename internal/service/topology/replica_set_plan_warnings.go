package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// warnOfMembers tells what a set loses or risks. before is empty for a new one.
func warnOfMembers(p *plan.Plan, before, after catalog.ReplicaSet) {
	if left := catalog.Without(before.Hosts(), after.Hosts()); len(left) > 0 {
		p.Warn("Members will leave "+after.Name, "They are: %s. Their processes and data files stay as they are.", wording.List(left))
	}
	spare := func(s catalog.ReplicaSet) int { return s.Count(catalog.SetMember.IsVoter) - votingMajority(s) }
	if spare(after) < spare(before) {
		p.Warn(after.Name+" will bear fewer failures", "It will have %s, and can lose %d of them and keep a primary.", wording.Count(after.Count(catalog.SetMember.IsVoter), "voter"), spare(after))
	}
	if electable := after.Hosts(catalog.SetMember.IsElectable); len(electable) == 1 && before.Count(catalog.SetMember.IsElectable) > 1 {
		p.Warn("Only one member of "+after.Name+" will be electable", "If %s fails, the set has no primary and takes no writes until it is back.", electable[0])
	}
	if isOutranked(after) && !isOutranked(before) {
		p.Warn("An election will follow in "+after.Name, "Another member gets a higher priority than the primary, and takes over once it has caught up. Writes pause for some seconds then.")
	}
	isDelayedVoter := func(m catalog.SetMember) bool { return m.IsVoter() && m.DelaySeconds > 0 }
	if delayed := catalog.Without(after.Hosts(isDelayedVoter), before.Hosts(isDelayedVoter)); len(delayed) > 0 {
		p.Warn("A delayed member of "+after.Name+" will vote", "Index builds wait out the delay of %s, and so do majority writes once another member fails.", wording.List(delayed))
	}
	if !impliesMajority(after) && (len(before.Members) == 0 || impliesMajority(before)) {
		p.Warn("Majority writes to "+after.Name+" will need every member that holds data",
			"An arbiter acknowledges no write. Such a set can be a shard only in a cluster that has a default write concern: see mongoshard_read_write_defaults.")
	}
}

func isOutranked(set catalog.ReplicaSet) bool {
	i := slices.IndexFunc(set.Members, catalog.SetMember.IsPrimary)
	return i >= 0 && set.Count(func(m catalog.SetMember) bool { return m.Priority > set.Members[i].Priority }) > 0
}

// warnOfTakeOver shows the changes to members that Terraform's own diff presents as new.
func warnOfTakeOver(p *plan.Plan, wanted setSpec, set catalog.ReplicaSet) {
	var lines []string
	for _, m := range wanted.Members {
		if member, isMember := set.Member(m.Host); isMember && !slices.Contains(wanted.Earlier, m.Host) && !member.Equal(m.MemberSettings) {
			lines = append(lines, fmt.Sprintf("%s has %s, and gets %s.", m.Host, member.MemberSettings, m.MemberSettings))
		}
	}
	if len(lines) > 0 {
		p.Warn("Existing members of "+set.Name+" will change", "%s", strings.Join(lines, "\n"))
	}
}
