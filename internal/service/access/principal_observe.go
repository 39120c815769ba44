package access

import (
	"context"
	"errors"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// locate finds where a shard's users and roles are or, for "", the cluster's.
func locate(ctx context.Context, c *mongo.Client, shard string) (r realm, err error) {
	if r.Target, err = c.TargetOf(ctx, shard); errors.Is(err, mongo.ErrNoShard) {
		topology, err := c.Topology(ctx)
		return realm{Missing: plan.MissingShards(topology, "shard", shard)}, err
	}
	return r, err
}

// observeRealm also reads the provider's own login, and the roles that it or the plan has.
func observeRealm(ctx context.Context, c *mongo.Client, shard string, roles []name) (realm, error) {
	r, err := locate(ctx, c, shard)
	if err != nil || r.Missing != nil {
		return r, err
	}
	if r.Self, err = readSelf(ctx, c, r.Target); err != nil {
		return r, err
	}
	if r.Self != (name{}) {
		self, err := readUser(ctx, c, r.Target, r.Self)
		if err != nil {
			return r, err
		}
		// A directory may give roles to a login that has no user.
		if self != nil {
			r.SelfRoles = self.Roles
		}
	}
	r.Roles, err = readRoles(ctx, c, r.Target, slices.Concat(roles, r.SelfRoles, providerRoles()))
	return r, err
}

func readSelf(ctx context.Context, c *mongo.Client, target *plan.Target) (name, error) {
	status, err := mongo.AskAt[struct {
		Info struct {
			Users []user `bson:"authenticatedUsers"`
		} `bson:"authInfo"`
	}](ctx, c, target, adminDatabase, mongo.Command("connectionStatus"))
	if len(status.Info.Users) == 0 {
		return name{}, err
	}
	return status.Info.Users[0].name(), err
}

// readUser is nil if there is no such user.
func readUser(ctx context.Context, c *mongo.Client, target *plan.Target, who name) (*user, error) {
	request := bson.D{plan.Field("usersInfo", bson.D{plan.Field("user", who.Name), plan.Field("db", who.Database)}), plan.Field("showCredentials", true)}
	reply, err := mongo.AskAt[struct{ Users []user }](ctx, c, target, adminDatabase, request)
	if len(reply.Users) == 0 {
		return nil, err
	}
	return &reply.Users[0], err
}

func askRoles(ctx context.Context, c *mongo.Client, target *plan.Target, database string, request bson.D) ([]role, error) {
	reply, err := mongo.AskAt[struct{ Roles []role }](ctx, c, target, database, append(request, plan.Field("showPrivileges", true)))
	return reply.Roles, err
}

// readRoles also reads all that the roles inherit.
func readRoles(ctx context.Context, c *mongo.Client, target *plan.Target, roles []name) (roleGraph, error) {
	graph, asked := make(roleGraph), make(map[name]bool)
	for {
		next := slices.DeleteFunc(distinct(graph.reach(roles)), func(role name) bool { return asked[role] })
		if len(next) == 0 {
			return graph, nil
		}
		found, err := askRoles(ctx, c, target, adminDatabase, mongo.Doc("rolesInfo", next))
		if err != nil {
			return nil, err
		}
		for _, role := range next {
			asked[role] = true
		}
		for _, role := range found {
			graph[role.Name] = role
		}
	}
}

// readActions lists the actions that the server's built-in roles have.
func readActions(ctx context.Context, c *mongo.Client, target *plan.Target) (actions []string, err error) {
	roles, err := askRoles(ctx, c, target, adminDatabase, mongo.Command("rolesInfo", plan.Field("showBuiltinRoles", true)))
	for _, role := range roles {
		for _, grant := range grantsIn(role.Privileges) {
			actions = append(actions, grant.Action)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(actions))), err
}

// listEverywhere lists the cluster's own users or roles, and those of each shard.
func listEverywhere(ctx context.Context, c *mongo.Client, inventory catalog.Inventory, read func(*plan.Target) ([]name, error)) (ids []string, incomplete error) {
	shards := append([]string{""}, catalog.Without(inventory.Topology.Names(), []string{catalog.ConfigServers})...)
	type found struct {
		names []name
		err   error
	}
	for i, each := range mongo.AllAtOnce(shards, func(shard string) (f found) {
		var target *plan.Target
		if target, f.err = c.TargetOf(ctx, shard); f.err == nil {
			f.names, f.err = read(target)
		}
		return f
	}) {
		incomplete = errors.Join(incomplete, each.err)
		for _, name := range each.names {
			ids = append(ids, address{shards[i], name}.String())
		}
	}
	return ids, incomplete
}

// readUserNames leaves out the provider's own login, whose resource could never be destroyed.
func readUserNames(ctx context.Context, c *mongo.Client, target *plan.Target) (names []name, err error) {
	reply, err := mongo.AskAt[struct{ Users []user }](ctx, c, target, adminDatabase, mongo.Doc("usersInfo", mongo.Doc("forAllDBs", true)))
	if len(reply.Users) == 0 {
		return nil, err
	}
	self, err := readSelf(ctx, c, target)
	for _, user := range reply.Users {
		if user.name() != self {
			names = append(names, user.name())
		}
	}
	return names, err
}

// readRoleNames reads the collection, since rolesInfo sees one database at a time and a role's may not exist.
func readRoleNames(ctx context.Context, c *mongo.Client, target *plan.Target) ([]name, error) {
	reply, err := mongo.AskAt[struct {
		Cursor struct{ FirstBatch []name }
	}](ctx, c, target, adminDatabase, bson.D{
		plan.Field("find", "system.roles"), plan.Field("projection", bson.D{plan.Field("role", 1), plan.Field("db", 1)}),
		plan.Field("batchSize", mongo.OneBatch), plan.Field("singleBatch", true),
	})
	return reply.Cursor.FirstBatch, err
}
