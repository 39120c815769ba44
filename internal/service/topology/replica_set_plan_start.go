package topology

import (
	"cmp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// planInitiation makes a set of servers that all answered, and of which none is in one.
func planInitiation(wanted setSpec, now setState) (p plan.Plan, _ *plan.Refusal) {
	if len(now.InCluster) > 0 {
		return p, plan.Refuse("members", "The cluster already has a replica set named "+wanted.Name,
			"It is on %s, where no member answers, and a new set would not have its data. Bring a member back, restore one, or choose another name.", wording.List(now.InCluster))
	}
	first, refusal := initiator(wanted, now)
	for _, member := range wanted.Members {
		server := now.Server(member.Host)
		if server.Host == first.Host {
			server.Collections = 0 // The others copy what it has.
		}
		refusal = cmp.Or(checkServer(wanted.asSet(), server, first.Role()), refusal)
	}
	if refusal != nil {
		return p, refusal
	}
	whole := wanted.asSet()
	whole.Members, whole.IsConfigServers = slices.Clone(whole.Members), first.Role() == catalog.ConfigServer
	for i := range whole.Members {
		whole.Members[i].Status.State = catalog.StateSecondary
	}
	if refusal := cmp.Or(checkLimits(whole), checkMajority(whole), checkCustomConcerns(catalog.ReplicaSet{}, whole)); refusal != nil {
		return p, refusal
	}
	step := plan.Admin("initiate "+wanted.Name, plan.Field("replSetInitiate", firstConfig(whole, first)))
	step.Target = &plan.Target{Host: first.Host, Access: first.Access}
	p.Then(step.WithWarning("The replica set "+wanted.Name+" will be initiated", "None of its hosts is in a set: %s.", wording.List(wanted.hosts())))
	if first.Denied != nil {
		p.Notices = append(p.Notices, *firstLogin(wanted.Name, first, *now.Login).Warning)
	}
	warnOfMembers(&p, catalog.ReplicaSet{}, whole)
	return p, nil
}

// initiator becomes the first primary. It is the host that has collections, if one has, as after a life on its own.
func initiator(wanted setSpec, now setState) (catalog.Server, *plan.Refusal) {
	var able []catalog.Server
	for _, member := range wanted.Members {
		if server := now.Server(member.Host); server.Blank && member.IsElectable() {
			able = append(able, server)
		}
	}
	if len(able) == 0 {
		return now.Server(wanted.Members[0].Host), plan.Refuse("members", "Cannot initiate "+wanted.Name,
			"The provider gets into none of its electable members. Give it the servers' keyfile.")
	}
	return able[max(0, slices.IndexFunc(able, func(s catalog.Server) bool { return s.Collections > 0 }))], nil
}

// checkServer adds to checkNewcomer that a set's ordinary members are all started alike.
func checkServer(set catalog.ReplicaSet, server catalog.Server, role catalog.ClusterRole) *plan.Refusal {
	refusal := checkNewcomer("members", set, server)
	if refusal == nil && server.Role() != role {
		return plan.Refuse("members", server.Host+" has another cluster role", "It runs %s, and the other members of %s run %s. Start them alike.", server.Role(), set.Name, role)
	}
	return refusal
}

// firstConfig has every member. The localhost exception cannot call an election, so
// there the initiator starts as the only voter, which elects itself at once. An arbiter rules that out.
func firstConfig(set catalog.ReplicaSet, first catalog.Server) bson.D {
	alone := first.Limited && set.Count(catalog.SetMember.HoldsData) == len(set.Members)
	var members bson.A
	for i, member := range set.Members {
		if alone && member.Host != first.Host {
			member.Votes, member.Priority = 0, 0
		}
		members = append(members, newMember(i, member))
	}
	config := bson.D{plan.Field("_id", set.Name), plan.Field("members", members), plan.Field("settings", settingsFields(set.Settings.SetSettings))}
	if set.IsConfigServers {
		config = append(config, plan.Field("configsvr", true))
	}
	return config
}

// planElection waits for a primary. A new set is not left to wait out its election timeout.
func planElection(name string, now setState, later []plan.Warning) plan.Plan {
	p := plan.Plan{Waiting: name + " to elect a primary", Notices: later}
	isDown := func(m catalog.SetMember) bool { return m.Status.Down }
	switch entry, set := now.Entry, now.Set; {
	case set == nil:
	case set.Count(catalog.SetMember.IsVoter)-set.Count(catalog.SetMember.IsVoter, isDown) < votingMajority(*set):
		p.Needs(plan.Refuse("members", name+" has no primary",
			"Too many of its voters are down to elect one: %s. Bring them back. The provider never forces a configuration.", wording.List(set.Hosts(catalog.SetMember.IsVoter, isDown))))
	case now.NeverElected && set.Count(catalog.SetMember.IsVoter) > 1 && entry.IsSecondary && !entry.IsPassive:
		step := plan.Admin("elect "+entry.Host, plan.Field("replSetStepUp", 1))
		step.Target = &plan.Target{Host: entry.Host, Access: entry.Access}
		p.Then(step)
	}
	return p
}

// planFirstLogin is all that is ever sent to an initiated set without the provider's own login.
func planFirstLogin(name string, now setState, later []plan.Warning) plan.Plan {
	p := plan.Plan{Notices: later}
	p.Then(firstLogin(name, *now.Entry, *now.Login))
	if now.Set == nil {
		p.Warn("The members of "+name+" are checked at apply", "The localhost exception does not show them. Apply checks them once it has the login, before any reconfig.")
	}
	return p
}

func firstLogin(set string, primary catalog.Server, login catalog.Login) plan.Step {
	var roles []bson.D
	for _, role := range primary.LoginRoles() {
		roles = append(roles, bson.D{plan.Field("role", role), plan.Field("db", "admin")})
	}
	step := plan.Step{
		Database: login.Database,
		Command:  bson.D{plan.Field("createUser", login.Name), plan.Field("roles", roles), plan.MajorityWrite()},
		Reason:   "create the provider's login in " + set,
		Secrets:  []string{"pwd"},
		Target:   &plan.Target{Host: primary.Host, Access: primary.Access},
	}
	if login.Database != catalog.ExternalDatabase {
		step.Command = append(step.Command, plan.Field("pwd", login.Password))
	}
	way := "with no login"
	switch {
	case primary.Access == catalog.Keyfile:
		way = "with the keyfile"
	case primary.Limited:
		way = "through the localhost exception"
	}
	return step.WithWarning("The provider's login will be created in "+set,
		"The set has no user. The provider gets in %s, and creates %s.%s with the roles %s.", way, login.Database, login.Name, strings.Join(primary.LoginRoles(), ", "))
}
