package provider

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func newZoneRanges() resource.Resource {
	return &lifecycle[zoneRangesModel, *zoneRangesModel]{
		name:             "zone_ranges",
		description:      "All the zone ranges of one collection.",
		subjectAttribute: "namespace",
		timeout:          slowTimeout,
		attributes: map[string]schema.Attribute{
			"namespace":         namespaceAttribute(),
			"key":               keyAttribute("The collection's shard key, which orders the fields of the bounds."),
			"ranges":            rangesAttribute("At most 5,000 ranges, by label. Labels exist only in Terraform: renaming one sends nothing."),
			"move_empty_ranges": flagAttribute(true, "Move each range that holds no documents to its zone during apply, even with the balancer off. Defaults to `true`."),
			"on_destroy": schema.StringAttribute{
				MarkdownDescription: "`remove` has destroy remove every range. By default, ranges that hold documents stay.",
				Optional:            true,
				Validators:          []validator.String{stringvalidator.OneOf(change.Remove)},
			},
			"complete": healthAttribute("False if an apply was interrupted while it had balancing paused, or if a range is stored in a form that does not fit the key. The next apply repairs both."),
		},
	}
}

type zoneRangesModel struct {
	common
	namespaced
	Key             types.List   `tfsdk:"key"`
	Ranges          types.Map    `tfsdk:"ranges"`
	MoveEmptyRanges types.Bool   `tfsdk:"move_empty_ranges"`
	OnDestroy       types.String `tfsdk:"on_destroy"`
	Complete        types.Bool   `tfsdk:"complete"`
}

func (m *zoneRangesModel) Identify(id string) error {
	m.MoveEmptyRanges = types.BoolValue(true)
	return m.setNamespace(id)
}

func (m *zoneRangesModel) Validate() error {
	if err := cmp.Or(m.checkNamespace(), checkKey("key", "shard key", m.Key)); err != nil {
		return err
	}
	if !given(m.Key) || !known(m.Key) {
		return checkRangeSyntax("ranges", m.Ranges)
	}
	_, err := parseRanges("ranges", keyOf(m.Key), m.Ranges)
	return err
}

func (m *zoneRangesModel) spec(ranges []keyspace.ZoneRange) change.ZoneRangesSpec {
	return change.ZoneRangesSpec{Namespace: m.namespace(), Key: keyOf(m.Key), Ranges: ranges, MoveEmpty: m.MoveEmptyRanges.ValueBool()}
}

func (m *zoneRangesModel) recorded() *change.ZoneRangesSpec {
	if m == nil {
		return nil
	}
	return new(m.spec(recordedRanges(keyOf(m.Key), m.Ranges)))
}

func (m *zoneRangesModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	now, err := client.Collection(ctx, m.namespace(), cluster.ZoneRanges, cluster.Shards)
	// The catalog describes only a time series that is sharded.
	if err == nil && now.Sharding == nil && len(now.Ranges) > 0 {
		err = client.Fill(ctx, &now, cluster.Options)
	}
	key := now.KeyOfRanges(keyOf(m.Key))
	if err != nil || key == nil {
		return false, err
	}
	m.Key = refreshedKey(ctx, m.Key, key)
	m.Ranges = refreshedRanges(key, m.Ranges, now.Ranges)
	m.Complete = types.BoolValue(!now.Swapping() && !slices.ContainsFunc(now.Ranges, func(r change.StoredRange) bool { return !now.Fits(r, key) }))
	return true, nil
}

func (m *zoneRangesModel) Apply(prior *zoneRangesModel) (cluster.Planner, error) {
	ranges, err := parseRanges("ranges", keyOf(m.Key), m.Ranges)
	wanted, seen := m.spec(ranges), prior.recorded()
	return planFrom(observeRanges(wanted), func(now change.CollectionState) (change.Plan, error) {
		return change.ZoneRanges(wanted, seen, now)
	}), err
}

func (m *zoneRangesModel) Destroy() (cluster.Planner, error) {
	seen := m.recorded()
	return planFrom(observeRanges(m.spec(nil)), func(now change.CollectionState) (change.Plan, error) {
		return change.DestroyZoneRanges(*seen, m.OnDestroy.ValueString() == change.Remove, now)
	}), nil
}

func observeRanges(wanted change.ZoneRangesSpec) func(context.Context, *cluster.Client) (change.CollectionState, error) {
	return func(ctx context.Context, client *cluster.Client) (change.CollectionState, error) {
		now, err := client.Collection(ctx, wanted.Namespace, cluster.Contents, cluster.Shards, cluster.ZoneRanges, cluster.Chunks, cluster.BalancerSettings)
		if err == nil {
			err = client.Fill(ctx, &now, cluster.KeyValues(wanted.Key))
		}
		if err != nil {
			return now, err
		}
		for _, ranges := range change.RangesToProbe(wanted, now) {
			if err := client.Probe(ctx, &now, now.KeyOfRanges(wanted.Key), ranges); err != nil {
				return now, err
			}
		}
		return now, nil
	}
}
