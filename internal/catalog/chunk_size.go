package catalog

// The server's default and largest chunk sizes.
const (
	DefaultChunkSizeMB = 128
	MaxChunkSizeMB     = 1024
)

// ChunkSizeState is the chunk size that is set for the cluster or for one collection.
type ChunkSizeState struct {
	// Collection is nil for the cluster.
	Collection *CollectionState
	// MB is 0 when no size is set.
	MB int64
	// Unreadable means a stored size that the server cannot use, such as 1.5.
	Unreadable bool
}
