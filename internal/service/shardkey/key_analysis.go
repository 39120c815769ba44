package shardkey

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/boolvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sample"
)

func newKeyAnalysis() datasource.DataSource {
	return &lifecycle.DataSource[keyAnalysisModel, keyAnalysisModel]{
		Name: "key_analysis",
		Description: "Judges a candidate shard key and changes nothing. A poor or invalid key is a result, not an error. " +
			"See [Choosing a shard key](../guides/choosing-a-shard-key.md).",
		Attributes: keyAnalysisAttributes(),
		Validate:   keyAnalysisModel.validate,
		Fetch: func(ctx context.Context, run *lifecycle.Run, m keyAnalysisModel) (keyAnalysisModel, error) {
			err := m.analyze(ctx, run.Client)
			return m, err
		},
	}
}

type keyAnalysisModel struct {
	attrs.Namespaced
	keyAnalysisResults
	Key            types.List `tfsdk:"key"`
	Fields         types.Map  `tfsdk:"fields"`
	Queries        types.List `tfsdk:"queries"`
	AnalyzeQueries types.Bool `tfsdk:"analyze_queries"`
}

func keyAnalysisAttributes() map[string]schema.Attribute {
	attributes := keyAnalysisResultAttributes()
	attributes["key"] = attrs.Key("The candidate key's fields, in order.")
	attributes["fields"] = factsAttribute()
	attributes["queries"] = queriesAttribute("")
	attributes["namespace"] = schema.StringAttribute{
		MarkdownDescription: "The collection whose schema and documents to use, as `database.collection`. If omitted, no connection is made.",
		Optional:            true,
	}
	attributes["analyze_queries"] = schema.BoolAttribute{
		MarkdownDescription: "Fill in `routing` from the queries that the server has sampled (MongoDB 7.0+, after `configureQueryAnalyzer`).",
		Optional:            true,
		Validators:          []validator.Bool{boolvalidator.AlsoRequires(path.MatchRoot("namespace"))},
	}
	return attributes
}

func (m keyAnalysisModel) validate() error {
	err := m.CheckNamespace()
	if attrs.Known(m.Key, m.Fields, m.Queries) {
		err = errors.Join(err, m.subject().Declared.Check(attrs.KeyOf(m.Key)))
	}
	return err
}

func (m *keyAnalysisModel) subject() keycheck.Subject {
	return keycheck.Subject{
		Spec:     catalog.ShardKey{Namespace: m.Parsed(), Key: attrs.KeyOf(m.Key)},
		Declared: declarationsOf(attrs.Fields{"fields": m.Fields, "queries": m.Queries, "accept": types.MapNull(types.StringType)}),
	}
}

func (m *keyAnalysisModel) analyze(ctx context.Context, client *mongo.Client) error {
	subject := m.subject()
	judged, err := observeAndJudge(ctx, client, &subject)
	unread := errors.Is(err, sample.ErrMayNotRead)
	if err != nil && !unread {
		return err
	}
	m.keyAnalysisResults = resultsOf(judged, len(subject.Sample.Rows), unread)
	if !m.AnalyzeQueries.ValueBool() || judged.Verdict == keycheck.Unusable {
		return nil
	}
	if err := client.Require(ctx, mongo.QueryAnalyzer, "analyze_queries"); err != nil {
		return err
	}
	// The server analyzes none of these.
	if !subject.Now.Contents.HasDocuments() || subject.Now.TimeSeries != nil {
		return nil
	}
	reads, writes, ok, err := queryRouting(ctx, client, subject.Spec.Namespace, subject.Spec.Key)
	if ok {
		m.Routing = &routingModel{routesModel(reads), routesModel(writes)}
	}
	return err
}

// observeAndJudge makes no connection for a subject that has no namespace.
func observeAndJudge(ctx context.Context, client *mongo.Client, subject *keycheck.Subject) (keycheck.Report, error) {
	// A malformed field name must not reach the server.
	if wellFormed := subject.Spec.Key.Check() == nil; !wellFormed || subject.Spec.Namespace.Database == "" {
		return keycheck.Judge(*subject), nil
	}
	if client == nil {
		return keycheck.Report{}, plan.Refuse("namespace", "The cluster is not known yet",
			"The provider's settings are unknown until apply, so %s cannot be read. Remove namespace to judge the key without data, "+
				"or add depends_on for what makes the cluster, so that this is read at apply.", subject.Spec.Namespace)
	}
	err := observeCollection(ctx, client, subject)
	if err == nil {
		err = observeWorkload(ctx, client, subject)
	}
	if err != nil {
		return keycheck.Report{}, err
	}
	return judge(ctx, client, subject)
}
