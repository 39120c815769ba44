package placement

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newZoneRanges() lifecycle.Definition {
	return &lifecycle.Resource[zoneRangesModel, *zoneRangesModel]{
		Name:             "zone_ranges",
		Description:      "All the zone ranges of one collection.",
		SubjectAttribute: "namespace",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"key"},
		Roles:            []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable:       listZoneRanges,
		Attributes: map[string]schema.Attribute{
			"namespace":         attrs.Namespace(),
			"key":               attrs.Key("The collection's shard key, which orders the fields of the bounds."),
			"ranges":            RangesAttribute("At most 5,000 ranges, by label. Labels exist only in Terraform: renaming one sends nothing.", true),
			"move_empty_ranges": attrs.Flag(true, "Move each range that holds no documents to its zone during apply, even with the balancer off. Defaults to `true`."),
			"move_documents": schema.BoolAttribute{
				MarkdownDescription: "Move documents to their zones during apply, as `mongoshard_rebalance` does, and return when all are in place. By default that is left to the balancer.",
				Optional:            true,
			},
			"confirm": attrs.Confirm("leaving documents in no range"),
			"on_destroy": schema.StringAttribute{
				MarkdownDescription: "`remove` has destroy remove every range. By default, a collection that has documents keeps all its ranges.",
				Optional:            true,
				Validators:          []validator.String{stringvalidator.OneOf(plan.Remove)},
			},
			"complete": attrs.Health("False if an apply was interrupted while it had balancing paused or chunks to move, if a range is stored in a form that does not fit the key or, with `move_documents`, if a chunk is outside its zone. The next apply repairs it."),
		},
	}
}

type zoneRangesModel struct {
	lifecycle.Common
	attrs.Namespaced
	attrs.Confirming
	Key             types.List   `tfsdk:"key"`
	Ranges          types.Map    `tfsdk:"ranges"`
	MoveEmptyRanges types.Bool   `tfsdk:"move_empty_ranges"`
	MoveDocuments   types.Bool   `tfsdk:"move_documents"`
	OnDestroy       types.String `tfsdk:"on_destroy"`
	Complete        types.Bool   `tfsdk:"complete"`
}

func (m *zoneRangesModel) ParseImportID(id string) error {
	m.MoveEmptyRanges = types.BoolValue(true)
	return m.SetNamespace(id)
}

func (m *zoneRangesModel) Validate() error {
	if err := cmp.Or(m.CheckNamespace(), attrs.CheckKey("key", "shard key", m.Key)); err != nil {
		return err
	}
	if !attrs.Given(m.Key) || !attrs.Known(m.Key) {
		return checkRangeSyntax("ranges", m.Ranges)
	}
	_, err := ParseRanges("ranges", attrs.KeyOf(m.Key), m.Ranges)
	return err
}

func (m *zoneRangesModel) spec(declared Declared) zoneRangesSpec {
	return zoneRangesSpec{Namespace: m.Parsed(), Declared: declared, MoveEmpty: m.MoveEmptyRanges.ValueBool(), MoveDocuments: m.MoveDocuments.ValueBool()}
}

func (m *zoneRangesModel) recorded() *zoneRangesSpec {
	if m == nil {
		return nil
	}
	return new(m.spec(Declared{Key: attrs.KeyOf(m.Key), Ranges: recordedRanges(attrs.KeyOf(m.Key), m.Ranges)}))
}

func (m *zoneRangesModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := client.Collection(ctx, m.Parsed(), mongo.ZoneRanges, mongo.Shards)
	// The catalog describes only a time series that is sharded.
	if err == nil && now.Sharding == nil && len(now.Ranges) > 0 {
		err = client.Fill(ctx, &now, mongo.Options)
	}
	misplaced := false
	if err == nil && now.Sharding != nil && m.MoveDocuments.ValueBool() {
		err = client.Fill(ctx, &now, mongo.Chunks)
		misplaced = len(now.MisplacedChunks()) > 0
	}
	key := now.KeyOfRanges(attrs.KeyOf(m.Key))
	if err != nil || key == nil {
		return false, err
	}
	m.Key = attrs.RefreshedKey(ctx, m.Key, key)
	m.Ranges = refreshedRanges(key, m.Ranges, now.Ranges)
	m.Complete = types.BoolValue(!now.Swapping() && !now.Placing() && !misplaced &&
		!slices.ContainsFunc(now.Ranges, func(r catalog.StoredRange) bool { return !now.Fits(r, key) }))
	return true, nil
}

func (m *zoneRangesModel) Settings() (s plan.Settings) {
	recorded := m.recorded()
	for _, r := range recorded.Ranges {
		s = append(s, plan.Setting{
			Attribute: "ranges", Element: r.Canonical(), Value: "zone " + r.Zone,
			Text: "the zone range " + DescribeRange(recorded.Key, keyspace.ZoneRange{Range: r.Range, Zone: r.Zone}),
		})
	}
	return s
}

// declared is for a model that has passed Validate.
func (m *zoneRangesModel) declared() Declared {
	if !attrs.Known(m.Key) {
		return Declared{Partial: true}
	}
	declared, _ := ParseRanges("ranges", attrs.KeyOf(m.Key), m.Ranges)
	return declared
}

func (m *zoneRangesModel) Announce() error {
	return announceManagedRanges(m.Run, m.Parsed(), m.declared)
}

func (m *zoneRangesModel) PlanApply(prior *zoneRangesModel) (mongo.Planner, error) {
	wanted, seen := m.spec(m.declared()), prior.recorded()
	if seen != nil {
		wanted.Former = seen.Ranges
	}
	documents := mover{zonesOnly: true}
	documents.add(wanted.Namespace)
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		now, err := wanted.observe(ctx, client)
		if err != nil {
			return plan.Plan{}, err
		}
		now.Obstacles = &documents.tasks[0].memory.obstacles
		p, err := planZoneRanges(wanted, seen, now)
		if err != nil || !wanted.MoveDocuments || wanted.Partial || len(p.Stages)+len(p.Missing) > 0 || len(now.MisplacedChunks()) == 0 {
			return p, err
		}
		moves, err := documents.plan(ctx, client)
		p.Left = nil
		p.Append(moves)
		return p, err
	}, nil
}

var _ lifecycle.Drifter = (*zoneRangesModel)(nil)

func (m *zoneRangesModel) DriftAttribute() (string, bool) {
	return "complete", m.MoveDocuments.ValueBool()
}

// Drifted has the same apply move the documents that a shard's leaving puts outside their zone.
func (m *zoneRangesModel) Drifted(context.Context, *mongo.Client) (bool, error) {
	return slices.ContainsFunc(m.declared().Ranges, func(r keyspace.ZoneRange) bool { return m.Run.Brings(plan.ZoneShrinks(r.Zone)) }), nil
}

func (m *zoneRangesModel) Compute(context.Context, *mongo.Client) error {
	m.Complete = types.BoolValue(true)
	return nil
}

func (m *zoneRangesModel) DestroyEffect() string {
	if m.OnDestroy.ValueString() != plan.Remove {
		return ""
	}
	return "Documents may leave their zone in " + m.ImportID() + ", as every range is removed."
}

func (m *zoneRangesModel) PlanDestroy() (mongo.Planner, error) {
	none, all := m.spec(Declared{Key: attrs.KeyOf(m.Key)}), m.OnDestroy.ValueString() == plan.Remove
	// Ranges that stay need no look at their documents.
	none.Partial = !all
	return lifecycle.PlanFrom(none.observe, func(now rangesState) (plan.Plan, error) { return planZoneRangesDestroy(all, now), nil }), nil
}

func listZoneRanges(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	for _, c := range inventory.Collections {
		listing.Add(len(c.Ranges) > 0, c.Namespace.String())
	}
	return listing
}
