package provider

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

func newCollection() resource.Resource {
	changeKeyFrom := keyAttribute("Consent to one key change: the key changes only while this equals the cluster's present key.")
	changeKeyFrom.Required, changeKeyFrom.Optional = false, true
	initialRanges := rangesAttribute("Zone ranges to put in place just before a key is applied, at first sharding or a reshard; `{}` means none. " +
		"Required to shard a collection that has documents and no ranges on a cluster with zones, and to reshard a zoned collection. " +
		"Later changes have no effect: `mongoshard_zone_ranges` owns the ranges.")
	initialRanges.Required, initialRanges.Optional = false, true

	return &lifecycle[collectionModel, *collectionModel]{
		name:             "collection",
		description:      "A sharded collection: its shard key, the index that supports the key, and whether it is balanced.",
		subjectAttribute: "namespace",
		timeout:          slowTimeout,
		attributes: map[string]schema.Attribute{
			"namespace":           namespaceAttribute(),
			"key":                 keyAttribute("The shard key's fields, in order."),
			"key_check":           keyCheckAttribute(),
			"change_key_from":     changeKeyFrom,
			"initial_zone_ranges": initialRanges,
			"unique":              flagAttribute(false, "Allow each key value only once. It cannot be changed later. Defaults to `false`."),
			"balancing":           flagAttribute(true, "Let the balancer move the collection's data. Defaults to `true`."),
			"timeseries":          timeSeriesAttribute(),
			"on_destroy": choiceAttribute("`keep` (the default) leaves the collection sharded. `unshard` (MongoDB 8.0+) moves it all to `unshard_to`. `drop` deletes it.",
				change.Keep, change.Unshard, change.Drop),
			"unshard_to":    schema.StringAttribute{MarkdownDescription: "The shard that takes the collection when `on_destroy` is `unshard`.", Optional: true},
			"force_destroy": flagAttribute(false, "Let `on_destroy = \"drop\"` delete a collection that has documents. Defaults to `false`."),
			"key_indexed":   healthAttribute("False if the index that supports the key was dropped or hidden. The next apply restores it."),
		},
	}
}

type collectionModel struct {
	common
	namespaced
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

func (m *collectionModel) Identify(id string) error {
	m.OnDestroy, m.ForceDestroy = types.StringValue(change.Keep), types.BoolValue(false)
	return m.setNamespace(id)
}

func (m *collectionModel) Validate() error {
	err := errors.Join(
		m.checkNamespace(),
		checkKey("key", strings.TrimSuffix("shard key for "+m.ImportID(), " for "), m.Key),
		checkKey("change_key_from", "change_key_from", m.ChangeKeyFrom),
		checkDestination(m.OnDestroy, change.Unshard, "unshard_to", m.UnshardTo),
	)
	if err != nil || !given(m.Key) || !known(m.Key, m.TimeSeries) {
		return err
	}
	wanted, err := m.wanted()
	if err != nil || !known(m.KeyCheck) {
		return err
	}
	return newKeyCheck(wanted, m.KeyCheck).validate()
}

// recorded is the spec without the ranges, which only a key being applied needs.
func (m *collectionModel) recorded() *change.CollectionSpec {
	if m == nil {
		return nil
	}
	return &change.CollectionSpec{
		Namespace:     m.namespace(),
		Key:           keyOf(m.Key),
		Unique:        m.Unique.ValueBool(),
		Balancing:     m.Balancing.ValueBool(),
		TimeSeries:    timeSeriesOf(m.TimeSeries),
		ChangeKeyFrom: keyOf(m.ChangeKeyFrom),
	}
}

func (m *collectionModel) wanted() (spec change.CollectionSpec, err error) {
	spec = *m.recorded()
	if spec.InitialRanges, err = parseRanges("initial_zone_ranges", spec.Key, m.InitialZoneRanges); err != nil {
		return spec, err
	}
	return spec, spec.CheckOptions()
}

func (m *collectionModel) Refresh(ctx context.Context, client *cluster.Client) (bool, error) {
	now, err := client.Collection(ctx, m.namespace())
	if err != nil || now.Sharding == nil {
		return false, err
	}
	parts := []cluster.Part{cluster.Indexes}
	// The shards carry the mark of a pause that is only part of a swap.
	if now.Sharding.Paused {
		parts = append(parts, cluster.Shards)
	}
	if err := client.Fill(ctx, &now, parts...); err != nil {
		return false, err
	}
	_, indexed := now.Contents.KeyIndex(now.Sharding.Key)
	m.Key = refreshedKey(ctx, m.Key, now.Sharding.Key)
	m.Unique = types.BoolValue(now.Sharding.Unique)
	m.Balancing = types.BoolValue(now.Balancing())
	m.TimeSeries = refreshedTimeSeries(m.TimeSeries, now.TimeSeries)
	m.KeyIndexed = types.BoolValue(indexed)
	return true, nil
}

func (m *collectionModel) Apply(prior *collectionModel) (cluster.Planner, error) {
	wanted, err := m.wanted()
	check := m.run.keyCheck(newKeyCheck(wanted, m.KeyCheck))
	return func(ctx context.Context, client *cluster.Client) (change.Plan, error) {
		now, err := m.observe(ctx, client)
		if err != nil {
			return change.Plan{}, err
		}
		plan, refusal := change.Collection(wanted, prior.recorded(), now)
		warnings, err := check.judge(ctx, client, now)
		plan.Notices = append(plan.Notices, warnings...)
		return plan, errors.Join(err, refusal)
	}, err
}

func (m *collectionModel) Destroy() (cluster.Planner, error) {
	end := change.CollectionEnd{Action: m.OnDestroy.ValueString(), ForceDestroy: m.ForceDestroy.ValueBool(), UnshardTo: m.UnshardTo.ValueString()}
	observe := m.observe
	if end.Action == change.Keep {
		observe = func(ctx context.Context, client *cluster.Client) (change.CollectionState, error) {
			return client.Collection(ctx, m.namespace())
		}
	}
	return planFrom(observe, func(now change.CollectionState) (change.Plan, error) {
		return change.DestroyCollection(end, now)
	}), nil
}

func (m *collectionModel) observe(ctx context.Context, client *cluster.Client) (change.CollectionState, error) {
	now, err := client.Collection(ctx, m.namespace(), cluster.Contents, cluster.Shards, cluster.ZoneRanges)
	if key := keyOf(m.Key); err == nil && len(m.InitialZoneRanges.Elements()) > 0 && !now.ShardedOn(key) {
		err = client.Fill(ctx, &now, cluster.KeyValues(key))
	}
	if err == nil && m.OnDestroy.ValueString() == change.Unshard {
		err = client.Require(ctx, cluster.Unsharding, "on_destroy")
	}
	if err == nil && now.TimeSeries != nil && now.Sharding != nil && keyOf(m.ChangeKeyFrom).Equal(now.Sharding.Key) && !keyOf(m.Key).HasPrefix(now.Sharding.Key) {
		err = client.Require(ctx, cluster.TimeSeriesReshard, "key")
	}
	return now, err
}
