package settings

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func (p parameter) observe(ctx context.Context, c *mongo.Client) (now parameterState, err error) {
	target, err := c.TargetOf(ctx, "")
	switch {
	case err != nil:
		return now, err
	case p.On == onCluster:
		return p.observeCluster(ctx, c, target)
	case target != nil && p.On != onShards:
		return now, plan.Refuse("on", "There are no "+p.On+" servers to reach", `The provider's uri leads to a replica set. on = "shards" means its members.`)
	}
	if now, err = p.servers(ctx, c); err != nil {
		return now, err
	}
	now.Holders, err = mongo.InParallel(ctx, now.Holders, func(ctx context.Context, h holder) (holder, error) {
		// The second name keeps the answer from being empty, which 6.0 reports as an error with no code.
		request := bson.D{plan.Field("getParameter", mongo.Doc("showDetails", true)), plan.Field(p.Name, 1)}
		if p.Name != "quiet" {
			request = append(request, plan.Field("quiet", 1))
		}
		reply, err := mongo.AskServer[bson.Raw](ctx, c, h.Name, h.Target.Access, request)
		if err != nil {
			return h, fmt.Errorf("getParameter on %s: %w", h.Name, err)
		}
		h.Value = reply.Lookup(p.Name, "value")
		h.Settable, _ = reply.Lookup(p.Name, "settableAtRuntime").BooleanOK()
		return h, nil
	})
	if i := slices.IndexFunc(now.Holders, func(h holder) bool { return h.Value.IsZero() }); i >= 0 && err == nil {
		var all map[string]bson.RawValue
		all, err = mongo.AskServer[map[string]bson.RawValue](ctx, c, now.Holders[i].Name, now.Holders[i].Target.Access, mongo.Doc("getParameter", "*"))
		now.Names = slices.Sorted(maps.Keys(all))
	}
	return now, err
}

// servers leaves out arbiters, which hold no data and have no users.
func (p parameter) servers(ctx context.Context, c *mongo.Client) (now parameterState, err error) {
	add := func(host string, access catalog.Access) {
		now.Holders = append(now.Holders, holder{Name: host, Target: &plan.Target{Host: host, Access: access}})
	}
	if p.On == onRouters {
		endpoint, err := c.Endpoint(ctx)
		for _, host := range endpoint.Hosts {
			if c.Hello(ctx, host).Err != nil {
				now.Down = append(now.Down, host)
			} else {
				add(host, catalog.MainLogin)
			}
		}
		return now, err
	}
	sets, err := readSets(ctx, c, p.On == onShards, p.On == onConfig)
	for _, set := range sets {
		for _, member := range set.Members {
			switch {
			case member.Arbiter:
			case member.Status.Down || member.IsSyncing():
				now.Down = append(now.Down, member.Host)
			default:
				add(member.Host, mongo.AccessTo(set.Shard))
			}
		}
	}
	return now, err
}

func readClusterParameters(ctx context.Context, c *mongo.Client, target *plan.Target) ([]bson.Raw, error) {
	reply, err := mongo.AskAt[struct {
		Parameters []bson.Raw `bson:"clusterParameters"`
	}](ctx, c, target, "admin", mongo.Doc("getClusterParameter", "*"))
	return reply.Parameters, err
}

func (p parameter) observeCluster(ctx context.Context, c *mongo.Client, target *plan.Target) (now parameterState, err error) {
	now.Holders = []holder{{Name: onCluster, Target: target, Settable: true}}
	stored, err := readClusterParameters(ctx, c, target)
	for _, document := range stored {
		name, _ := document.Lookup("_id").StringValueOK()
		if now.Names = append(now.Names, name); name == p.Name {
			now.Holders[0].Value = clusterValue(document)
		}
	}
	return now, err
}

// readClusterParameterNames lists those that have been set.
func readClusterParameterNames(ctx context.Context, c *mongo.Client) (names []string, err error) {
	target, err := c.TargetOf(ctx, "")
	if err != nil {
		return nil, err
	}
	stored, err := readClusterParameters(ctx, c, target)
	for _, document := range stored {
		name, _ := document.Lookup("_id").StringValueOK()
		if seconds, _, _ := document.Lookup(setTimeField).TimestampOK(); seconds > 0 {
			names = append(names, name)
		}
	}
	return names, err
}
