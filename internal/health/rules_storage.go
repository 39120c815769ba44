package health

import (
	"cmp"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// reclaimableFloor is above the slack that the storage engine keeps in small files.
const reclaimableFloor = 16 << 20

func inconsistentMetadata(s Survey, r *report) {
	r.unchecked("the shards' metadata", s.Inconsistencies.Err)
	for _, fault := range s.Inconsistencies.Value {
		r.add(Error, "checkMetadataConsistency reports %s for %s: %s. Data can be out of the reach of mongos, and no resource can repair that safely. "+
			"Run db.checkMetadataConsistency() for the details, and follow MongoDB's manual on that type.",
			fault.Type, cmp.Or(fault.Namespace, "the cluster"), strings.TrimSuffix(fault.Description, ".")).Collection = fault.Namespace
	}
}

func reclaimableSpace(s Survey, r *report) {
	r.unchecked("the space on disk", s.Storage.Err)
	for _, shard := range sortedKeys(s.Storage.Value) {
		if disk := s.Storage.Value[shard]; disk.Reclaimable >= reclaimableFloor && 3*disk.Reclaimable >= disk.Bytes {
			r.about(shard, Warning, "Deleted data has left %s of the %s on %s unused. Find the collections with mongoshard_distribution, and run mongoshard_compact on them with step_down = true.",
				wording.Bytes(disk.Reclaimable), wording.Bytes(disk.Bytes), shard)
		}
	}
}
