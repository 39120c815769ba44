package placement

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

func newPresplit() lifecycle.Definition {
	return &lifecycle.Resource[presplitModel, *presplitModel]{
		Name:             "presplit",
		Description:      "Cuts a collection's empty key space into chunks and spreads them over shards, so that the first writes spread too.",
		SubjectAttribute: "namespace",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"key", "split_points", "spread", "placement", "shards", "pinned"},
		Roles:            []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable:       listPresplits,
		Attributes: map[string]schema.Attribute{
			"namespace": attrs.Namespace(),
			"key":       attrs.Key("The collection's shard key, which orders the fields of the points."),
			"split_points": strict.Bounded{
				Limit: keyspace.MaxChunks - 1, Elements: "split points", Remedy: "A few chunks for each shard are enough to spread writes.",
				Attribute: schema.ListAttribute{
					MarkdownDescription: "Where chunks start, as Extended JSON, in any order. Give this or `spread`. It is a list of strings.",
					ElementType:         types.StringType,
					Optional:            true,
					Validators:          []validator.List{listvalidator.NoNullValues()},
				},
			},
			"spread": spreadAttribute(),
			"placement": attrs.Choice("`contiguous` (the default) gives each shard one equal run of each prefix. `round_robin` puts neighbours on different shards. `none` only splits.",
				Contiguous, RoundRobin, Unplaced),
			"shards": schema.SetAttribute{
				MarkdownDescription: "The shards to use. Defaults to all. Draining shards are skipped, and a zoned range goes only to its zone's shards.",
				ElementType:         types.StringType,
				Optional:            true,
				Validators:          []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues()},
			},
			"pinned": schema.MapAttribute{
				MarkdownDescription: "Shards by key, as Extended JSON. The chunk that has the key goes to that shard, for as long as it is empty.",
				ElementType:         types.StringType,
				Optional:            true,
				Validators:          []validator.Map{mapvalidator.NoNullValues()},
			},
			"merge_retired": schema.BoolAttribute{
				MarkdownDescription: "When a prefix or a point leaves the list, merge the chunks around it. Empty ones move so that they can be merged; documents never do.",
				Optional:            true,
			},
			"keep_boundaries": attrs.Flag(true, "Keep the auto-merger (MongoDB 7.0+) away from this collection until destroy. Defaults to `true`."),
			"intact":          attrs.Health("False if a boundary was lost inside a chunk that holds no documents. The next apply restores it."),
		},
	}
}

type presplitModel struct {
	lifecycle.Common
	attrs.Namespaced
	Key            types.List   `tfsdk:"key"`
	SplitPoints    types.List   `tfsdk:"split_points"`
	Spread         types.Object `tfsdk:"spread"`
	Placement      types.String `tfsdk:"placement"`
	Shards         types.Set    `tfsdk:"shards"`
	Pinned         types.Map    `tfsdk:"pinned"`
	MergeRetired   types.Bool   `tfsdk:"merge_retired"`
	KeepBoundaries types.Bool   `tfsdk:"keep_boundaries"`
	Intact         types.Bool   `tfsdk:"intact"`
}

func (m *presplitModel) ParseImportID(id string) error {
	m.Placement, m.KeepBoundaries = types.StringValue(Contiguous), types.BoolValue(true)
	return m.SetNamespace(id)
}

func (m *presplitModel) Validate() error {
	if err := cmp.Or(m.CheckNamespace(), attrs.CheckKey("key", "shard key", m.Key)); err != nil {
		return err
	}
	if m.SplitPoints.IsNull() && m.Spread.IsNull() || attrs.Given(m.SplitPoints) && attrs.Given(m.Spread) {
		return plan.Refuse("split_points", "Invalid Attribute Combination", "Give exactly one of split_points and spread.")
	}
	if !attrs.Given(m.Key) || !attrs.Known(m.Key, m.SplitPoints, m.Spread, m.Pinned) {
		spread := attrs.FieldsOf(m.Spread)
		return cmp.Or(
			plan.Invalid("split_points", checkBoundSyntax(m.SplitPoints.Elements()...)),
			plan.Invalid("spread", checkBoundSyntax(append(attrs.Get[types.List](spread, "prefixes").Elements(), spread["min"], spread["max"])...)),
		)
	}
	_, err := m.spec()
	return err
}

func (m *presplitModel) spec() (spec presplitSpec, err error) {
	spec = presplitSpec{Key: attrs.KeyOf(m.Key), Placement: m.Placement.ValueString(), KeepBoundaries: m.KeepBoundaries.ValueBool(), MergeRetired: m.MergeRetired.ValueBool()}
	if attrs.Given(m.Shards) {
		spec.Shards = slices.Sorted(slices.Values(attrs.StringsOf(m.Shards.Elements())))
	}
	if m.Spread.IsNull() {
		spec.Attribute, spec.Groups = "split_points", make([]keyspace.Group, 1)
		spec.Groups[0], err = keyspace.ParseSplitPoints(spec.Key, attrs.StringsOf(m.SplitPoints.Elements()))
	} else {
		spread := spreadOf(m.Spread)
		spec.Attribute, spec.EvenHashes = "spread", spread.Over == keyspace.OverHash && spread.Prefixes == nil
		spec.Groups, err = spread.Groups(spec.Key)
	}
	if err != nil {
		return spec, plan.Invalid(spec.Attribute, err)
	}
	spec.Pins, err = spec.parsePins(m.pinned())
	return spec, plan.Invalid("pinned", err)
}

func (m *presplitModel) pinned() map[string]string {
	pinned := make(map[string]string)
	for point, shard := range m.Pinned.Elements() {
		pinned[point] = shard.(types.String).ValueString()
	}
	return pinned
}

// refreshPins shows where each pinned chunk is, if it is empty and so could be where it was pinned.
func (m *presplitModel) refreshPins(ctx context.Context, client *mongo.Client, spec *presplitSpec, now catalog.CollectionState) error {
	strays := spec.strayPins(now)
	if len(strays) == 0 {
		return nil
	}
	if err := client.Fill(ctx, &now, mongo.Contents, mongo.Shards); err != nil {
		return err
	}
	err := client.Probe(ctx, &now, spec.Key, keyspace.Spans(strays))
	shards := m.Pinned.Elements()
	for _, pin := range spec.openPins(now.Topology) {
		if i, found := keyspace.Containing(strays, pin.Point); found && !now.HoldsDocuments(strays[i].Range) {
			shards[pin.Text] = types.StringValue(strays[i].Shard)
		}
	}
	m.Pinned = types.MapValueMust(types.StringType, shards)
	return err
}

// recorded has no groups if the key changed under points that no longer fit it.
func (m *presplitModel) recorded() (spec *presplitSpec, fits bool) {
	if m == nil {
		return nil, false
	}
	parsed, err := m.spec()
	if err != nil {
		parsed.Groups = nil
	}
	return &parsed, err == nil
}

func (m *presplitModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := client.Collection(ctx, m.Parsed(), mongo.Chunks)
	if err != nil || now.Sharding == nil {
		return false, err
	}
	key := now.Sharding.Key
	m.Key = attrs.RefreshedKey(ctx, m.Key, key)
	if imported := m.SplitPoints.IsNull() && m.Spread.IsNull(); imported {
		m.SplitPoints = types.ListValueMust(types.StringType, attrs.StringValues(keyspace.SplitPoints(key, now.Chunks)))
	}
	version, err := client.Version(ctx)
	if version.Has(mongo.AutoMerger) {
		m.KeepBoundaries = types.BoolValue(now.Sharding.AutoMergeOff)
	}
	spec, fits := m.recorded()
	if lacking := spec.ChunksToProbe(now); err == nil && len(lacking) > 0 {
		if err = client.Fill(ctx, &now, mongo.Contents); err == nil {
			err = client.Probe(ctx, &now, key, lacking)
		}
	}
	m.Intact = types.BoolValue(fits && len(spec.LostBoundaries(now)) == 0)
	if err == nil {
		err = m.refreshPins(ctx, client, spec, now)
	}
	return true, err
}

func (m *presplitModel) Settings() (s plan.Settings) {
	s.AddAdoptable(true, "key", "the shard key %s", attrs.KeyOf(m.Key))
	// An interrupted create leaves it off.
	s.AddAdoptable(m.KeepBoundaries.ValueBool(), "keep_boundaries", "the auto-merger off for this collection")
	s.AddAdoptable(m.Intact.ValueBool(), "intact", "all the boundaries")
	for point, shard := range m.pinned() {
		s = append(s, plan.Setting{Attribute: "pinned", Element: point, Text: "the chunk of " + point + " on " + shard, Adoptable: true})
	}
	return s
}

func (m *presplitModel) PlanApply(prior *presplitModel) (mongo.Planner, error) {
	wanted, err := m.spec()
	seen, _ := prior.recorded()
	var first *catalog.CollectionState
	met := new(obstacles)
	observe := func(ctx context.Context, client *mongo.Client) (presplitState, error) {
		now, err := client.Collection(ctx, m.Parsed(), mongo.Contents, mongo.Shards, mongo.ZoneRanges, mongo.Chunks, mongo.BalancerSettings)
		if err == nil {
			err = client.Fill(ctx, &now, mongo.KeyValues(wanted.Key))
		}
		if err != nil || !now.ShardedOn(wanted.Key) {
			return presplitState{CollectionState: now, Obstacles: met}, err
		}
		probe := func(ranges []keyspace.Range) {
			if err == nil {
				err = client.Probe(ctx, &now, wanted.Key, ranges)
			}
		}
		probe(wanted.ChunksToProbe(now))
		probe(wanted.CellsToProbe(seen, now))
		probe(keyspace.Spans(wanted.strayPins(now)))
		probe(keyspace.Spans(slices.Concat(wanted.retired(seen, now)...)))
		first = cmp.Or(first, &now)
		return presplitState{CollectionState: now, OccupiedAtFirst: first.Occupied, Obstacles: met}, err
	}
	return lifecycle.PlanFrom(observe, func(now presplitState) (plan.Plan, error) { return planPresplit(wanted, seen, now) }), err
}

func (m *presplitModel) PlanDestroy() (mongo.Planner, error) {
	observe := func(ctx context.Context, client *mongo.Client) (catalog.CollectionState, error) {
		return client.Collection(ctx, m.Parsed(), mongo.BalancerSettings)
	}
	return lifecycle.PlanFrom(observe, func(now catalog.CollectionState) (plan.Plan, error) {
		return planPresplitDestroy(m.KeepBoundaries.ValueBool(), now)
	}), nil
}

func listPresplits(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	for _, c := range inventory.Sharded() {
		// Nothing else tells boundaries that were meant from those that the balancer made.
		listing.Add(c.Sharding.AutoMergeOff, c.Namespace.String())
	}
	return listing
}
