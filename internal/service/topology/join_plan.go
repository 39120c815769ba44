package topology

import (
	"cmp"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// checkNewcomer refuses a host that cannot join the set, or would lose data if it did.
func checkNewcomer(attribute string, set catalog.ReplicaSet, server catalog.Server) *plan.Refusal {
	const remedy = "Choose another host or, if that data is of no use, empty its data directory and start it again."
	switch host, held := server.Host, server.Config; {
	case server.Err != nil:
		return plan.Refuse(attribute, host+" is unreachable", "Correct the host, or start mongod there with --replSet %s before it is added: %s.", set.Name, server.Err)
	case server.SetName != "" && (server.SetName != set.Name || !catalog.SameHost(server.Me, host)):
		return plan.Refuse(attribute, host+" is already in a replica set", "It is the member %s of %s. Use that name and set, or choose another host.", server.Me, server.SetName)
	case server.SetName == "" && !server.AwaitsSet:
		return plan.Refuse(attribute, host+" cannot join a replica set", "It is a mongos or a standalone server. Start a mongod there with --replSet %s.", set.Name)
	case len(set.Members) > 0 && len(set.Members[0].Horizons) > 0:
		return plan.Refuse(attribute, set.Name+" uses split horizons", "Every member then needs horizons of its own. Add %s by hand first.", host)
	case held != nil && held.Settings.ID != set.Settings.ID || held == nil && server.SetName != "":
		return plan.Refuse(attribute, host+" holds the data of another replica set", "That set is named %s. %s", cmp.Or(server.SetName, cmp.Or(held, &set).Name), remedy)
	case server.Collections > 0:
		return plan.Refuse(attribute, host+" holds data of its own", "Joining %s would erase its %s. %s", set.Name, wording.Count(server.Collections, "collection"), remedy)
	case server.StartedFor != "" && server.StartedFor != set.Name:
		return plan.Refuse(attribute, host+" was started for another replica set", "It runs with --replSet %s. Start it with --replSet %s, or correct the configuration.", server.StartedFor, set.Name)
	}
	return nil
}

// unseenData is a sentence on the newcomers that could not be checked for data, if there are any.
func unseenData(newcomers ...catalog.Server) string {
	var hosts []string
	for _, server := range newcomers {
		if server.Denied != nil && (server.Access == 0 || server.Limited) {
			hosts = append(hosts, server.Host)
		}
	}
	if len(hosts) == 0 {
		return ""
	}
	return " The sync erases any collections on " + wording.List(hosts) + ", which the provider can check for only with its keyfile."
}
