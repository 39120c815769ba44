package provider

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func newPresplit() resource.Resource {
	return &lifecycle[presplitModel, *presplitModel]{
		name:             "presplit",
		description:      "Cuts a collection's empty key space into chunks and spreads them over shards, so that the first writes spread too.",
		subjectAttribute: "namespace",
		timeout:          slowTimeout,
		attributes: map[string]schema.Attribute{
			"namespace": namespaceAttribute(),
			"key":       keyAttribute("The collection's shard key, which orders the fields of the points."),
			"split_points": schema.ListAttribute{
				MarkdownDescription: "Where chunks start, as Extended JSON, in any order. Give this or `spread`.",
				ElementType:         types.StringType,
				Optional:            true,
				Validators:          []validator.List{listvalidator.ExactlyOneOf(path.MatchRoot("spread")), listvalidator.NoNullValues()},
			},
			"spread": spreadAttribute(),
			"placement": choiceAttribute("`contiguous` (the default) gives each shard one equal run of each prefix. `round_robin` puts neighbours on different shards. `none` only splits.",
				change.Contiguous, change.RoundRobin, change.Unplaced),
			"shards": schema.SetAttribute{
				MarkdownDescription: "The shards to use. Defaults to all. Draining shards are skipped, and a zoned range goes only to its zone's shards.",
				ElementType:         types.StringType,
				Optional:            true,
				Validators:          []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues()},
			},
			"keep_boundaries": flagAttribute(true, "Keep the auto-merger (MongoDB 7.0+) away from this collection until destroy. Defaults to `true`."),
			"intact":          healthAttribute("False if a boundary was lost inside a chunk that holds no documents. The next apply restores it."),
		},
	}
}

type presplitModel struct {
	common
	namespaced
	Key            types.List   `tfsdk:"key"`
	SplitPoints    types.List   `tfsdk:"split_points"`
	Spread         types.Object `tfsdk:"spread"`
	Placement      types.String `tfsdk:"placement"`
	Shards         types.Set    `tfsdk:"shards"`
	KeepBoundaries types.Bool   `tfsdk:"keep_boundaries"`
	Intact         types.Bool   `tfsdk:"intact"`
}

func (m *presplitModel) Identify(id string) error {
	m.Placement, m.KeepBoundaries = types.StringValue(change.Contiguous), types.BoolValue(true)
	return m.setNamespace(id)
}

func (m *presplitModel) Validate() error {
	if err := cmp.Or(m.checkNamespace(), checkKey("key", "shard key", m.Key)); err != nil {
		return err
	}
	if !given(m.Key) || !known(m.Key, m.SplitPoints, m.Spread) {
		spread := fieldsOf(m.Spread)
		return cmp.Or(
			invalid("split_points", checkBoundSyntax(m.SplitPoints.Elements()...)),
			invalid("spread", checkBoundSyntax(append(get[types.List](spread, "prefixes").Elements(), spread["min"], spread["max"])...)),
		)
	}
	_, err := m.spec()
	return err
}

func (m *presplitModel) spec() (spec change.PresplitSpec, err error) {
	spec = change.PresplitSpec{Key: keyOf(m.Key), Placement: m.Placement.ValueString(), KeepBoundaries: m.KeepBoundaries.ValueBool()}
	if given(m.Shards) {
		spec.Shards = slices.Sorted(slices.Values(stringsOf(m.Shards.Elements())))
	}
	if m.Spread.IsNull() {
		group, err := keyspace.ParseSplitPoints(spec.Key, stringsOf(m.SplitPoints.Elements()))
		spec.Attribute, spec.Groups = "split_points", []keyspace.Group{group}
		return spec, invalid(spec.Attribute, err)
	}
	spread := spreadOf(m.Spread)
	spec.Attribute, spec.EvenHashes = "spread", spread.Over == keyspace.OverHash && spread.Prefixes == nil
	spec.Groups, err = spread.Groups(spec.Key)
	return spec, invalid(spec.Attribute, err)
}

// recorded has no groups if the key changed under points that no longer fit it.
func (m *presplitModel) recorded() (spec *change.PresplitSpec, fits bool) {
	if m == nil {
		return nil, false
	}
	parsed, err := m.spec()
	if err != nil {
		parsed.Groups = nil
	}
	return &parsed, err == nil
}

func (m *presplitModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	now, err := client.Collection(ctx, m.namespace(), cluster.Chunks)
	if err != nil || now.Sharding == nil {
		return false, err
	}
	key := now.Sharding.Key
	m.Key = refreshedKey(ctx, m.Key, key)
	if imported := m.SplitPoints.IsNull() && m.Spread.IsNull(); imported {
		m.SplitPoints = types.ListValueMust(types.StringType, stringValues(keyspace.SplitPoints(key, now.Chunks)))
	}
	version, err := client.Version(ctx)
	if version.Has(cluster.AutoMerger) {
		m.KeepBoundaries = types.BoolValue(now.Sharding.AutoMergeOff)
	}
	spec, fits := m.recorded()
	if lacking := spec.ChunksToProbe(now); err == nil && len(lacking) > 0 {
		if err = client.Fill(ctx, &now, cluster.Contents); err == nil {
			err = client.Probe(ctx, &now, key, lacking)
		}
	}
	m.Intact = types.BoolValue(fits && len(spec.LostBoundaries(now)) == 0)
	return true, err
}

func (m *presplitModel) Apply(prior *presplitModel) (cluster.Planner, error) {
	wanted, err := m.spec()
	seen, _ := prior.recorded()
	var first *change.CollectionState
	observe := func(ctx context.Context, client *cluster.Client) (change.PresplitState, error) {
		now, err := client.Collection(ctx, m.namespace(), cluster.Contents, cluster.Shards, cluster.ZoneRanges, cluster.Chunks, cluster.BalancerSettings)
		if err == nil {
			err = client.Fill(ctx, &now, cluster.KeyValues(wanted.Key))
		}
		if err != nil || !now.ShardedOn(wanted.Key) {
			return change.PresplitState{CollectionState: now}, err
		}
		if err = client.Probe(ctx, &now, wanted.Key, wanted.ChunksToProbe(now)); err == nil {
			err = client.Probe(ctx, &now, wanted.Key, wanted.CellsToProbe(seen, now))
		}
		first = cmp.Or(first, &now)
		return change.PresplitState{CollectionState: now, OccupiedAtFirst: first.Occupied}, err
	}
	return planFrom(observe, func(now change.PresplitState) (change.Plan, error) { return change.Presplit(wanted, seen, now) }), err
}

func (m *presplitModel) Destroy() (cluster.Planner, error) {
	observe := func(ctx context.Context, client *cluster.Client) (change.CollectionState, error) {
		return client.Collection(ctx, m.namespace(), cluster.BalancerSettings)
	}
	return planFrom(observe, func(now change.CollectionState) (change.Plan, error) {
		return change.DestroyPresplit(m.KeepBoundaries.ValueBool(), now)
	}), nil
}
