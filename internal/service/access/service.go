// Package access manages users and roles, on the cluster or on one shard.
package access

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	Resources: []func() lifecycle.Definition{
		newRole,
		newUser,
	},
}
