package collection

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// declared is what the run's resources of one collection have said so far.
type declared struct {
	// Collection is nil unless a mongoshard_collection has been planned.
	Collection *collectionSpec
	Indexes    []catalog.Index
	// Released are the indexes whose resources are being destroyed or replaced.
	Released []catalog.Index
	// Expiries were in force before those went, so to bring one back loses nothing.
	Expiries []catalog.Expiry
}
