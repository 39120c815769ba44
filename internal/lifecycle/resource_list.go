package lifecycle

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

func (l *Resource[M, P]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: "Finds everything that can be imported as `" + l.TypeName() + "`."}
}

func (l *Resource[M, P]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	ctx = l.run.sharingReads(ctx)
	inventory, err := l.run.inventory(ctx)
	if Report(&diags, "Cannot list "+l.TypeName(), err) {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	listing := l.Listing(ctx, l.run.Client, inventory)
	if listing.Incomplete != nil {
		diags.AddWarning("The list of "+l.TypeName()+" may be incomplete", listing.Incomplete.Error())
	}
	stream.Results = func(push func(list.ListResult) bool) {
		if len(diags) > 0 && !push(list.ListResult{Diagnostics: diags}) {
			return
		}
		for _, id := range listing.IDs {
			if result, exists := l.listed(ctx, req, id); exists && !push(result) {
				return
			}
		}
	}
}

func (l *Resource[M, P]) listed(ctx context.Context, req list.ListRequest, id string) (result list.ListResult, exists bool) {
	result = req.NewListResult(ctx)
	result.DisplayName = id
	found := l.fromID(ctx, id, &result.Diagnostics)
	if found == nil {
		return result, true
	}
	if req.IncludeResource {
		if exists, err := found.Refresh(ctx, l.run.Client); Report(&result.Diagnostics, "Cannot read "+l.subject(found), err) || !exists {
			return result, err != nil
		}
	}
	result.Resource.Raw = l.save(ctx, found, tftypes.Value{}, result.Identity, &result.Diagnostics)
	return result, true
}

// Listing is what a resource could import from a cluster.
type Listing struct {
	IDs []string
	// Incomplete says what could not be read, or was left out.
	Incomplete error
}

// Add lists id, if it exists.
func (l *Listing) Add(exists bool, id string) {
	if exists {
		l.IDs = append(l.IDs, id)
	}
}

// Listing gives the import IDs in order.
func (l *Resource[M, P]) Listing(ctx context.Context, client *mongo.Client, inventory catalog.Inventory) Listing {
	listing := l.Importable(ctx, client, inventory)
	listing.IDs = slices.Sorted(slices.Values(listing.IDs))
	return listing
}
