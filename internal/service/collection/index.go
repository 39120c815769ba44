package collection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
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

// maxWeight is the server's limit for a field of a text index.
const maxWeight = 99_999

// slashEscaper keeps the last slash of an import ID the one after the namespace.
var (
	slashEscaper   = strings.NewReplacer("%", "%25", "/", "%2F")
	slashUnescaper = strings.NewReplacer("%25", "%", "%2F", "/")
)

func newIndex() lifecycle.Definition {
	key := attrs.Key("The indexed fields, in order. A field named `$**` or `attrs.$**` makes a wildcard index.")
	key.NestedObject.Attributes["descending"] = optionalFlag("Sort the field from high to low.")
	key.NestedObject.Attributes["type"] = optionalChoice("`text`, `2dsphere` or `2d`.", keyspace.IndexTypes...)
	return &lifecycle.Resource[indexModel, *indexModel]{
		Name:             "index",
		Description:      "An index, on every shard that holds its collection.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan: []string{
			"key", "unique", "sparse", "partial_filter", "expire_after_seconds", "collation", "weights", "default_language", "language_override", "wildcard_projection",
		},
		Roles:      []string{"clusterManager", "clusterMonitor", "dbAdmin", "read"},
		Importable: listIndexes,
		Attributes: map[string]schema.Attribute{
			"namespace": attrs.Namespace(),
			"name": schema.StringAttribute{
				MarkdownDescription: "The index's name.",
				Required:            true,
				PlanModifiers:       attrs.RequiresReplace,
				Validators:          []validator.String{stringvalidator.NoneOf("", "*", "_id_")},
			},
			"key":            key,
			"unique":         attrs.Flag(false, "Allow each value only once. On a sharded collection the index must start with the shard key's fields, and have the simple collation. Defaults to `false`."),
			"sparse":         attrs.Flag(false, "Leave out documents that lack the fields. Defaults to `false`."),
			"hidden":         attrs.Flag(false, "Keep the index up to date, but let no query use it. Defaults to `false`."),
			"partial_filter": schema.StringAttribute{MarkdownDescription: "Index only the documents that match this filter, given as Extended JSON.", Optional: true},
			"expire_after_seconds": schema.Int64Attribute{
				MarkdownDescription: "Have the server delete each document this long after the date in the index's one field.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(0, math.MaxInt32)},
			},
			"collation": collationAttribute("How strings compare. If omitted, an index that exists keeps its own, and a new one takes the collection's."),
			"weights": schema.MapAttribute{
				MarkdownDescription: "How much each field of a text index counts. The default is 1.",
				ElementType:         types.Int64Type,
				Optional:            true,
				Validators:          []validator.Map{mapvalidator.NoNullValues(), mapvalidator.ValueInt64sAre(int64validator.Between(1, maxWeight))},
			},
			"default_language":    schema.StringAttribute{MarkdownDescription: "The language of a text index, or `none`. The default is `english`.", Optional: true, Validators: attrs.NotEmpty},
			"language_override":   schema.StringAttribute{MarkdownDescription: "The field in which a document names its own language. The default is `language`.", Optional: true, Validators: attrs.NotEmpty},
			"wildcard_projection": schema.StringAttribute{MarkdownDescription: "The fields that `$**` covers or leaves out, given as Extended JSON.", Optional: true},
			"confirm":             attrs.Confirm("an expiry that covers existing documents"),
			"on_destroy": optionalChoice("`drop` or `keep`. If omitted, destroy keeps a unique index of a collection that has documents, and drops any other.",
				plan.Drop, plan.Keep),
			"on_every_shard": attrs.Health("False if a shard lacks the index or defines it in another way, or if a change was interrupted. The next apply repairs that."),
		},
	}
}

type indexModel struct {
	lifecycle.Common
	attrs.Namespaced
	attrs.Confirming
	Name               types.String `tfsdk:"name"`
	Key                types.List   `tfsdk:"key"`
	Unique             types.Bool   `tfsdk:"unique"`
	Sparse             types.Bool   `tfsdk:"sparse"`
	Hidden             types.Bool   `tfsdk:"hidden"`
	PartialFilter      types.String `tfsdk:"partial_filter"`
	ExpireAfterSeconds types.Int64  `tfsdk:"expire_after_seconds"`
	Collation          types.Object `tfsdk:"collation"`
	Weights            types.Map    `tfsdk:"weights"`
	DefaultLanguage    types.String `tfsdk:"default_language"`
	LanguageOverride   types.String `tfsdk:"language_override"`
	WildcardProjection types.String `tfsdk:"wildcard_projection"`
	OnDestroy          types.String `tfsdk:"on_destroy"`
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

// definition has the attributes that say what is indexed, and how.
func (m *indexModel) definition() []attr.Value {
	return []attr.Value{m.Key, m.Unique, m.Sparse, m.PartialFilter, m.ExpireAfterSeconds, m.Collation, m.Weights, m.DefaultLanguage, m.LanguageOverride, m.WildcardProjection}
}

func (m *indexModel) Validate() error {
	err := errors.Join(
		m.CheckNamespace(),
		checkCollation(m.Collation),
		checkDocument("partial_filter", m.PartialFilter, keyspace.CheckPartialFilter),
		checkDocument("wildcard_projection", m.WildcardProjection, checkProjection),
	)
	// An option that is not known yet reads as omitted, which is wrong only for a projection that is needed.
	if err != nil || !attrs.Given(m.Key) || !attrs.Known(m.Key, m.WildcardProjection) {
		return err
	}
	return checkIndexOptions(m.spec())
}

func (m *indexModel) spec() catalog.Index {
	index := catalog.Index{
		Name: m.Name.ValueString(), Key: indexKeyOf(m.Key),
		Unique: m.Unique.ValueBool(), Sparse: m.Sparse.ValueBool(), Hidden: m.Hidden.ValueBool(),
		PartialFilter: documentOf(m.PartialFilter), Collation: collationOf(m.Collation), WildcardProjection: documentOf(m.WildcardProjection),
		Text: catalog.TextOptions{Weights: weightsOf(m.Weights), DefaultLanguage: m.DefaultLanguage.ValueString(), LanguageOverride: m.LanguageOverride.ValueString()},
	}
	if attrs.Given(m.ExpireAfterSeconds) {
		index.ExpireAfterSeconds = m.ExpireAfterSeconds.ValueInt64Pointer()
	}
	return index
}

func (m *indexModel) Announce() error {
	if attrs.Known(m.definition()...) {
		siblingsOn(m.Run, m.Parsed()).declareIndex(m.spec())
	}
	return nil
}

func (m *indexModel) PlanApply(*indexModel) (mongo.Planner, error) {
	observe := func(ctx context.Context, client *mongo.Client) (indexState, error) {
		return observeIndexChange(ctx, client, m.Parsed(), m.spec(), siblingsOn(m.Run, m.Parsed()).read())
	}
	return lifecycle.PlanFrom(observe, func(now indexState) (plan.Plan, error) { return planIndex(m.spec(), now) }), nil
}

func (m *indexModel) PlanDestroy() (mongo.Planner, error) {
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		now, err := observeIndex(ctx, client, m.Parsed(), m.Name.ValueString())
		if err != nil {
			return plan.Plan{}, err
		}
		if copies := now.copies(); len(copies) > 0 && m.OnDestroy.ValueString() != plan.Keep {
			siblingsOn(m.Run, m.Parsed()).release(copies[0], now.Expiries())
		}
		return planIndexDestroy(m.OnDestroy.ValueString(), now), nil
	}, nil
}
