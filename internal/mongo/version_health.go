package mongo

// MetadataCheck is the command checkMetadataConsistency.
var MetadataCheck = gatedByFCV("checkMetadataConsistency", 7, 0)
