package collection

import (
	"context"
	"errors"
	"maps"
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
	key := attrs.Key("The shard key's fields, in order. If omitted, the collection is not sharded.")
	key.Required, key.Optional = false, true
	changeKeyFrom := attrs.Key("Consent to one key change: the key changes, or is removed, only while this equals the cluster's present key.")
	changeKeyFrom.Required, changeKeyFrom.Optional = false, true
	initialRanges := placement.RangesAttribute("Zone ranges to put in place just before a key is applied, at first sharding or a reshard; `{}` means none. "+
		"Required to shard a collection that has documents and no ranges on a cluster with zones, and to reshard a zoned collection. "+
		"If the collection has documents, they must equal those of its `mongoshard_zone_ranges`. At any other time they have no effect, and can be removed.", false)

	resource := &lifecycle.Resource[collectionModel, *collectionModel]{
		Name:             "collection",
		Description:      "A collection, sharded or not: its options, its shard key and the index that supports it, or the shard that holds it.",
		SubjectAttribute: "namespace",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"key", "change_key_from", "timeseries", "clustered", "move_from"},
		Roles:            []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable:       listCollections,
		Attributes: map[string]schema.Attribute{
			"namespace":           attrs.Namespace(),
			"key":                 key,
			"key_check":           shardkey.KeyCheckAttribute(),
			"change_key_from":     changeKeyFrom,
			"initial_zone_ranges": initialRanges,
			"confirm":             attrs.Confirm("taking documents out of their zone, or an expiry that covers existing documents"),
			"shard": schema.StringAttribute{
				MarkdownDescription: "The shard that holds an unsharded collection (MongoDB 8.0+). If omitted, it stays where it is. A move is a reshard, which takes about five minutes at least.",
				Optional:            true,
				Validators:          attrs.NotEmpty,
			},
			"move_from":  schema.StringAttribute{MarkdownDescription: "Consent to one move: documents move only while this is the collection's present shard.", Optional: true},
			"unique":     attrs.Flag(false, "Allow each key value only once. It cannot be changed later. Defaults to `false`."),
			"balancing":  attrs.Flag(true, "Let the balancer move the collection's data. Defaults to `true`."),
			"timeseries": timeSeriesAttribute(),
			"on_destroy": attrs.Choice("`keep` (the default) leaves the collection as it is. `unshard` (MongoDB 8.0+) moves it all to `unshard_to`. `drop` deletes it.",
				plan.Keep, plan.Unshard, plan.Drop),
			"unshard_to":    schema.StringAttribute{MarkdownDescription: "The shard that takes the collection when `on_destroy` is `unshard`.", Optional: true},
			"force_destroy": attrs.Flag(false, "Let `on_destroy = \"drop\"` delete a collection that has documents. Defaults to `false`."),
			"key_indexed":   attrs.Health("False if the index that supports the key was dropped or hidden. The next apply restores it."),
		},
	}
	maps.Copy(resource.Attributes, optionAttributes())
	return resource
}

type collectionModel struct {
	lifecycle.Common
	attrs.Namespaced
	attrs.Confirming
	optionsModel
	Key               types.List   `tfsdk:"key"`
	KeyCheck          types.Object `tfsdk:"key_check"`
	ChangeKeyFrom     types.List   `tfsdk:"change_key_from"`
	InitialZoneRanges types.Map    `tfsdk:"initial_zone_ranges"`
	Shard             types.String `tfsdk:"shard"`
	MoveFrom          types.String `tfsdk:"move_from"`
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
		m.checkKeyed(),
		m.checkOptions(m.TimeSeries),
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

// checkKeyed refuses attributes that only a sharded, or only an unsharded, collection has.
func (m *collectionModel) checkKeyed() error {
	switch {
	case attrs.Given(m.Key) && attrs.Given(m.Shard):
		return plan.Refuse("shard", "Invalid shard", "Only an unsharded collection is on one shard. Remove shard, and use zones to place a sharded one.")
	case m.Key.IsNull() && m.Unique.ValueBool():
		return plan.Refuse("unique", "Invalid unique", "It is about the shard key, and there is none. Remove it, and declare a unique mongoshard_index.")
	case m.Key.IsNull() && attrs.Given(m.Balancing) && !m.Balancing.ValueBool():
		return plan.Refuse("balancing", "Invalid balancing", "The balancer moves only sharded collections, and there is no key. Remove it.")
	}
	return nil
}

// recorded is the spec without the ranges, which only a key being applied needs.
func (m *collectionModel) recorded() *collectionSpec {
	return &collectionSpec{
		ShardKey:      catalog.ShardKey{Namespace: m.Parsed(), Key: attrs.KeyOf(m.Key), Unique: m.Unique.ValueBool(), TimeSeries: timeSeriesOf(m.TimeSeries)},
		Balancing:     m.Balancing.ValueBool(),
		ChangeKeyFrom: attrs.KeyOf(m.ChangeKeyFrom),
		Options:       m.options(),
		Shard:         m.Shard.ValueString(),
		MoveFrom:      m.MoveFrom.ValueString(),
	}
}

func (m *collectionModel) wanted() (spec collectionSpec, err error) {
	if spec = *m.recorded(); spec.Key == nil {
		return spec, nil
	}
	declared, err := placement.ParseRanges("initial_zone_ranges", spec.Key, m.InitialZoneRanges)
	if err != nil {
		return spec, err
	}
	spec.InitialRanges, spec.PartialRanges = declared.Ranges, declared.Partial
	return spec, spec.CheckOptions()
}

func (m *collectionModel) Announce() error {
	namespace := m.Parsed()
	if attrs.Known(m.Key, m.Unique, m.TimeSeries, m.Collation) {
		siblingsOn(m.Run, namespace).declareCollection(*m.recorded())
	}
	m.Run.Bring(plan.CollectionExists(namespace))
	if !m.Key.IsNull() {
		m.Run.Bring(plan.Sharded(namespace, nil), plan.Sharded(namespace, attrs.KeyOf(m.Key)))
	}
	return errors.Join(announceDatabase(m.Run, "namespace", namespace.Database), placement.AnnounceDeclaredShard(m.Run, namespace, m.Shard.ValueString()))
}

func (m *collectionModel) PlanApply(prior *collectionModel) (mongo.Planner, error) {
	wanted, err := m.wanted()
	// Terraform plans a resource again just before it applies it, and the two share a verdict.
	check := lifecycle.Shared(m.Run, "key check "+m.ImportID(), shardkey.NewKeyCheck(wanted.ShardKey, wanted.ChangeKeyFrom, m.KeyCheck))
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		now, err := observeCollection(ctx, client, wanted, siblingsOn(m.Run, wanted.Namespace).read())
		if err == nil && m.OnDestroy.ValueString() == plan.Unshard && wanted.Key != nil {
			err = client.Require(ctx, mongo.Unsharding, "on_destroy")
		}
		if err != nil {
			return plan.Plan{}, err
		}
		p, refusal := planCollection(wanted, now)
		if refusal == nil {
			refusal = placement.AnnounceRangesInForce(m.Run, wanted.Namespace, wanted.rangesInForce(now.CollectionState))
		}
		if prior != nil && !prior.ExpireAfterSeconds.IsNull() && m.ExpireAfterSeconds.IsNull() {
			warnOfOmittedExpiry(&p, now.CollectionState)
		}
		if wanted.Key == nil || !attrs.Known(m.KeyCheck) {
			return p, refusal
		}
		warnings, err := check.Judge(ctx, client, wanted.applyOptions(now.CollectionState))
		p.Notices = append(p.Notices, warnings...)
		return p, errors.Join(err, refusal)
	}, err
}

func (m *collectionModel) PlanDestroy() (mongo.Planner, error) {
	end := collectionEnd{Action: m.OnDestroy.ValueString(), ForceDestroy: m.ForceDestroy.ValueBool(), UnshardTo: m.UnshardTo.ValueString()}
	observe := func(ctx context.Context, client *mongo.Client) (catalog.CollectionState, error) {
		return observeCollectionEnd(ctx, client, m.Parsed(), end)
	}
	return lifecycle.PlanFrom(observe, func(now catalog.CollectionState) (plan.Plan, error) { return planCollectionDestroy(end, now) }), nil
}
