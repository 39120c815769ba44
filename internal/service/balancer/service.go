// Package balancer manages the balancer's settings and the chunk size.
package balancer

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	Resources: []func() lifecycle.Definition{
		newBalancer,
		newChunkSize,
	},
}
