package insight

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/report"
)

func newReport() datasource.DataSource {
	return &lifecycle.DataSource[reportModel, reportModel]{
		Name:        "report",
		Validate:    func(m reportModel) error { _, err := m.namespaces(); return err },
		Fetch:       readReport,
		Description: "The cluster's shards, collections, operations and findings, for people to read. It shows no value from a document, and no bound but those of zone ranges.",
		Attributes: map[string]schema.Attribute{
			"namespaces": schema.ListAttribute{
				MarkdownDescription: "The collections to show, each as `database.collection`. By default, all.",
				ElementType:         types.StringType,
				Optional:            true,
			},
			"markdown": attrs.TextOutput("A summary that fits a pull request comment."),
			"html":     attrs.TextOutput("One page with pictures, which needs no other file, no script and no network."),
		},
	}
}

type reportModel struct {
	Namespaces types.List   `tfsdk:"namespaces"`
	Markdown   types.String `tfsdk:"markdown"`
	HTML       types.String `tfsdk:"html"`
}

// namespaces is nil for all, and leaves out any that is not known yet.
func (m reportModel) namespaces() ([]keyspace.Namespace, error) {
	if m.Namespaces.IsNull() {
		return nil, nil
	}
	namespaces := []keyspace.Namespace{}
	for i, text := range attrs.StringsOf(m.Namespaces.Elements()) {
		if m.Namespaces.Elements()[i].IsUnknown() {
			continue
		}
		namespace, err := keyspace.ParseNamespace(text)
		if err != nil {
			return nil, plan.Invalid("namespaces", err)
		}
		namespaces = append(namespaces, namespace)
	}
	return namespaces, nil
}

func readReport(ctx context.Context, run *lifecycle.Run, m reportModel) (reportModel, error) {
	only, err := m.namespaces()
	if err != nil {
		return m, err
	}
	client, err := run.Connected()
	if err != nil {
		return m, err
	}
	survey, err := observeSurvey(ctx, client)
	if err != nil {
		return m, err
	}
	// A collection's chunks are let go as soon as they are drawn.
	summary := report.New(survey, only)
	if _, err = mongo.InParallel(ctx, summary.Collections, func(ctx context.Context, c *report.Collection) (struct{}, error) {
		state := c.State
		err := mongo.Chunks(ctx, client, &state)
		c.Strip = report.StripOf(state)
		return struct{}{}, err
	}); err != nil {
		return m, err
	}
	page, err := summary.HTML()
	m.Markdown, m.HTML = types.StringValue(summary.Markdown()), types.StringValue(page)
	return m, err
}
