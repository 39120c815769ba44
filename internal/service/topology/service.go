// Package topology manages replica sets, their members, shards and routers.
package topology

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	Resources: []func() lifecycle.Definition{
		newReplicaSet,
		newReportingMember,
		newShard,
	},
	Operations: []*lifecycle.Operation{compact, flushRouterConfig},
}
