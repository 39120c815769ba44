package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/boolvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
)

// keyAnalysis is a reader that also validates its configuration.
type keyAnalysis struct {
	reader[keyAnalysisModel, keyAnalysisModel]
}

func newKeyAnalysis() datasource.DataSource {
	return &keyAnalysis{reader[keyAnalysisModel, keyAnalysisModel]{
		name:   "key_analysis",
		schema: keyAnalysisSchema(),
		read: func(ctx context.Context, run *run, m keyAnalysisModel) (keyAnalysisModel, error) {
			err := m.analyze(ctx, run.client)
			return m, err
		},
	}}
}

type keyAnalysisModel struct {
	namespaced
	keyAnalysisResults
	Key            types.List `tfsdk:"key"`
	Fields         types.Map  `tfsdk:"fields"`
	Queries        types.List `tfsdk:"queries"`
	AnalyzeQueries types.Bool `tfsdk:"analyze_queries"`
}

func keyAnalysisSchema() schema.Schema {
	attributes := keyAnalysisResultAttributes()
	attributes["key"] = keyAttribute("The candidate key's fields, in order.")
	attributes["fields"] = factsAttribute()
	attributes["queries"] = queriesAttribute()
	attributes["namespace"] = schema.StringAttribute{
		MarkdownDescription: "The collection whose schema and documents to use, as `database.collection`. If omitted, no connection is made.",
		Optional:            true,
	}
	attributes["analyze_queries"] = schema.BoolAttribute{
		MarkdownDescription: "Fill in `routing` from the queries that the server has sampled (MongoDB 7.0+, after `configureQueryAnalyzer`).",
		Optional:            true,
		Validators:          []validator.Bool{boolvalidator.AlsoRequires(path.MatchRoot("namespace"))},
	}
	return schema.Schema{
		MarkdownDescription: "Judges a candidate shard key and changes nothing. A poor or invalid key is a result, not an error. " +
			"See [Choosing a shard key](../guides/choosing-a-shard-key.md).",
		Attributes: attributes,
	}
}

func (d *keyAnalysis) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	var m keyAnalysisModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &m)...); resp.Diagnostics.HasError() {
		return
	}
	err := m.checkNamespace()
	if known(m.Key, m.Fields, m.Queries) {
		err = errors.Join(err, m.subject().Declared.Check(keyOf(m.Key)))
	}
	report(&resp.Diagnostics, "Invalid key analysis", err)
}

func (m *keyAnalysisModel) subject() keycheck.Subject {
	return keycheck.Subject{
		Spec:     change.CollectionSpec{Namespace: m.namespace(), Key: keyOf(m.Key)},
		Declared: declarationsOf(fields{"fields": m.Fields, "queries": m.Queries}),
	}
}

func (m *keyAnalysisModel) analyze(ctx context.Context, client *cluster.Client) error {
	subject := m.subject()
	var err error
	if !m.Namespace.IsNull() {
		err = observeSubject(ctx, client, &subject)
	}
	unread := errors.Is(err, cluster.ErrMayNotRead)
	if err != nil && !unread {
		return err
	}
	judged := keycheck.Judge(subject)
	m.keyAnalysisResults = resultsOf(judged, len(subject.Sample.Rows), unread)
	if !m.AnalyzeQueries.ValueBool() {
		return nil
	}
	if err := client.Require(ctx, cluster.QueryAnalyzer, "analyze_queries"); err != nil {
		return err
	}
	// The server analyzes none of these.
	if judged.Verdict == keycheck.Unusable || !subject.Now.Contents.HasDocuments || subject.Now.TimeSeries != nil {
		return nil
	}
	reads, writes, ok, err := client.QueryRouting(ctx, subject.Spec.Namespace, subject.Spec.Key)
	if ok {
		m.Routing = &routingModel{routesModel(reads), routesModel(writes)}
	}
	return err
}

func observeSubject(ctx context.Context, client *cluster.Client, subject *keycheck.Subject) (err error) {
	if client == nil {
		return change.Refuse("namespace", "The cluster is not known yet",
			"The provider's settings are unknown until apply, so %s cannot be read. Remove namespace to judge the key without data, "+
				"or add depends_on for what makes the cluster, so that this is read at apply.", subject.Spec.Namespace)
	}
	subject.Now, err = client.Collection(ctx, subject.Spec.Namespace, cluster.Contents, cluster.Shards)
	subject.Spec.TimeSeries = subject.Now.TimeSeries
	// A malformed field name must not reach the server.
	if wellFormed := subject.Spec.Key.Check() == nil; err == nil && wellFormed {
		err = addSample(ctx, client, subject)
	}
	return err
}
