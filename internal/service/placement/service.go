// Package placement decides where data lives: zones, their ranges and pre-splits.
package placement

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	Resources: []func() lifecycle.Definition{
		newPresplit,
		newZone,
		newZoneRanges,
	},
	Operations: []*lifecycle.Operation{awaitBalance, rebalance},
}
