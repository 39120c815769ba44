package mongo

// MetaOnlyZoneRanges is a feature because earlier releases look for the time field in every new range.
var MetaOnlyZoneRanges = inBinaries("a new zone range on a sharded time series whose key lacks the time field", 8, 3)

// StopDraining and hourlyCleanup came with the same release.
var (
	StopDraining  = inBinaries("calling a drain off", 8, 3)
	hourlyCleanup = inBinaries("a delay of an hour before orphans are deleted", 8, 3)
)

// Redistribution is a reshard on the same key.
var Redistribution = inBinaries("a reshard on the same key", 8, 0)
