package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// planMembers plays every change through before the first is sent, so that a
// way which would end in harm is refused whole. Each reconfig waits for a new look at the set.
func planMembers(wanted setSpec, now setState) (p plan.Plan, _ *plan.Refusal) {
	if refusal := checkAgainstSet(wanted, now); refusal != nil {
		return p, refusal
	}
	changes, refusal := safeChanges(wanted, onceCaughtUp(wanted, *now.Set), now.DefaultConcern)
	if refusal != nil {
		return p, refusal
	}
	target, version := plan.Target{Host: now.Entry.Host, Access: now.Entry.Login()}, now.Set.Version
	if now.Login == nil {
		target.Access = catalog.NoLogin
	}
	for _, change := range changes {
		if change.Deposes != "" {
			p.AfterReadBack(stepDown(target, wanted.Name))
			target.Host = change.After.Hosts(catalog.SetMember.IsPrimary)[0]
			continue
		}
		version++
		step := reconfig(target, change.Reason+" in "+wanted.Name, withFields(change.After.Document, plan.Field("version", version)))
		if len(change.Joins) > 0 {
			step = step.WithWarning("New members will copy all the data of "+wanted.Name,
				"They are: %s. Each initial sync loads the member that it copies from, and apply waits until all are done.%s", wording.List(change.Joins), unseenData(now.Servers...))
		}
		p.AfterReadBack(step)
	}
	if len(changes) > 0 {
		warnOfMembers(&p, *now.Set, changes[len(changes)-1].After)
		warnOfTakeOver(&p, wanted, *now.Set)
	}
	p.Needs(cutOff(wanted, *now.Set))
	if waiting := awaited(wanted, now, changes); waiting != "" {
		return plan.Plan{Waiting: waiting, Notices: p.Warnings(), Missing: p.Missing}, nil
	}
	return p, nil
}

// checkAgainstSet refuses what no order of changes could do.
func checkAgainstSet(wanted setSpec, now setState) *plan.Refusal {
	set := *now.Set
	unlisted := set.Hosts(func(m catalog.SetMember) bool { return !catalog.IsReporting(m) && wanted.asSet().IndexOf(m.Host) < 0 })
	if len(wanted.Earlier) == 0 && len(unlisted) > 0 {
		return plan.Refuse("members", set.Name+" has members that are not listed",
			"They are: %s. Create removes no member. List them as the set names them, or import the set so that a plan shows their removal:\n\n  terraform import mongoshard_replica_set.<name> '%s/%s'",
			strings.Join(unlisted, ", "), set.Name, now.Entry.Host)
	}
	for _, m := range wanted.Members {
		server := now.Server(m.Host)
		switch member, isMember := set.Member(m.Host); {
		case !isMember:
			if refusal := checkServer(set, server, now.Entry.Role()); refusal != nil {
				return refusal
			}
		case member.Arbiter != m.Arbiter:
			return plan.Refuse("members", m.Host+" cannot change to or from an arbiter", "Remove it in one apply, empty its data directory, and add it in the next.")
		case member.BuildsIndexes != nil && !*member.BuildsIndexes && m.IsElectable():
			return plan.Refuse("members", m.Host+" cannot have a priority", "It builds no indexes, so it is never elected. Give it priority = 0.")
		case member.Status.Down && server.Err != nil && m.Votes > member.Votes:
			return unreachableMember(member)
		}
	}
	return nil
}

// onceCaughtUp foresees the set when the members that apply waits for are secondaries.
func onceCaughtUp(wanted setSpec, set catalog.ReplicaSet) catalog.ReplicaSet {
	set.Members = slices.Clone(set.Members)
	for i, member := range set.Members {
		if m, isWanted := wanted.asSet().Member(member.Host); isWanted && (member.IsSyncing() || m.Votes > member.Votes) {
			set.Members[i].Status = catalog.MemberStatus{State: catalog.StateSecondary}
		}
	}
	return set
}

// safeChanges takes, again and again, the best change that does no harm.
func safeChanges(wanted setSpec, set catalog.ReplicaSet, concern DefaultWriteConcern) (taken []setChange, _ *plan.Refusal) {
	for {
		var first *plan.Refusal
		changes := wanted.changesFrom(set)
		safe := slices.IndexFunc(changes, func(change setChange) bool {
			harm := harmOf(set, change.After, concern)
			if change.Deposes != "" {
				harm = checkElection(wanted, change)
			}
			first = cmp.Or(first, harm)
			return harm == nil
		})
		if safe < 0 {
			return taken, first
		}
		taken, set = append(taken, changes[safe]), changes[safe].After
	}
}

func checkElection(wanted setSpec, change setChange) *plan.Refusal {
	switch {
	case change.After.Count(catalog.SetMember.IsPrimary) == 0:
		return plan.Refuse("members", wanted.Name+" would have no member to elect", "%s is the primary, and no member that is to stay electable is healthy and caught up. Bring one back first.", change.Deposes)
	case !wanted.StepDown:
		return plan.Refuse("step_down", change.Deposes+" is the primary of "+wanted.Name,
			"Keep it electable, or set step_down = true to allow an election, during which writes pause for some seconds.")
	}
	return nil
}

// cutOff stops at a member that the primary cannot reach, if the rest counts on it.
func cutOff(wanted setSpec, set catalog.ReplicaSet) *plan.Refusal {
	removes := slices.ContainsFunc(wanted.leaving(), func(host string) bool { return set.IndexOf(host) >= 0 })
	for _, m := range wanted.Members {
		isNew := !slices.Contains(wanted.Earlier, m.Host)
		if member, _ := set.Member(m.Host); member.Status.Down && !member.IsVoter() && (m.IsVoter() || isNew && removes) {
			return plan.Refuse("members", "The primary cannot reach "+m.Host,
				"It is in %s without a vote, and its heartbeats fail: %s. Mend the connection and apply again, or take it out of members.", set.Name, cmp.Or(member.Status.Message, "no answer"))
		}
	}
	return nil
}

// awaited is what must happen before the first change or, if there is none, before apply is done.
func awaited(wanted setSpec, now setState, changes []setChange) string {
	for _, m := range wanted.Members {
		member, _ := now.Set.Member(m.Host)
		if member.IsSyncing() || len(changes) > 0 && changes[0].Enfranchises == m.Host && !member.IsCaughtUp() {
			return m.Host + " to catch up (it is in " + member.Status.State + ")"
		}
	}
	if len(changes) == 0 && !now.Committed {
		return "a majority of " + wanted.Name + " to hold its configuration"
	}
	return ""
}
