// Command idle has the provider's schemas and none of its work. The benchmarks
// time it to tell the cost of Terraform and the framework from the provider's own.
package main

import (
	"context"
	"log"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
)

func main() {
	if err := provider.Serve(func() framework.Provider { return idleProvider{provider.New("idle")()} }, false); err != nil {
		log.Fatal(err)
	}
}

type idleProvider struct{ framework.Provider }

func (p idleProvider) Resources(ctx context.Context) (idle []func() resource.Resource) {
	for _, newResource := range p.Provider.Resources(ctx) {
		idle = append(idle, func() resource.Resource { return idleResource{newResource()} })
	}
	return idle
}

// idleResource keeps only Metadata and Schema. The benchmarks never update it.
type idleResource struct{ resource.Resource }

func (idleResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var attributes map[string]tftypes.Value
	if err := req.Plan.Raw.As(&attributes); err != nil {
		resp.Diagnostics.AddError("Unreadable plan", err.Error())
		return
	}
	for name, value := range attributes {
		if !value.IsKnown() {
			attributes[name] = tftypes.NewValue(value.Type(), nil)
		}
	}
	resp.State.Raw = tftypes.NewValue(req.Plan.Raw.Type(), attributes)
}

func (idleResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (idleResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
