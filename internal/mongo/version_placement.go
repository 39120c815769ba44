package mongo

// MetaOnlyZoneRanges is a feature because earlier releases look for the time field in every new range.
var MetaOnlyZoneRanges = Feature{name: "a new zone range on a sharded time series whose key lacks the time field", since: Version{Major: 8, Minor: 3}}

// StopDraining and hourlyCleanup came with the same release.
var (
	StopDraining  = Feature{name: "calling a drain off", since: Version{Major: 8, Minor: 3}}
	hourlyCleanup = Feature{name: "a delay of an hour before orphans are deleted", since: Version{Major: 8, Minor: 3}}
)

// Redistribution is a reshard on the same key.
var Redistribution = Feature{name: "a reshard on the same key", since: Version{Major: 8}}
