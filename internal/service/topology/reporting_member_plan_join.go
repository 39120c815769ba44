package topology

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

func checkCandidate(wanted memberSpec, now memberState) *plan.Refusal {
	if !wanted.Add {
		return plan.Refuse("host", wanted.Host+" is not a member of "+now.Set.Name,
			"The members are: %s. Write the host as the set has it or, to join a new one, set add = true.", wording.List(now.Set.Hosts()))
	}
	return checkNewcomer(*now.Set, wanted.Host, now.Candidate)
}

// checkNewcomer refuses a host that its hello shows to be unfit for the set.
func checkNewcomer(set catalog.ReplicaSet, host string, newcomer catalog.Candidate) *plan.Refusal {
	switch {
	case newcomer.Err != nil:
		return plan.Refuse("host", host+" is unreachable", "Correct the host, or start mongod there with --replSet %s before it is added: %s.", set.Name, newcomer.Err)
	case newcomer.SetName != "" && (newcomer.SetName != set.Name || !catalog.SameHost(newcomer.Me, host)):
		return plan.Refuse("host", host+" is already in a replica set", "It is the member %s of %s. Use that name and set, or choose another host.", newcomer.Me, newcomer.SetName)
	case newcomer.SetName == "" && !newcomer.AwaitsSet:
		return plan.Refuse("host", host+" cannot join a replica set", "It is a mongos or a standalone server. Start a mongod there with --replSet %s.", set.Name)
	case len(set.Members) > 0 && len(set.Members[0].Horizons) > 0:
		return plan.Refuse("add", set.Name+" uses split horizons", "Every member then needs horizons of its own. Add %s by hand first.", host)
	}
	return nil
}
