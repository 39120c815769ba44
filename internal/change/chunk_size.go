package change

import (
	"cmp"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// The server's default and largest chunk sizes.
const (
	DefaultChunkSizeMB = 128
	MaxChunkSizeMB     = 1024
)

// ClusterScope identifies the chunk size that applies where a collection has none.
const ClusterScope = "cluster"

// ChunkSizeState is the chunk size that is set for the cluster or for one collection.
type ChunkSizeState struct {
	// Collection is nil for the cluster.
	Collection *CollectionState
	// MB is 0 when no size is set.
	MB int64
	// Unreadable means a stored size that the server cannot use, such as 1.5.
	Unreadable bool
}

// ChunkSize plans a chunk size in MB, where 0 is the default. seen is nil on create.
func ChunkSize(wanted int64, seen *int64, now ChunkSizeState) (Plan, error) {
	var plan Plan
	if now.MB == wanted && !now.Unreadable {
		return plan, nil
	}
	scope := ClusterScope
	if now.Collection != nil {
		scope = now.Collection.Namespace.String()
	}
	if now.MB != 0 && (seen == nil || *seen != now.MB) {
		return plan, owner{"chunk_size", scope}.unseen(seen == nil, "size_mb", fmt.Sprintf("a chunk size of %d MB", now.MB))
	}
	reason := "set the chunk size of " + scope
	switch {
	case now.Collection != nil:
		if now.Collection.Sharding == nil {
			plan.Needs(now.Collection.NotSharded())
		}
		plan.Then(admin(reason, field("configureCollectionBalancing", now.Collection.Stored().String()), field("chunkSize", wanted)))
	case wanted == 0:
		plan.Then(deleteSetting(reason, "chunksize"))
	default:
		plan.Then(updateSetting(reason, "chunksize", field("$set", bson.D{field("value", wanted)})))
	}
	if wanted != 0 && wanted < cmp.Or(now.MB, DefaultChunkSizeMB) && (now.Collection == nil || now.Collection.Contents.HasDocuments) {
		plan.Warn("The chunk size may move data for "+scope,
			"The balancer moves data until a collection's shards differ by less than three chunk sizes, which will be %d MB.", 3*wanted)
	}
	return plan, nil
}
