package health

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// reclaimableFloor is above the slack that the storage engine keeps in small files.
const reclaimableFloor = 16 << 20

func missingKeyIndex(s Survey, r *report) {
	r.unchecked("some indexes", s.IndexesErr)
	for _, c := range s.Sharded() {
		indexes, read := s.Indexes[c.Namespace]
		if _, indexed := (catalog.Contents{Indexes: indexes}).KeyIndex(c.Sharding.Key); read && !indexed {
			r.add(Error, "No index supports the shard key of %s, so its chunks cannot move. Apply its mongoshard_collection, which rebuilds the index.", c.Namespace)
		}
	}
}

func reclaimableSpace(s Survey, r *report) {
	r.unchecked("the space on disk", s.Storage.Err)
	for _, shard := range sortedKeys(s.Storage.Value) {
		if disk := s.Storage.Value[shard]; disk.Reclaimable >= reclaimableFloor && 3*disk.Reclaimable >= disk.Bytes {
			r.add(Warning, "Deleted data has left %s of the %s on %s unused. Find the collections with mongoshard_distribution, and run compact on them, secondaries first.",
				wording.Bytes(disk.Reclaimable), wording.Bytes(disk.Bytes), shard)
		}
	}
}
