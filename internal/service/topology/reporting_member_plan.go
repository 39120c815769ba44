package topology

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// memberSpec is a reporting member as the configuration has it.
type memberSpec struct {
	memberGoal
	Add, StepDown bool
	// Origin is nil where the member's earlier settings are not known.
	Original *memberOrigin
}

// memberState is what was observed around one member.
type memberState struct {
	// Topology is empty for a replica set that is no shard.
	Topology catalog.Topology
	// Set is nil if the cluster has no such shard.
	Set *catalog.ReplicaSet
	// Committed means that a majority holds the set's configuration.
	Committed      bool
	DefaultConcern DefaultWriteConcern
	// Newcomer is the host, if it is about to be added.
	Newcomer catalog.Server
	// OtherShards are read when tags are about to steer reads through mongos.
	OtherShards []catalog.ShardReplicas
	// Siblings are the goals of the other resources that this run has planned so far, on any shard.
	Siblings []memberGoal
}

// DefaultWriteConcern is what a write gets when it asks for nothing.
type DefaultWriteConcern struct {
	// Explicit means that setDefaultRWConcern chose it.
	Explicit bool
	// Members is its w, if that is a number.
	Members int64
	// Name is its w otherwise.
	Name string
}

// ImportID is "host" or "shard/host".
func (g memberGoal) ImportID() string {
	if g.Shard == "" {
		return g.Host
	}
	return g.Shard + "/" + g.Host
}

// siblingsOn lists the siblings' goals for one shard.
func (s memberState) siblingsOn(shard string) []memberGoal {
	return slices.DeleteFunc(slices.Clone(s.Siblings), func(g memberGoal) bool { return g.Shard != shard })
}

// outcome foresees the set once the goal and its siblings are met.
func (s memberState) outcome(goal memberGoal) catalog.ReplicaSet {
	return withGoals(*s.Set, append(s.siblingsOn(goal.Shard), goal)...)
}

// planReportingMember plans a member's settings, and its joining the set if that is allowed.
func planReportingMember(wanted memberSpec, seen *memberSpec, now memberState) (plan.Plan, error) {
	if now.Set == nil {
		return plan.Blocked(plan.MissingShards(now.Topology, "shard", wanted.Shard)...), nil
	}
	member, isMember := now.Set.Member(wanted.Host)
	creating := seen == nil
	var refusal *plan.Refusal
	switch {
	case !isMember && !wanted.Add:
		refusal = plan.Refuse("host", wanted.Host+" is not a member of "+now.Set.Name,
			"The members are: %s. Write the host as the set has it or, to join a new one, set add = true.", wording.List(now.Set.Hosts()))
	case !isMember:
		refusal = checkNewcomer("host", *now.Set, now.Newcomer)
	case member.Arbiter:
		refusal = plan.Refuse("host", member.Host+" is an arbiter", "An arbiter holds no data to read. Choose a secondary, or join a new host with add = true.")
	case member.Status.Down && creating && wanted.WasAdded():
		return plan.Blocked(plan.Refuse("host", "The primary cannot reach "+member.Host,
			"The host was added to %s without a vote, but its heartbeats fail: %s. Mend the connection and apply again, or remove the member by hand.", now.Set.Name, member.Status.Message)), nil
	case member.Status.Down && (creating || !meetsGoal(*now.Set, wanted.memberGoal)):
		refusal = unreachableMember(member)
	}
	if refusal != nil {
		return plan.Plan{}, refusal
	}
	wanted.Origin = wanted.originTag(member, isMember, creating)
	p, err := reconfigure(wanted, now)
	if !isMember {
		p.Changes = []plan.Fact{plan.ServersJoin}
	}
	if len(p.Stages) > 0 {
		warnOfRouting(&p, wanted.memberGoal, now)
	} else if creating && wanted.Add && !member.IsHealthy() {
		p.Waiting = fmt.Sprintf("%s to become a secondary (it is in %s)", member.Host, member.Status.State)
	}
	return p, err
}

// planReportingMemberDestroy plans the way back to what the resource found.
func planReportingMemberDestroy(seen memberSpec, now memberState) (plan.Plan, error) {
	var p plan.Plan
	if now.Set == nil {
		return p, nil
	}
	member, isMember := now.Set.Member(seen.Host)
	switch {
	case seen.Original == nil && isMember:
		p.Warn(seen.ImportID()+" stays a reporting member",
			"It was imported, or already had its settings when the resource was created, so its earlier ones are not known. It stays in %s with %s.", now.Set.Name, member.MemberSettings)
		return p, nil
	case !isMember && !seen.WasAdded():
		return p, nil
	}
	back := memberSpec{memberGoal: seen.RestoreGoal(), StepDown: seen.StepDown}
	if member.Status.Down && back.Votes > member.Votes {
		return p, unreachableMember(member)
	}
	p, err := reconfigure(back, now)
	if len(p.Stages) == 0 {
		return p, err
	}
	last := &p.Stages[len(p.Stages)-1].Steps[0]
	if back.Leaves {
		*last = last.WithWarning(seen.ImportID()+" will leave "+now.Set.Name, "The resource added it. The process and its data files stay as they are.")
	} else {
		*last = last.WithWarning(seen.ImportID()+" gets its earlier settings back", "They are: %s.", back.MemberSettings)
	}
	return p, err
}

// RestoreGoal is the goal of a destroy. With no origin, that is where the member is.
func (s memberSpec) RestoreGoal() memberGoal {
	if s.Original == nil {
		return s.memberGoal
	}
	return memberGoal{Shard: s.Shard, Host: s.Host, MemberSettings: s.Original.MemberSettings, Leaves: s.WasAdded()}
}

// WasAdded reports whether the resource joined the host to its set.
func (s memberSpec) WasAdded() bool { return s.Original != nil && !s.Original.WasMember }

func unreachableMember(member catalog.SetMember) *plan.Refusal {
	return plan.Refuse("host", member.Host+" is unreachable", "The primary's heartbeats to it fail: %s. Bring it back first.", cmp.Or(member.Status.Message, "no answer"))
}

func hasTag(tags map[string]string, name, value string) bool {
	held, has := tags[name]
	return has && held == value
}

// settings are those that the goal gives the member. Every member has a priority and a vote, which a create takes over.
func (g memberGoal) settings() (s plan.Settings) {
	for _, name := range slices.Sorted(maps.Keys(g.Tags)) {
		s.AddElement("tags", name, "the tag %q = %q on this member", name, g.Tags[name])
	}
	s.Add(g.DelaySeconds != 0, "delay_seconds", "delay_seconds = %d on this member", g.DelaySeconds)
	s.Add(g.Hidden, "hidden", "hidden = true on this member")
	s.AddAdoptable(!g.KeepsVote, "votes", "votes = %d on this member", g.Votes)
	s.AddAdoptable(true, "host", "priority = %g on this member", g.Priority)
	return s
}
