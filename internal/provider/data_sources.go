package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
)

func (p *mongoshard) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		newKeyAnalysis,
		newCluster,
		newDistribution,
	}
}
