package collection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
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

// slashEscaper keeps the last slash of an import ID the one after the namespace.
var (
	slashEscaper   = strings.NewReplacer("%", "%25", "/", "%2F")
	slashUnescaper = strings.NewReplacer("%25", "%", "%2F", "/")
)

func newIndex() lifecycle.Definition {
	key := attrs.Key("The indexed fields, in order.")
	key.NestedObject.Attributes["descending"] = schema.BoolAttribute{MarkdownDescription: "Sort the field from high to low.", Optional: true}
	return &lifecycle.Resource[indexModel, *indexModel]{
		Name:             "index",
		Description:      "An index, on every shard that holds its collection.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"key", "unique", "sparse", "partial_filter", "expire_after_seconds"},
		Roles:            []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable:       listIndexes,
		Attributes: map[string]schema.Attribute{
			"namespace": attrs.Namespace(),
			"name": schema.StringAttribute{
				MarkdownDescription: "The index's name.",
				Required:            true,
				PlanModifiers:       attrs.RequiresReplace,
				Validators:          []validator.String{stringvalidator.NoneOf("", "*", "_id_")},
			},
			"key":            key,
			"unique":         attrs.Flag(false, "Allow each value only once. On a sharded collection the index must start with the shard key's fields. Defaults to `false`."),
			"sparse":         attrs.Flag(false, "Leave out documents that lack the fields. Defaults to `false`."),
			"hidden":         attrs.Flag(false, "Keep the index up to date, but let no query use it. It changes in place. Defaults to `false`."),
			"partial_filter": schema.StringAttribute{MarkdownDescription: "Index only the documents that match this filter, given as Extended JSON.", Optional: true},
			"expire_after_seconds": schema.Int64Attribute{
				MarkdownDescription: "Have the server delete each document this long after the date in the index's one field. Adding or changing it is done in place.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(0, math.MaxInt32)},
			},
			"on_every_shard": attrs.Health("False if a shard that holds the collection lacks the index. The next apply builds it there."),
		},
	}
}

type indexModel struct {
	lifecycle.Common
	attrs.Namespaced
	Name               types.String `tfsdk:"name"`
	Key                types.List   `tfsdk:"key"`
	Unique             types.Bool   `tfsdk:"unique"`
	Sparse             types.Bool   `tfsdk:"sparse"`
	Hidden             types.Bool   `tfsdk:"hidden"`
	PartialFilter      types.String `tfsdk:"partial_filter"`
	ExpireAfterSeconds types.Int64  `tfsdk:"expire_after_seconds"`
	OnEveryShard       types.Bool   `tfsdk:"on_every_shard"`
}

func (m *indexModel) ImportID() string {
	if !attrs.Known(m.Namespace, m.Name) {
		return ""
	}
	return indexID(m.Namespace.ValueString(), m.Name.ValueString())
}

func indexID(namespace, name string) string { return namespace + "/" + slashEscaper.Replace(name) }

func (m *indexModel) ParseImportID(id string) error {
	slash := strings.LastIndex(id, "/")
	if slash < 0 || slash == len(id)-1 {
		return fmt.Errorf(`%q does not name an index: write "database.collection/name"`, id)
	}
	m.Name = types.StringValue(slashUnescaper.Replace(id[slash+1:]))
	return m.SetNamespace(id[:slash])
}

func (m *indexModel) Validate() error {
	err := errors.Join(m.CheckNamespace(), attrs.CheckKey("key", "index key", m.Key))
	if attrs.Given(m.PartialFilter) {
		_, malformed := keyspace.ParseDocument(m.PartialFilter.ValueString())
		err = errors.Join(err, plan.Invalid("partial_filter", malformed))
	}
	if err != nil || !attrs.Given(m.Key) || !attrs.Known(m.Key, m.ExpireAfterSeconds) {
		return err
	}
	return checkIndexOptions(*m.spec())
}

func (m *indexModel) spec() *catalog.Index {
	if m == nil {
		return nil
	}
	index := catalog.Index{
		Name: m.Name.ValueString(), Key: attrs.KeyOf(m.Key),
		Unique: m.Unique.ValueBool(), Sparse: m.Sparse.ValueBool(), Hidden: m.Hidden.ValueBool(),
		ExpireAfterSeconds: m.ExpireAfterSeconds.ValueInt64Pointer(),
	}
	if attrs.Given(m.PartialFilter) {
		index.PartialFilter, _ = keyspace.ParseDocument(m.PartialFilter.ValueString())
	}
	return &index
}

func (m *indexModel) Replacing(prior *indexModel) []string {
	if attrs.Known(m.Key, m.Unique, m.Sparse, m.PartialFilter) && !prior.spec().NeedsRebuild(*m.spec()) {
		return nil
	}
	return []string{"key", "unique", "sparse", "partial_filter", "expire_after_seconds"}
}

func (m *indexModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := observeIndexCopies(ctx, client, m.Parsed(), m.Name.ValueString())
	if err != nil || len(now.Copies) == 0 {
		return false, err
	}
	// Where shards disagree, a copy that differs is the one to show.
	recorded := *m.spec()
	index := now.Copies[max(slices.IndexFunc(now.Copies, func(i catalog.Index) bool { return !i.Same(recorded) }), 0)]
	if index.Special {
		return false, errors.New("it is a text, geospatial or wildcard index, which this resource cannot express")
	}
	m.Key = attrs.RefreshedKey(ctx, m.Key, index.Key)
	m.Unique, m.Sparse, m.Hidden = types.BoolValue(index.Unique), types.BoolValue(index.Sparse), types.BoolValue(index.Hidden)
	m.ExpireAfterSeconds = types.Int64PointerValue(index.ExpireAfterSeconds)
	if index.PartialFilter == nil {
		m.PartialFilter = types.StringNull()
	} else if !keyspace.SameDocument(index.PartialFilter, recorded.PartialFilter) {
		m.PartialFilter = types.StringValue(keyspace.DocumentJSON(index.PartialFilter))
	}
	m.OnEveryShard = types.BoolValue(len(now.Lacking) == 0)
	return true, nil
}

func (m *indexModel) Settings() (s plan.Settings) {
	index := m.spec()
	s.Add(true, "key", "this index on %s", index.Key)
	s.Add(true, "unique", "unique = %t on this index", index.Unique)
	s.Add(true, "sparse", "sparse = %t on this index", index.Sparse)
	s.Add(true, "hidden", "hidden = %t on this index", index.Hidden)
	s.Add(true, "expire_after_seconds", "expire_after_seconds = %s on this index", m.ExpireAfterSeconds)
	s.Add(m.OnEveryShard.ValueBool(), "on_every_shard", "this index on every shard")
	return append(s, plan.Setting{Attribute: "partial_filter", Value: keyspace.CanonicalDocument(index.PartialFilter), Text: "partial_filter = " + m.PartialFilter.String() + " on this index"})
}

func (m *indexModel) PlanApply(*indexModel) (mongo.Planner, error) {
	return lifecycle.PlanFrom(m.observe, func(now indexState) (plan.Plan, error) {
		return planIndex(*m.spec(), now)
	}), nil
}

func (m *indexModel) PlanDestroy() (mongo.Planner, error) {
	return lifecycle.PlanFrom(m.observe, func(now indexState) (plan.Plan, error) { return planIndexDestroy(*m.spec(), now) }), nil
}

func (m *indexModel) observe(ctx context.Context, client *mongo.Client) (indexState, error) {
	return observeIndex(ctx, client, m.Parsed(), m.Name.ValueString())
}

func listIndexes(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	keys := make(map[keyspace.Namespace]keyspace.Key)
	for _, c := range inventory.Sharded() {
		keys[c.Namespace] = c.Sharding.Key
	}
	for namespace, indexes := range inventory.Indexes {
		for _, index := range indexes {
			isKeyIndex := index.Key.Equal(keys[namespace]) && index.Supports(keys[namespace])
			listing.Add(!isKeyIndex && !index.Special && checkIndexOptions(index) == nil, indexID(namespace.String(), index.Name))
		}
	}
	listing.Incomplete = inventory.IndexesErr
	return listing
}
