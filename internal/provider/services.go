package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/access"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/balancer"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/collection"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/insight"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/settings"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/shardkey"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/topology"
)

var services = []lifecycle.Service{
	access.Service,
	balancer.Service,
	collection.Service,
	insight.Service,
	placement.Service,
	settings.Service,
	shardkey.Service,
	topology.Service,
}

// Definitions lists every resource.
func Definitions() (definitions []lifecycle.Definition) {
	for _, service := range services {
		for _, define := range service.Resources {
			definitions = append(definitions, define())
		}
	}
	return definitions
}

func (p *mongoshard) Resources(context.Context) (resources []func() resource.Resource) {
	for _, service := range services {
		for _, define := range service.Resources {
			resources = append(resources, func() resource.Resource { return define() })
		}
		for _, operation := range service.Operations {
			resources = append(resources, operation.Resource)
		}
	}
	return resources
}

func (p *mongoshard) ListResources(context.Context) (lists []func() list.ListResource) {
	for _, service := range services {
		for _, define := range service.Resources {
			lists = append(lists, func() list.ListResource { return define() })
		}
	}
	return lists
}

func (p *mongoshard) DataSources(context.Context) (sources []func() datasource.DataSource) {
	for _, service := range services {
		sources = append(sources, service.DataSources...)
	}
	return sources
}

func (p *mongoshard) Actions(context.Context) (actions []func() action.Action) {
	for _, service := range services {
		for _, operation := range service.Operations {
			actions = append(actions, operation.Action)
		}
	}
	return actions
}
