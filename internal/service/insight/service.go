// Package insight reports on a running cluster.
package insight

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	DataSources: []func() datasource.DataSource{
		newCluster,
		newDistribution,
		newReport,
	},
}
