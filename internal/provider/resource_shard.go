package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

func newShard() resource.Resource {
	return &lifecycle[shardModel, *shardModel]{
		name:             "shard",
		description:      "A replica set that is one of the cluster's shards.",
		subjectAttribute: "name",
		timeout:          slowTimeout,
		attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{MarkdownDescription: "The shard's name.", Required: true, PlanModifiers: identifying, Validators: notEmpty},
			"hosts": schema.StringAttribute{
				MarkdownDescription: "The replica set and some of its members, as `set/host:port,host:port`. The members only seed discovery: only a change of the set's name is drift, or replaces the shard.",
				Required:            true,
			},
			"on_destroy": choiceAttribute("`keep` (the default) leaves the shard in the cluster. `drain` moves all its data away, then removes it.", change.Keep, change.Drain),
			"drain_to":   schema.StringAttribute{MarkdownDescription: "The shard that takes its databases and unsharded collections in a drain.", Optional: true},
		},
	}
}

type shardModel struct {
	common
	Name      types.String `tfsdk:"name"`
	Hosts     types.String `tfsdk:"hosts"`
	OnDestroy types.String `tfsdk:"on_destroy"`
	DrainTo   types.String `tfsdk:"drain_to"`
}

func (m *shardModel) ImportID() string { return m.Name.ValueString() }

// Turn is the same for all shards, since each drain counts on the others staying.
func (m *shardModel) Turn() string { return "shards" }

func (m *shardModel) Identify(id string) error {
	m.Name, m.OnDestroy = types.StringValue(id), types.StringValue(change.Keep)
	return nil
}

func (m *shardModel) Validate() error {
	err := checkDestination(m.OnDestroy, change.Drain, "drain_to", m.DrainTo)
	if given(m.DrainTo) && m.DrainTo.Equal(m.Name) {
		err = invalid("drain_to", errors.New("a shard cannot be drained to itself: name another"))
	}
	if given(m.Hosts) {
		_, malformed := change.ParseSeed(m.Hosts.ValueString())
		err = errors.Join(err, invalid("hosts", malformed))
	}
	return err
}

func (m *shardModel) seed() change.Seed {
	seed, _ := change.ParseSeed(m.Hosts.ValueString())
	return seed
}

func (m *shardModel) drains() bool { return m.OnDestroy.ValueString() == change.Drain }

// Replacing does not count unknown hosts: a guess could drain the shard.
func (m *shardModel) Replacing(prior *shardModel) []string {
	if given(m.Hosts) && m.seed().Set != prior.seed().Set {
		return []string{"hosts"}
	}
	return nil
}

func (m *shardModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	topology, err := client.Topology(ctx)
	shard, exists := topology.Shard(m.ImportID())
	if shard.Set() != m.seed().Set {
		m.Hosts = types.StringValue(shard.Host)
	}
	return exists, err
}

func (m *shardModel) Apply(prior *shardModel) (cluster.Planner, error) {
	if prior != nil && prior.drains() && m.Replacing(prior) != nil {
		return prior.Destroy()
	}
	wanted := change.ShardSpec{Name: m.ImportID(), Seed: m.seed()}
	return planFrom(observeTopology, func(now change.Topology) (change.Plan, error) { return change.AddShard(wanted, now) }), nil
}

func (m *shardModel) Destroy() (cluster.Planner, error) {
	if !m.drains() {
		return planFrom(observeTopology, func(now change.Topology) (change.Plan, error) { return change.KeepShard(m.ImportID(), now) }), nil
	}
	observe := func(ctx context.Context, client *cluster.Client) (change.DrainState, error) {
		return client.Drain(ctx, m.ImportID())
	}
	return planFrom(observe, func(now change.DrainState) (change.Plan, error) {
		return change.DrainShard(m.ImportID(), m.DrainTo.ValueString(), now)
	}), nil
}

func observeTopology(ctx context.Context, client *cluster.Client) (change.Topology, error) {
	return client.Topology(ctx)
}
