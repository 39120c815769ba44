package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// ListResources lets terraform query find every kind of resource.
func (p *mongoshard) ListResources(ctx context.Context) []func() list.ListResource {
	var lists []func() list.ListResource
	for _, newResource := range p.Resources(ctx) {
		lists = append(lists, func() list.ListResource { return newResource().(list.ListResource) })
	}
	return lists
}

func (l *lifecycle[M, P]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: "Finds everything that can be imported as `" + l.typeName() + "`."}
}

func (l *lifecycle[M, P]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	inventory, err := l.run.inventory(ctx)
	if report(&diags, "Cannot list "+l.typeName(), err) {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	if reasons := errors.Join(unlisted(inventory, l.name)...); reasons != nil {
		diags.AddWarning("The list of "+l.typeName()+" may be incomplete", reasons.Error())
	}
	stream.Results = func(push func(list.ListResult) bool) {
		if len(diags) > 0 && !push(list.ListResult{Diagnostics: diags}) {
			return
		}
		for _, id := range importIDs(inventory)[l.name] {
			if result, exists := l.listed(ctx, req, id); exists && !push(result) {
				return
			}
		}
	}
}

func (l *lifecycle[M, P]) listed(ctx context.Context, req list.ListRequest, id string) (result list.ListResult, exists bool) {
	result = req.NewListResult(ctx)
	result.DisplayName = id
	state := tfsdk.State{Schema: req.ResourceSchema, Raw: result.Resource.Raw}
	found := l.fromID(ctx, id, &state, &result.Diagnostics)
	if found == nil {
		return result, true
	}
	if req.IncludeResource {
		if exists, err := found.Refresh(ctx, l.run.client); report(&result.Diagnostics, "Cannot read "+l.subject(found), err) || !exists {
			return result, err != nil
		}
	}
	l.save(ctx, found, &state, result.Identity, &result.Diagnostics)
	result.Resource.Raw = state.Raw
	return result, true
}
