package topology

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// memberSpec is a reporting member as the configuration has it.
type memberSpec struct {
	memberGoal
	Add, StepDown bool
	// Origin is nil where the member's earlier settings are not known.
	Origin *memberOrigin
}

// memberOrigin is what a resource found before its first change.
type memberOrigin struct {
	WasMember bool
	catalog.MemberSettings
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
	// Candidate is how the host answers, if it is about to be added.
	Candidate catalog.Candidate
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
}

// ImportID is "host" or "shard/host".
func (g memberGoal) ImportID() string {
	if g.Shard == "" {
		return g.Host
	}
	return g.Shard + "/" + g.Host
}

func (g memberGoal) owner() plan.Owner {
	return plan.Owner{Resource: "reporting_member", ID: g.ImportID()}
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
		return plan.Plan{Missing: plan.MissingShard(now.Topology, "shard", wanted.Shard)}, nil
	}
	member, isMember := now.Set.Member(wanted.Host)
	creating := seen == nil
	var refusal *plan.Refusal
	switch {
	case !isMember && !creating:
		refusal = wanted.owner().Unseen(false, "host", "no such member")
	case !isMember:
		refusal = checkCandidate(wanted, now)
	case member.Arbiter:
		refusal = plan.Refuse("host", member.Host+" is an arbiter", "An arbiter holds no data to read. Choose a secondary, or join a new host with add = true.")
	case member.Status.Down && creating && wanted.WasAdded():
		return plan.Plan{Missing: plan.Refuse("host", "The primary cannot reach "+member.Host,
			"The host was added to %s without a vote, but its heartbeats fail: %s. Mend the connection and apply again, or remove the member by hand.", now.Set.Name, member.Status.Message)}, nil
	case member.Status.Down && (creating || !meetsGoal(*now.Set, wanted.memberGoal)):
		refusal = unreachableMember(member)
	default:
		refusal = checkSettingsSeen(wanted.memberGoal, seen, member.MemberSettings)
	}
	if refusal != nil {
		return plan.Plan{}, refusal
	}
	p, err := reconfigure(wanted, now)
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
	case seen.Origin == nil && isMember:
		p.Warn(seen.ImportID()+" stays a reporting member",
			"It was imported, or already had its settings when the resource was created, so its earlier ones are not known. It stays in %s with %s.", now.Set.Name, member.MemberSettings)
		return p, nil
	case !isMember && !seen.WasAdded():
		return p, nil
	}
	back := memberSpec{memberGoal: seen.RestoreGoal(), StepDown: seen.StepDown}
	if refusal := checkSettingsSeen(back.memberGoal, &seen, member.MemberSettings); isMember && refusal != nil {
		return p, refusal
	}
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

// Found is the origin to record at a resource's first look. A member that
// already agrees may be the work of an interrupted run, so its origin is unknown.
func (s memberSpec) Found(set catalog.ReplicaSet) *memberOrigin {
	member, isMember := set.Member(s.Host)
	goal := s.memberGoal
	// An added member gets its vote in a later step, which an interrupted run may have missed.
	goal.KeepsVote = goal.KeepsVote || s.Add && !member.IsVoter()
	if meetsGoal(set, goal) {
		return nil
	}
	return &memberOrigin{WasMember: isMember, MemberSettings: member.MemberSettings}
}

// RestoreGoal is the goal of a destroy. With no origin, that is where the member is.
func (s memberSpec) RestoreGoal() memberGoal {
	if s.Origin == nil {
		return s.memberGoal
	}
	return memberGoal{Shard: s.Shard, Host: s.Host, MemberSettings: s.Origin.MemberSettings, Leaves: s.WasAdded()}
}

// WasAdded reports whether the resource joined the host to its set.
func (s memberSpec) WasAdded() bool { return s.Origin != nil && !s.Origin.WasMember }

func unreachableMember(member catalog.SetMember) *plan.Refusal {
	return plan.Refuse("host", member.Host+" is unreachable", "The primary's heartbeats to it fail: %s. Bring it back first.", cmp.Or(member.Status.Message, "no answer"))
}

// checkSettingsSeen refuses to change a setting that is neither as the plan
// showed it nor as it is wanted. A create is shown an ordinary member.
func checkSettingsSeen(wanted memberGoal, seen *memberSpec, now catalog.MemberSettings) *plan.Refusal {
	shown := memberGoal{MemberSettings: catalog.MemberSettings{Priority: now.Priority}, KeepsVote: true}
	if seen != nil {
		shown = seen.memberGoal
	}
	from, to := shown.settingsFrom(now), wanted.settingsFrom(now)
	unseenTags := maps.Clone(now.Tags)
	maps.DeleteFunc(unseenTags, func(name, value string) bool { return hasTag(from.Tags, name, value) || hasTag(to.Tags, name, value) })
	refuse := func(attribute, found string) *plan.Refusal {
		return wanted.owner().Unseen(seen == nil, attribute, found+" on this member")
	}
	switch {
	case len(unseenTags) > 0:
		return refuse("tags", "the tags "+catalog.TagsText(unseenTags))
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
