package shardkey

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sample"
)

// The most that the advice takes.
const (
	maxPrefix = 8
	maxShards = 1000
)

func newKeyAdvice() datasource.DataSource {
	return &lifecycle.DataSource[keyAdviceModel, keyAdviceModel]{
		Name: "key_advice",
		Description: "Finds the best shard key for a collection from its own documents, indexes and queries, and forecasts how each candidate would do. " +
			"It changes nothing and needs no index. See [Choosing a shard key](../guides/choosing-a-shard-key.md).",
		Validate: keyAdviceModel.validate,
		Fetch:    readKeyAdvice,
		Attributes: map[string]schema.Attribute{
			"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`.", Required: true},
			"queries":   queriesAttribute("By default, the server's sampled queries, or else what the collection's indexes are used for."),
			"prefix": schema.ListAttribute{
				MarkdownDescription: "Leading fields that zones need. By default, those that the collection's zone ranges use.",
				ElementType:         types.StringType,
				Optional:            true,
				Validators:          []validator.List{listvalidator.SizeAtMost(maxPrefix)},
			},
			"shards": schema.Int64Attribute{
				MarkdownDescription: "How many shards to plan for. By default, the cluster's.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(1, maxShards)},
			},
			"best":    keyOutput("The best key, in the form that `mongoshard_collection` takes. Null if no key is good."),
			"summary": attrs.TextOutput("The advice in words. If no key is good, it describes the field to add."),
			"notes":   attrs.NamesOutput("Where the evidence falls short, such as a limit that was met."),
			"chart":   attrs.TextOutput("The candidates side by side, as text."),
			"candidates": attrs.ListOutput("The best keys, the present one, and some that would be a mistake. Best first.", map[string]schema.Attribute{
				"key":      keyOutput("The key."),
				"present":  attrs.FlagOutput("Whether the collection is sharded on it."),
				"verdict":  attrs.TextOutput(verdicts),
				"reason":   attrs.TextOutput("One line on why it ranks where it does."),
				"forecast": forecastAttribute(),
			}),
		},
	}
}

type keyAdviceModel struct {
	attrs.Namespaced
	Queries    types.List       `tfsdk:"queries"`
	Prefix     types.List       `tfsdk:"prefix"`
	Shards     types.Int64      `tfsdk:"shards"`
	Best       []keyFieldModel  `tfsdk:"best"`
	Summary    types.String     `tfsdk:"summary"`
	Notes      []string         `tfsdk:"notes"`
	Chart      types.String     `tfsdk:"chart"`
	Candidates []candidateModel `tfsdk:"candidates"`
}

type candidateModel struct {
	Key      []keyFieldModel `tfsdk:"key"`
	Present  bool            `tfsdk:"present"`
	Verdict  keycheck.Grade  `tfsdk:"verdict"`
	Reason   string          `tfsdk:"reason"`
	Forecast *forecastModel  `tfsdk:"forecast"`
}

func (m keyAdviceModel) validate() error {
	faults := []error{m.CheckNamespace()}
	if attrs.Known(m.Queries) {
		faults = append(faults, plan.Invalid("queries", keycheck.Declarations{Queries: queriesOf(m.Queries)}.Check(nil)))
	}
	if prefix := attrs.StringsOf(m.Prefix.Elements()); attrs.Known(m.Prefix) && len(prefix) > 0 {
		faults = append(faults, plan.Invalid("prefix", keyspace.RangedKey(prefix...).Check()))
	}
	return errors.Join(faults...)
}

func readKeyAdvice(ctx context.Context, run *lifecycle.Run, m keyAdviceModel) (keyAdviceModel, error) {
	client, err := run.Connected()
	if err != nil {
		return m, err
	}
	subject := keycheck.Subject{
		Spec:     catalog.ShardKey{Namespace: m.Parsed()},
		Declared: keycheck.Declarations{Queries: queriesOf(m.Queries)},
		Shards:   int(m.Shards.ValueInt64()),
	}
	prefix := attrs.StringsOf(m.Prefix.Elements())
	if err = observeCollection(ctx, client, &subject); err == nil {
		err = explore(ctx, client, &subject, prefix)
	}
	if errors.Is(err, sample.ErrMayNotRead) {
		return m, plan.Refuse("namespace", "Cannot read "+subject.Spec.Namespace.String(), "The advice comes from the documents. Grant the provider's user the read role on the database.")
	} else if err != nil {
		return m, err
	}
	if m.Prefix.IsNull() {
		prefix = subject.ZonePrefix()
	}
	advice := keycheck.Advise(subject, prefix)
	if advice.Best != nil {
		m.Best = keyFieldsOf(advice.Best.Key)
	}
	m.Summary, m.Notes, m.Chart = types.StringValue(advice.Summary), append([]string{}, advice.Notes...), types.StringValue(advice.Chart())
	m.Candidates = attrs.Mapped(advice.Candidates, func(c keycheck.Candidate) candidateModel {
		return candidateModel{keyFieldsOf(c.Key), c.Present, c.Verdict, c.Reason, forecastOf(c.Forecast)}
	})
	return m, nil
}
