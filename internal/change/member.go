package change

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// MemberSpec is a reporting member as the configuration has it.
type MemberSpec struct {
	MemberGoal
	Add, StepDown bool
	// Origin is nil where the member's earlier settings are not known.
	Origin *MemberOrigin
}

// MemberOrigin is what a resource found before its first change.
type MemberOrigin struct {
	WasMember bool
	MemberSettings
}

// MemberState is what was observed around one member.
type MemberState struct {
	// Topology is empty for a replica set that is no shard.
	Topology Topology
	// Set is nil if the cluster has no such shard.
	Set *ReplicaSet
	// Committed means that a majority holds the set's configuration.
	Committed      bool
	DefaultConcern DefaultWriteConcern
	// Newcomer is how the host answers, if it is about to be added.
	Newcomer Newcomer
	// OtherShards are read when tags are about to steer reads through mongos.
	OtherShards []ShardReplicas
	// Siblings are the goals of the other resources that this run has planned so far, on any shard.
	Siblings []MemberGoal
}

// DefaultWriteConcern is what a write gets when it asks for nothing.
type DefaultWriteConcern struct {
	// Explicit means that setDefaultRWConcern chose it.
	Explicit bool
	// Members is its w, if that is a number.
	Members int64
}

// ShardReplicas is a shard's replica set, or why it could not be read.
type ShardReplicas struct {
	Shard string
	ReplicaSet
	Err error
}

// ImportID is "host" or "shard/host".
func (g MemberGoal) ImportID() string {
	if g.Shard == "" {
		return g.Host
	}
	return g.Shard + "/" + g.Host
}

func (g MemberGoal) owner() owner { return owner{"reporting_member", g.ImportID()} }

// siblingsOn lists the siblings' goals for one shard.
func (s MemberState) siblingsOn(shard string) []MemberGoal {
	return slices.DeleteFunc(slices.Clone(s.Siblings), func(g MemberGoal) bool { return g.Shard != shard })
}

// outcome foresees the set once the goal and its siblings are met.
func (s MemberState) outcome(goal MemberGoal) ReplicaSet {
	return s.Set.after(append(s.siblingsOn(goal.Shard), goal)...)
}

// ReportingMember plans a member's settings, and its joining the set if that is allowed.
func ReportingMember(wanted MemberSpec, seen *MemberSpec, now MemberState) (Plan, error) {
	if now.Set == nil {
		return Plan{Missing: now.Topology.lacks("shard", wanted.Shard)}, nil
	}
	member, isMember := now.Set.Member(wanted.Host)
	creating := seen == nil
	var refusal *Refusal
	switch {
	case !isMember && !creating:
		refusal = wanted.owner().unseen(false, "host", "no such member")
	case !isMember:
		refusal = checkNewcomer(wanted, now)
	case member.Arbiter:
		refusal = Refuse("host", member.Host+" is an arbiter", "An arbiter holds no data to read. Choose a secondary, or join a new host with add = true.")
	case member.Status.Down && creating && wanted.WasAdded():
		return Plan{Missing: Refuse("host", "The primary cannot reach "+member.Host,
			"The host was added to %s without a vote, but its heartbeats fail: %s. Mend the connection and apply again, or remove the member by hand.", now.Set.Name, member.Status.Message)}, nil
	case member.Status.Down && (creating || !now.Set.Meets(wanted.MemberGoal)):
		refusal = unreachableMember(member)
	default:
		refusal = checkSettingsSeen(wanted.MemberGoal, seen, member.MemberSettings)
	}
	if refusal != nil {
		return Plan{}, refusal
	}
	plan, err := reconfigure(wanted, now)
	if len(plan.Stages) > 0 {
		warnOfRouting(&plan, wanted.MemberGoal, now)
	} else if creating && wanted.Add && !member.isHealthy() {
		plan.Waiting = fmt.Sprintf("%s to become a secondary (it is in %s)", member.Host, member.Status.State)
	}
	return plan, err
}

// DestroyReportingMember plans the way back to what the resource found.
func DestroyReportingMember(seen MemberSpec, now MemberState) (Plan, error) {
	var plan Plan
	if now.Set == nil {
		return plan, nil
	}
	member, isMember := now.Set.Member(seen.Host)
	switch {
	case seen.Origin == nil && isMember:
		plan.Warn(seen.ImportID()+" stays a reporting member",
			"It was imported, or already had its settings when the resource was created, so its earlier ones are not known. It stays in %s with %s.", now.Set.Name, member.MemberSettings)
		return plan, nil
	case !isMember && !seen.WasAdded():
		return plan, nil
	}
	back := MemberSpec{MemberGoal: seen.WayBack(), StepDown: seen.StepDown}
	if refusal := checkSettingsSeen(back.MemberGoal, &seen, member.MemberSettings); isMember && refusal != nil {
		return plan, refusal
	}
	if member.Status.Down && back.Votes > member.Votes {
		return plan, unreachableMember(member)
	}
	plan, err := reconfigure(back, now)
	if len(plan.Stages) == 0 {
		return plan, err
	}
	last := &plan.Stages[len(plan.Stages)-1].Steps[0]
	if back.Leaves {
		*last = last.warning(seen.ImportID()+" will leave "+now.Set.Name, "The resource added it. The process and its data files stay as they are.")
	} else {
		*last = last.warning(seen.ImportID()+" gets its earlier settings back", "They are: %s.", back.MemberSettings)
	}
	return plan, err
}

// Found is the origin to record at a resource's first look. A member that
// already agrees may be the work of an interrupted run, so its origin is unknown.
func (s MemberSpec) Found(set ReplicaSet) *MemberOrigin {
	member, isMember := set.Member(s.Host)
	goal := s.MemberGoal
	// An added member gets its vote in a later step, which an interrupted run may have missed.
	goal.KeepsVote = goal.KeepsVote || s.Add && !member.isVoter()
	if set.Meets(goal) {
		return nil
	}
	return &MemberOrigin{WasMember: isMember, MemberSettings: member.MemberSettings}
}

// WayBack is the goal of a destroy. With no origin, that is where the member is.
func (s MemberSpec) WayBack() MemberGoal {
	if s.Origin == nil {
		return s.MemberGoal
	}
	return MemberGoal{Shard: s.Shard, Host: s.Host, MemberSettings: s.Origin.MemberSettings, Leaves: s.WasAdded()}
}

// WasAdded reports whether the resource joined the host to its set.
func (s MemberSpec) WasAdded() bool { return s.Origin != nil && !s.Origin.WasMember }

func unreachableMember(member SetMember) *Refusal {
	return Refuse("host", member.Host+" is unreachable", "The primary's heartbeats to it fail: %s. Bring it back first.", cmp.Or(member.Status.Message, "no answer"))
}

// checkSettingsSeen refuses to change a setting that is neither as the plan
// showed it nor as it is wanted. A create is shown an ordinary member.
func checkSettingsSeen(wanted MemberGoal, seen *MemberSpec, now MemberSettings) *Refusal {
	shown := MemberGoal{MemberSettings: MemberSettings{Priority: now.Priority}, KeepsVote: true}
	if seen != nil {
		shown = seen.MemberGoal
	}
	from, to := shown.settingsFrom(now), wanted.settingsFrom(now)
	unseenTags := maps.Clone(now.Tags)
	maps.DeleteFunc(unseenTags, func(name, value string) bool { return hasTag(from.Tags, name, value) || hasTag(to.Tags, name, value) })
	refuse := func(attribute, found string) *Refusal {
		return wanted.owner().unseen(seen == nil, attribute, found+" on this member")
	}
	switch {
	case len(unseenTags) > 0:
		return refuse("tags", "the tags "+tagsText(unseenTags))
	case now.DelaySeconds != from.DelaySeconds && now.DelaySeconds != to.DelaySeconds:
		return refuse("delay_seconds", fmt.Sprintf("delay_seconds = %d", now.DelaySeconds))
	case now.Hidden != from.Hidden && now.Hidden != to.Hidden:
		return refuse("hidden", fmt.Sprintf("hidden = %t", now.Hidden))
	case now.Votes != from.Votes && now.Votes != to.Votes:
		return refuse("votes", fmt.Sprintf("votes = %d", now.Votes))
	case now.Priority != from.Priority && now.Priority != to.Priority:
		return refuse("host", fmt.Sprintf("priority = %g", now.Priority))
	}
	return nil
}

func hasTag(tags map[string]string, name, value string) bool {
	held, has := tags[name]
	return has && held == value
}
