package collection

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/shardkey"
)

func newCollection() lifecycle.Definition {
	changeKeyFrom := attrs.Key("Consent to one key change: the key changes only while this equals the cluster's present key.")
	changeKeyFrom.Required, changeKeyFrom.Optional = false, true
	initialRanges := placement.RangesAttribute("Zone ranges to put in place just before a key is applied, at first sharding or a reshard; `{}` means none. " +
		"Required to shard a collection that has documents and no ranges on a cluster with zones, and to reshard a zoned collection. " +
		"If the collection has documents, they must equal those of its `mongoshard_zone_ranges`. At any other time they have no effect, and can be removed.")
	initialRanges.Required, initialRanges.Optional = false, true

	return &lifecycle.Resource[collectionModel, *collectionModel]{
		Name:             "collection",
		Description:      "A sharded collection: its shard key, the index that supports the key, and whether it is balanced.",
		SubjectAttribute: "namespace",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"key", "change_key_from", "timeseries"},
		Roles:            []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable:       listCollections,
		Attributes: map[string]schema.Attribute{
			"namespace":           attrs.Namespace(),
			"key":                 attrs.Key("The shard key's fields, in order."),
			"key_check":           shardkey.KeyCheckAttribute(),
			"change_key_from":     changeKeyFrom,
			"initial_zone_ranges": initialRanges,
			"confirm":             attrs.Confirm("taking documents out of their zone"),
			"unique":              attrs.Flag(false, "Allow each key value only once. It cannot be changed later. Defaults to `false`."),
			"balancing":           attrs.Flag(true, "Let the balancer move the collection's data. Defaults to `true`."),
			"timeseries":          timeSeriesAttribute(),
			"on_destroy": attrs.Choice("`keep` (the default) leaves the collection sharded. `unshard` (MongoDB 8.0+) moves it all to `unshard_to`. `drop` deletes it.",
				plan.Keep, plan.Unshard, plan.Drop),
			"unshard_to":    schema.StringAttribute{MarkdownDescription: "The shard that takes the collection when `on_destroy` is `unshard`.", Optional: true},
			"force_destroy": attrs.Flag(false, "Let `on_destroy = \"drop\"` delete a collection that has documents. Defaults to `false`."),
			"key_indexed":   attrs.Health("False if the index that supports the key was dropped or hidden. The next apply restores it."),
		},
	}
}

type collectionModel struct {
	lifecycle.Common
	attrs.Namespaced
	attrs.Confirming
	Key               types.List   `tfsdk:"key"`
	KeyCheck          types.Object `tfsdk:"key_check"`
	ChangeKeyFrom     types.List   `tfsdk:"change_key_from"`
	InitialZoneRanges types.Map    `tfsdk:"initial_zone_ranges"`
	Unique            types.Bool   `tfsdk:"unique"`
	Balancing         types.Bool   `tfsdk:"balancing"`
	TimeSeries        types.Object `tfsdk:"timeseries"`
	OnDestroy         types.String `tfsdk:"on_destroy"`
	UnshardTo         types.String `tfsdk:"unshard_to"`
	ForceDestroy      types.Bool   `tfsdk:"force_destroy"`
	KeyIndexed        types.Bool   `tfsdk:"key_indexed"`
}

func (m *collectionModel) ParseImportID(id string) error {
	m.OnDestroy, m.ForceDestroy = types.StringValue(plan.Keep), types.BoolValue(false)
	return m.SetNamespace(id)
}

func (m *collectionModel) Validate() error {
	err := errors.Join(
		m.CheckNamespace(),
		attrs.CheckKey("key", strings.TrimSuffix("shard key for "+m.ImportID(), " for "), m.Key),
		attrs.CheckKey("change_key_from", "change_key_from", m.ChangeKeyFrom),
		attrs.CheckDestination(m.OnDestroy, plan.Unshard, "unshard_to", m.UnshardTo),
	)
	if err != nil || !attrs.Given(m.Key) || !attrs.Known(m.Key, m.TimeSeries) {
		return err
	}
	wanted, err := m.wanted()
	if err != nil || !attrs.Known(m.KeyCheck) {
		return err
	}
	return shardkey.NewKeyCheck(wanted.ShardKey, nil, m.KeyCheck).Validate()
}

// recorded is the spec without the ranges, which only a key being applied needs.
func (m *collectionModel) recorded() *collectionSpec {
	return &collectionSpec{
		ShardKey:      catalog.ShardKey{Namespace: m.Parsed(), Key: attrs.KeyOf(m.Key), Unique: m.Unique.ValueBool(), TimeSeries: timeSeriesOf(m.TimeSeries)},
		Balancing:     m.Balancing.ValueBool(),
		ChangeKeyFrom: attrs.KeyOf(m.ChangeKeyFrom),
	}
}

func (m *collectionModel) wanted() (spec collectionSpec, err error) {
	spec = *m.recorded()
	declared, err := placement.ParseRanges("initial_zone_ranges", spec.Key, m.InitialZoneRanges)
	if err != nil {
		return spec, err
	}
	spec.InitialRanges, spec.PartialRanges = declared.Ranges, declared.Partial
	return spec, spec.CheckOptions()
}

func (m *collectionModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := client.Collection(ctx, m.Parsed())
	if err != nil || now.Sharding == nil {
		return false, err
	}
	parts := []mongo.Part{mongo.Indexes}
	// The shards carry the mark of a pause that is only part of a swap.
	if now.Sharding.Paused {
		parts = append(parts, mongo.Shards)
	}
	if err := client.Fill(ctx, &now, parts...); err != nil {
		return false, err
	}
	_, indexed := now.Contents.KeyIndex(now.Sharding.Key)
	m.Key = attrs.RefreshedKey(ctx, m.Key, now.Sharding.Key)
	m.Unique = types.BoolValue(now.Sharding.Unique)
	m.Balancing = types.BoolValue(now.Balancing())
	m.TimeSeries = refreshedTimeSeries(m.TimeSeries, now.TimeSeries)
	m.KeyIndexed = types.BoolValue(indexed)
	return true, nil
}

func (m *collectionModel) Settings() (s plan.Settings) {
	spec := m.recorded()
	// change_key_from is what guards the key of a collection that a create finds.
	s.AddAdoptable(true, "key", "the shard key %s", spec.Key)
	s.Add(spec.Unique, "unique", "a unique shard key")
	s.Add(!spec.Balancing, "balancing", "balancing paused for this collection")
	s.Add(m.KeyIndexed.ValueBool(), "key_indexed", "an index that supports the key")
	if series := spec.TimeSeries; series != nil {
		s.Add(series.Granularity != "", "timeseries", "the granularity %s", series.Granularity)
	}
	return s
}

func (m *collectionModel) Announce() error {
	if attrs.Known(m.Key, m.TimeSeries) {
		siblingsOn(m.Run, m.Parsed()).declareCollection(*m.recorded())
	}
	m.Run.Bring(plan.CollectionExists(m.Parsed()), plan.Sharded(m.Parsed(), nil), plan.Sharded(m.Parsed(), attrs.KeyOf(m.Key)))
	return nil
}

func (m *collectionModel) PlanApply(*collectionModel) (mongo.Planner, error) {
	wanted, err := m.wanted()
	// Terraform plans a resource again just before it applies it, and the two share a verdict.
	check := lifecycle.Shared(m.Run, "key check "+m.ImportID(), shardkey.NewKeyCheck(wanted.ShardKey, wanted.ChangeKeyFrom, m.KeyCheck))
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		now, err := m.observe(ctx, client)
		if err != nil {
			return plan.Plan{}, err
		}
		if wanted.reshards(now) {
			if err := placement.ObserveFreed(ctx, client, &now, placement.FreedByReshard(wanted.Key, wanted.InitialRanges, now)); err != nil {
				return plan.Plan{}, err
			}
		}
		p, refusal := planCollection(wanted, now)
		if refusal == nil {
			refusal = placement.AnnounceRangesInForce(m.Run, wanted.Namespace, wanted.rangesInForce(now))
		}
		if !attrs.Known(m.KeyCheck) {
			return p, refusal
		}
		warnings, err := check.Judge(ctx, client, now)
		p.Notices = append(p.Notices, warnings...)
		return p, errors.Join(err, refusal)
	}, err
}

func (m *collectionModel) PlanDestroy() (mongo.Planner, error) {
	end := collectionEnd{Action: m.OnDestroy.ValueString(), ForceDestroy: m.ForceDestroy.ValueBool(), UnshardTo: m.UnshardTo.ValueString()}
	observe := m.observe
	if end.Action == plan.Keep {
		observe = func(ctx context.Context, client *mongo.Client) (catalog.CollectionState, error) {
			return client.Collection(ctx, m.Parsed())
		}
	}
	return lifecycle.PlanFrom(observe, func(now catalog.CollectionState) (plan.Plan, error) {
		return planCollectionDestroy(end, now)
	}), nil
}

func (m *collectionModel) observe(ctx context.Context, client *mongo.Client) (catalog.CollectionState, error) {
	now, err := client.Collection(ctx, m.Parsed(), mongo.Contents, mongo.Shards, mongo.ZoneRanges)
	if key := attrs.KeyOf(m.Key); err == nil && len(m.InitialZoneRanges.Elements()) > 0 && !now.ShardedOn(key) {
		err = client.Fill(ctx, &now, mongo.KeyValues(key))
	}
	if err == nil && m.OnDestroy.ValueString() == plan.Unshard {
		err = client.Require(ctx, mongo.Unsharding, "on_destroy")
	}
	if err == nil && now.TimeSeries != nil && now.Sharding != nil && attrs.KeyOf(m.ChangeKeyFrom).Equal(now.Sharding.Key) && !attrs.KeyOf(m.Key).HasPrefix(now.Sharding.Key) {
		err = client.Require(ctx, mongo.TimeSeriesReshard, "key")
	}
	return now, err
}

func listCollections(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	for _, c := range inventory.Sharded() {
		listing.Add(true, c.Namespace.String())
	}
	return listing
}
