package topology

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
)

func newShard() lifecycle.Definition {
	return &lifecycle.Resource[shardModel, *shardModel]{
		Name:             "shard",
		Description:      "A replica set that is one of the cluster's shards.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"hosts"},
		Roles:            []string{"clusterManager", "clusterMonitor"},
		Importable:       listShards,
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{MarkdownDescription: "The shard's name.", Required: true, PlanModifiers: attrs.RequiresReplace, Validators: attrs.NotEmpty},
			"hosts": schema.StringAttribute{
				MarkdownDescription: "The replica set and some of its members, as `set/host:port,host:port`. The members only seed discovery: only a change of the set's name is drift, or replaces the shard.",
				Required:            true,
			},
			"draining": schema.BoolAttribute{
				MarkdownDescription: "`true` starts a drain and returns; destroy then finishes it, whatever `on_destroy` says. `false` calls one off (MongoDB 8.3+). If omitted it is left as it is.",
				Optional:            true,
			},
			"on_destroy": attrs.Choice("`keep` (the default) leaves the shard in the cluster. `drain` moves all its data away, then removes it.", plan.Keep, plan.Drain),
			"drain_to":   schema.StringAttribute{MarkdownDescription: "The shard that takes its databases and unsharded collections in a drain.", Optional: true},
		},
	}
}

type shardModel struct {
	lifecycle.Common
	Name      types.String `tfsdk:"name"`
	Hosts     types.String `tfsdk:"hosts"`
	Draining  types.Bool   `tfsdk:"draining"`
	OnDestroy types.String `tfsdk:"on_destroy"`
	DrainTo   types.String `tfsdk:"drain_to"`
}

func (m *shardModel) ImportID() string { return m.Name.ValueString() }

// LockKey is the same for all shards, since each drain counts on the others staying.
func (m *shardModel) LockKey() string { return "shards" }

func (m *shardModel) ParseImportID(id string) error {
	m.Name, m.OnDestroy = types.StringValue(id), types.StringValue(plan.Keep)
	return nil
}

func (m *shardModel) Validate() error {
	err := attrs.CheckDestination(m.OnDestroy, plan.Drain, "drain_to", m.DrainTo)
	if attrs.Given(m.DrainTo) && m.DrainTo.Equal(m.Name) {
		err = plan.Invalid("drain_to", errors.New("a shard cannot be drained to itself: name another"))
	}
	if attrs.Given(m.Hosts) {
		_, malformed := ParseSeed(m.Hosts.ValueString())
		err = errors.Join(err, plan.Invalid("hosts", malformed))
	}
	return err
}

func (m *shardModel) seed() Seed {
	seed, _ := ParseSeed(m.Hosts.ValueString())
	return seed
}

func (m *shardModel) drains() bool {
	return m.OnDestroy.ValueString() == plan.Drain || m.Draining.ValueBool()
}

// Replacing does not count unknown hosts: a guess could drain the shard.
func (m *shardModel) Replacing(prior *shardModel) []string {
	if attrs.Given(m.Hosts) && m.seed().Set != prior.seed().Set {
		return []string{"hosts"}
	}
	return nil
}

func (m *shardModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	topology, err := client.Topology(ctx)
	shard, exists := topology.Shard(m.ImportID())
	if shard.Set() != m.seed().Set {
		m.Hosts = types.StringValue(shard.Host)
	}
	if !m.Draining.IsNull() {
		m.Draining = types.BoolValue(shard.Draining)
	}
	return exists, err
}

func (m *shardModel) Settings() (s plan.Settings) {
	s.Add(true, "hosts", "the replica set %s as this shard", m.seed().Set)
	s.AddAdoptable(m.Draining.ValueBool(), "draining", "a drain of this shard under way")
	return s
}

func (m *shardModel) Announce() error {
	m.Run.Bring(plan.ShardExists(m.ImportID()))
	return nil
}

func (m *shardModel) PlanApply(prior *shardModel) (mongo.Planner, error) {
	if prior != nil && prior.drains() && m.Replacing(prior) != nil {
		return prior.PlanDestroy()
	}
	wanted := shardSpec{Name: m.ImportID(), Seed: m.seed()}
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		now, err := client.Topology(ctx)
		if err != nil {
			return plan.Plan{}, err
		}
		shard, exists := now.Shard(wanted.Name)
		p, err := planAddShard(wanted, now)
		switch {
		case err != nil:
			return p, err
		case !exists:
			p.Needs(notInitiated(wanted.Seed, greet(ctx, client, wanted.Seed.Hosts[0])))
			return p, nil
		case !attrs.Given(m.Draining) || m.Draining.ValueBool() == shard.Draining:
			return p, nil
		case shard.Draining:
			return planStopDrain(wanted.Name), client.Require(ctx, mongo.StopDraining, "draining")
		}
		state, err := observeDrain(ctx, client, wanted.Name)
		if err != nil {
			return p, err
		}
		return planStartDrain(shard, m.DrainTo.ValueString(), state)
	}, nil
}

func (m *shardModel) DestroyEffect() string {
	if !m.drains() {
		return ""
	}
	return "The shard " + m.ImportID() + " will be drained and removed, which moves all its data."
}

func (m *shardModel) PlanDestroy() (mongo.Planner, error) {
	if !m.drains() {
		return lifecycle.PlanFrom(observeTopology, func(now catalog.Topology) (plan.Plan, error) { return planKeepShard(m.ImportID(), now) }), nil
	}
	observe := func(ctx context.Context, client *mongo.Client) (drainState, error) {
		return observeDrain(ctx, client, m.ImportID())
	}
	return lifecycle.PlanFrom(observe, func(now drainState) (plan.Plan, error) {
		return planDrain(m.ImportID(), m.DrainTo.ValueString(), now)
	}), placement.AnnounceDeparture(m.Run, placement.Departure{Shard: m.ImportID(), Cause: "Draining " + m.ImportID(), Attribute: "on_destroy"})
}

func observeTopology(ctx context.Context, client *mongo.Client) (catalog.Topology, error) {
	return client.Topology(ctx)
}

func listShards(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) lifecycle.Listing {
	return lifecycle.Listing{IDs: inventory.Topology.Names()}
}
