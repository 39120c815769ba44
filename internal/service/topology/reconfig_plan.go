package topology

import (
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const (
	// reconfigLimitMS keeps a reconfig from waiting on the server, and taking effect, long after it was judged safe.
	reconfigLimitMS = 15_000
	// stepDownSeconds keeps the former primary from standing again before it loses its priority.
	stepDownSeconds = 60
)

// reconfigure plans the safe way to a goal. Each reconfig waits for a new look
// at the set, and the server refuses it if the version has moved on since.
func reconfigure(wanted memberSpec, now memberState) (plan.Plan, error) {
	var p plan.Plan
	set, goal := *now.Set, wanted.memberGoal
	if meetsGoal(set, goal) {
		if !now.Committed {
			p.Waiting = "a majority of " + set.Name + " to hold its configuration"
		}
		return p, nil
	}
	if set.Count(catalog.SetMember.IsPrimary) == 0 {
		return plan.Plan{Waiting: set.Name + " to elect a primary"}, nil
	}
	member, isMember := set.Member(goal.Host)
	stepsDown := member.IsPrimary() && goal.Priority == 0
	if stepsDown && !wanted.StepDown {
		return p, plan.Refuse("host", member.Host+" is the primary of "+set.Name,
			"Choose a secondary, or set step_down = true to allow an election, during which writes pause for some seconds.")
	}
	if err := checkOutcome(&p, goal, now); err != nil {
		return p, err
	}
	warnOfResilience(&p, goal, now)
	if stepsDown {
		p.Needs(successorsSettled(goal, now))
		p.Then(stepDown(plan.Target{Shard: goal.Shard, Host: member.Host}, set.Name))
	}
	target := plan.Target{Shard: goal.Shard}
	if goal.Leaves {
		p.AfterReadBack(reconfig(target, "remove "+goal.Host+" from "+set.Name, editedConfig(set, set.Version+1, goal.Host, nil)))
		return p, nil
	}
	for i, settings := range waypoints(member.MemberSettings, goal.settingsFrom(member.MemberSettings), isMember) {
		if i == 0 && settings.Votes > member.Votes && !member.IsCaughtUp() {
			p.Waiting = fmt.Sprintf("%s to catch up before it votes (it is in %s)", member.Host, member.Status.State)
			break
		}
		step := reconfig(target, "reconfigure "+goal.Host+" in "+set.Name, editedConfig(set, set.Version+1+int64(i), goal.Host, &settings))
		if i == 0 && !isMember {
			step = step.WithWarning(goal.ImportID()+" will copy all the data of "+set.Name,
				"The initial sync loads the member that it copies from, and apply waits until it is done.%s", unseenData(now.Newcomer))
		}
		p.AfterReadBack(step)
	}
	return p, nil
}

// waypoints are the settings to pass through. A member catches up before it
// votes, and votes before it can be elected, so majority writes never wait for it.
func waypoints(from, to catalog.MemberSettings, isMember bool) []catalog.MemberSettings {
	if to.Votes <= from.Votes {
		return []catalog.MemberSettings{to}
	}
	catchingUp, voting := to, to
	catchingUp.Votes, catchingUp.Priority, voting.Priority = 0, 0, 0
	// It stays hidden meanwhile, so as not to serve old data to ordinary readers.
	catchingUp.Hidden = to.Hidden || from.Hidden
	path := slices.CompactFunc([]catalog.MemberSettings{catchingUp, voting, to}, catalog.MemberSettings.Equal)
	if isMember && from.DelaySeconds == to.DelaySeconds {
		return path[1:]
	}
	return path
}

// successorsSettled holds an election back until no sibling can win it.
func successorsSettled(goal memberGoal, now memberState) *plan.Refusal {
	for _, sibling := range now.siblingsOn(goal.Shard) {
		if member, _ := now.Set.Member(sibling.Host); member.IsElectable() && sibling.Priority == 0 {
			return plan.Refuse("step_down", member.Host+" could still be elected",
				"It is to become a reporting member too, so %s steps down only after that. Mend what stopped it, and apply again.", goal.Host).Until(plan.Always)
		}
	}
	return nil
}

// stepDown goes to the host itself, so that it can never depose a later primary.
func stepDown(primary plan.Target, set string) plan.Step {
	step := plan.Admin("step down "+primary.Host, plan.Field("replSetStepDown", stepDownSeconds))
	step.Target = &primary
	return step.WithWarning("An election will be held in "+set, "%s is the primary and steps down. Writes pause until another member takes over, usually within seconds.", primary.Host)
}

func reconfig(target plan.Target, reason string, config bson.D) plan.Step {
	step := plan.Admin(reason, plan.Field("replSetReconfig", config), plan.Field("maxTimeMS", reconfigLimitMS))
	step.Target = &target
	return step
}
