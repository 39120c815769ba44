// Package shardkey judges shard keys, for a collection's plan and as data sources.
package shardkey

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	DataSources: []func() datasource.DataSource{
		newKeyAdvice,
		newKeyAnalysis,
	},
}
