package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// identifying makes a change of the attribute mean another resource.
var identifying = []planmodifier.String{stringplanmodifier.RequiresReplace()}

func namespaceAttribute() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "The collection, as `database.collection`.",
		Required:            true,
		PlanModifiers:       identifying,
	}
}

// namespaced is the part of a model that belongs to one collection.
type namespaced struct {
	Namespace types.String `tfsdk:"namespace"`
}

func (n *namespaced) ImportID() string { return n.Namespace.ValueString() }

func (n *namespaced) Turn() string { return "collection " + n.Namespace.ValueString() }

func (n *namespaced) setNamespace(text string) error {
	n.Namespace = types.StringValue(text)
	_, err := keyspace.ParseNamespace(text)
	return err
}

func (n *namespaced) checkNamespace() error {
	if !given(n.Namespace) {
		return nil
	}
	_, err := keyspace.ParseNamespace(n.Namespace.ValueString())
	return invalid("namespace", err)
}

// namespace is for a model that has passed checkNamespace.
func (n *namespaced) namespace() keyspace.Namespace {
	namespace, _ := keyspace.ParseNamespace(n.Namespace.ValueString())
	return namespace
}
