package topology

import (
	"context"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeSet reads a set from its own servers. It asks the cluster only for the default write concern.
func observeSet(ctx context.Context, c *mongo.Client, wanted setSpec) (now setState, err error) {
	// The earlier members come first: among them is the set that the state came from.
	hosts := slices.Concat(wanted.Earlier, catalog.Without(wanted.hosts(), wanted.Earlier))
	if now.FoundSet, err = c.FindSet(ctx, wanted.Name, hosts); err != nil {
		return now, err
	}
	server := now.Servers[0]
	if now.Entry != nil {
		server = *now.Entry
	}
	now.Login = c.Login(server.Login())
	now.ServesProvider = server.Role() == catalog.ConfigServer || c.LeadsTo(wanted.Name, hosts)
	// For a set that is in no cluster yet, the server is left to judge.
	now.DefaultConcern = DefaultWriteConcern{Explicit: true}
	if now.Set != nil && server.IsWritable && !now.NeedsLogin() && len(wanted.changesFrom(*now.Set)) > 0 && len(c.HostsInCluster(ctx, wanted.Name)) > 0 {
		now.DefaultConcern, err = defaultWriteConcern(ctx, c)
	}
	return now, err
}
