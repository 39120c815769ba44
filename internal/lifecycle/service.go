// Package lifecycle turns a service's models into Terraform resources, data sources and actions.
package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// Service is what one area adds to the provider.
type Service struct {
	Resources   []func() Definition
	DataSources []func() datasource.DataSource
	// Operations are each an action and a resource.
	Operations []*Operation
}

// Definition is a Resource of any model.
type Definition interface {
	resource.Resource
	list.ListResource
	TypeName() string
	Listing(context.Context, *mongo.Client, catalog.Inventory) Listing
	NeededRoles() []string
	// CanonicalID is an import ID as state has it.
	CanonicalID(id string) (string, error)
}

// NeededRoles names the built-in roles that the provider's user needs for the resource.
func (l *Resource[M, P]) NeededRoles() []string { return l.Roles }

// CanonicalID is an import ID as state has it.
func (l *Resource[M, P]) CanonicalID(id string) (string, error) {
	m := P(new(M))
	err := m.ParseImportID(id)
	return m.ImportID(), err
}
