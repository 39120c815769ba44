package mongo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// FindSet looks for a replica set on the given hosts, and wherever they or the
// cluster say that it has gone. It needs no mongos. It finds no set only if
// every host answers and none can be a member; any doubt is an error.
func (c *Client) FindSet(ctx context.Context, name string, hosts []string) (catalog.FoundSet, error) {
	if err := c.configure(); err != nil {
		return catalog.FoundSet{}, err
	}
	return retryRead(ctx, func(ctx context.Context) (found catalog.FoundSet, err error) {
		found.Servers = c.helloAll(ctx, hosts)
		if found.Entry = c.entryAmong(ctx, name, found.Servers); found.Entry == nil {
			if err := c.enterOutsiders(ctx, &found); err != nil {
				return found, err
			}
			found.InCluster = c.HostsInCluster(ctx, name)
			if found.Entry = c.entryAmong(ctx, name, c.helloAll(ctx, append(lastKnownMembers(name, found.Servers), found.InCluster...))); found.Entry == nil {
				return found, c.proveAbsent(name, found.Servers)
			}
		}
		if err := c.readSet(ctx, name, &found); err != nil {
			return found, err
		}
		return found, c.enterOutsiders(ctx, &found)
	})
}

func (c *Client) helloAll(ctx context.Context, hosts []string) []catalog.Server {
	return AllAtOnce(hosts, func(host string) catalog.Server { return catalog.Server{Host: host, Candidate: c.Hello(ctx, host)} })
}

// entryAmong picks the member to ask: the primary, else one that could become it, else any that holds data.
func (c *Client) entryAmong(ctx context.Context, name string, servers []catalog.Server) *catalog.Server {
	members := slices.DeleteFunc(slices.Clone(servers), func(s catalog.Server) bool { return s.SetName != name })
	if i := slices.IndexFunc(members, func(s catalog.Server) bool { return s.Primary != "" }); i >= 0 {
		primary := catalog.FoundSet{Servers: members}.Server(members[i].Primary)
		if primary.SetName == "" {
			primary.Candidate = c.Hello(ctx, primary.Host)
		}
		if primary.SetName == name {
			return &primary
		}
	}
	for _, suits := range []func(catalog.Server) bool{
		func(s catalog.Server) bool { return s.IsSecondary && !s.IsPassive },
		func(s catalog.Server) bool { return !s.IsArbiter },
		func(catalog.Server) bool { return true },
	} {
		if i := slices.IndexFunc(members, suits); i >= 0 {
			return &members[i]
		}
	}
	return nil
}

// enterOutsiders looks into the servers that are not known to be members.
func (c *Client) enterOutsiders(ctx context.Context, found *catalog.FoundSet) (err error) {
	found.Servers, err = InParallel(ctx, found.Servers, func(ctx context.Context, server catalog.Server) (catalog.Server, error) {
		isOutside := found.Entry == nil || found.Set != nil && found.Set.IndexOf(server.Host) < 0
		if !isOutside || server.Access != 0 {
			return server, nil
		}
		err := c.enter(ctx, &server)
		return server, err
	})
	return err
}

// lastKnownMembers are those that the set had when these servers were removed from it.
func lastKnownMembers(name string, servers []catalog.Server) (hosts []string) {
	for _, server := range servers {
		if server.Config != nil && server.Config.Name == name {
			hosts = append(hosts, server.Config.Hosts()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

func (c *Client) proveAbsent(name string, servers []catalog.Server) error {
	for _, server := range servers {
		if server.Err != nil {
			return plan.Refuse("members", server.Host+" is unreachable",
				"No other host is a member of %s, and this one may be, so nothing is initiated. Correct the host or the provider's tls and proxy_url, or start mongod there with --replSet %[1]s: %s.", name, server.Err)
		}
	}
	if last := lastKnownMembers(name, servers); len(last) > 0 {
		return plan.Refuse("members", name+" is unreachable",
			"These hosts were removed from it, and its last known members do not answer: %s. Bring one back or, to start a new set, empty the hosts' data directories.", wording.List(last))
	}
	locked := slices.IndexFunc(servers, func(s catalog.Server) bool { return s.AwaitsSet && !s.Blank && s.Config == nil })
	if locked >= 0 && !slices.ContainsFunc(servers, func(s catalog.Server) bool { return s.Blank }) {
		return c.lockedOut(name, servers[locked])
	}
	return nil
}

func (c *Client) lockedOut(name string, server catalog.Server) error {
	remedy := "If it has no user yet, give the provider the servers' keyfile, or run Terraform on that machine and name it localhost."
	switch {
	case errors.Is(server.Denied, errNoLogin):
		return plan.Refuse("members", "Cannot log in to "+name, "%s: %s.", server.Host, errNoLogin)
	case server.Access != 0:
		remedy = "The set has users, so the provider creates none."
	case c.settings.Keyfile != "":
		remedy = "It refuses the provider's keyfile too, which must be the file's contents and not its path."
	}
	setting := "username and password"
	if server.Login() == catalog.ShardLogin {
		setting = "shard_auth"
	}
	return plan.Refuse("members", "Cannot log in to "+name, "%s refuses the user %q: check the provider's %s. %s", server.Host, c.Login(server.Login()).Name, setting, remedy)
}

// readSet goes on without the provider's login only while the set has no user at all.
func (c *Client) readSet(ctx context.Context, name string, found *catalog.FoundSet) error {
	entry := found.Entry
	if err := c.enter(ctx, entry); err != nil {
		return err
	}
	if entry.Access == 0 {
		return c.lockedOut(name, *entry)
	}
	if found.NeedsLogin() && !entry.Limited && entry.IsWritable {
		reply, err := AskServer[struct{ Users []struct{} }](ctx, c, entry.Host, entry.Access, Doc("usersInfo", Doc("forAllDBs", true)))
		if err != nil {
			return err
		}
		if len(reply.Users) > 0 {
			return c.lockedOut(name, *entry)
		}
	}
	status, err := AskServer[statusReply](ctx, c, entry.Host, entry.Access, Command("replSetGetStatus"))
	found.NeverElected = status.Term <= 0
	if err == nil && found.NeedsLogin() && !entry.IsWritable && !found.NeverElected {
		// Only a primary can tell whether there are users. The code has this read tried again.
		err = mongo.CommandError{Code: CodeNoPrimary, Message: name + " has no primary, and " + entry.Host + " refuses the provider's login"}
	}
	if err != nil || entry.Limited {
		return err
	}
	config, err := AskServer[configReply](ctx, c, entry.Host, entry.Access, Command("replSetGetConfig", plan.Field("commitmentStatus", entry.IsWritable)))
	if err != nil {
		return err
	}
	set, err := status.joinedTo(config.Config)
	found.Set, found.Committed = &set, config.Committed
	return err
}

// HostsInCluster is where the provider's URI, or the cluster behind it, has a set
// of this name. It is empty if there is none, and while the cluster is not up.
func (c *Client) HostsInCluster(ctx context.Context, name string) (hosts []string) {
	ctx, cancel := CancelAfter(ctx, 2*reachLimit)
	defer cancel()
	routed := false
	for _, server := range c.helloAll(ctx, c.options.Hosts) {
		if routed = routed || server.Msg == routerMsg; server.SetName == name {
			hosts = append(hosts, server.Host)
		}
	}
	if !routed {
		return hosts
	}
	topology, _ := c.Topology(ctx) // It may be waiting for its first login.
	seeds := []string{}
	for _, shard := range topology {
		seeds = append(seeds, shard.Host)
	}
	config, _ := c.seedOf(ctx, catalog.ConfigServers)
	for _, seed := range append(seeds, config) {
		if set, members, _ := strings.Cut(seed, "/"); set == name {
			return strings.Split(members, ",")
		}
	}
	return nil
}

// LeadsTo reports whether the provider's URI names a set, or one of its hosts.
func (c *Client) LeadsTo(name string, hosts []string) bool {
	if named := c.options.ReplicaSet; named != nil {
		return *named == name
	}
	return slices.ContainsFunc(c.options.Hosts, func(seed string) bool {
		return slices.ContainsFunc(hosts, func(host string) bool { return catalog.SameHost(seed, host) })
	})
}

// IsVacant reports whether a set holds nothing of its users, as after a rebuild.
func (c *Client) IsVacant(ctx context.Context, entry catalog.Server) (bool, error) {
	if entry.Role() != catalog.ConfigServer {
		collections, err := c.countCollections(ctx, entry)
		return collections == 0, err
	}
	var counted struct{ N int }
	err := c.onServer(ctx, entry.Host, entry.Access, func(driver *mongo.Client) error {
		return driver.Database("config").RunCommand(ctx, Doc("count", "databases")).Decode(&counted)
	})
	return counted.N == 0, err
}

// ConcernDefaults are those of the cluster, or of the replica set that the URI leads to.
func (c *Client) ConcernDefaults(ctx context.Context) (catalog.ConcernDefaults, error) {
	target, err := c.TargetOf(ctx, "")
	if err != nil {
		return catalog.ConcernDefaults{}, err
	}
	return AskAt[catalog.ConcernDefaults](ctx, c, target, "admin", Command("getDefaultRWConcern"))
}
