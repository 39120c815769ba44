package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func (p *mongoshard) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		newBalancer,
		newChunkSize,
		newCollection,
		newDatabase,
		newIndex,
		newPresplit,
		newReportingMember,
		newShard,
		newZone,
		newZoneRanges,
	}
}
