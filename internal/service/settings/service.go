// Package settings manages server parameters, default concerns and the feature compatibility version.
package settings

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// Service lists what the package adds to the provider.
var Service = lifecycle.Service{
	Resources: []func() lifecycle.Definition{
		newFeatureCompatibility,
		newParameter,
		newReadWriteDefaults,
	},
}
