package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// RequiresReplace makes a change of the attribute mean another resource.
var RequiresReplace = []planmodifier.String{stringplanmodifier.RequiresReplace()}

// Namespace is the attribute that names a resource's collection.
func Namespace() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "The collection, as `database.collection`.",
		Required:            true,
		PlanModifiers:       RequiresReplace,
	}
}

// Namespaced is the part of a model that belongs to one collection.
type Namespaced struct {
	Namespace types.String `tfsdk:"namespace"`
}

func (n *Namespaced) ImportID() string { return n.Namespace.ValueString() }

func (n *Namespaced) LockKey() string { return CollectionLock(n.Namespace.ValueString()) }

// CollectionLock is the lock key of all work on one collection.
func CollectionLock(namespace string) string { return "collection " + namespace }

func (n *Namespaced) SetNamespace(text string) error {
	n.Namespace = types.StringValue(text)
	_, err := keyspace.ParseNamespace(text)
	return err
}

func (n *Namespaced) CheckNamespace() error {
	if !Given(n.Namespace) {
		return nil
	}
	_, err := keyspace.ParseNamespace(n.Namespace.ValueString())
	return plan.Invalid("namespace", err)
}

// Parsed is for a model that has passed CheckNamespace.
func (n *Namespaced) Parsed() keyspace.Namespace {
	namespace, _ := keyspace.ParseNamespace(n.Namespace.ValueString())
	return namespace
}
