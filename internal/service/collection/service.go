// Package collection manages databases, collections and indexes.
package collection

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	Resources: []func() lifecycle.Definition{
		newCollection,
		newDatabase,
		newIndex,
	},
}
