package balancer

import (
	"cmp"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// clusterScope identifies the chunk size that applies where a collection has none.
const clusterScope = "cluster"

// planChunkSize plans a chunk size in MB, where 0 is the default.
func planChunkSize(wanted int64, now catalog.ChunkSizeState) (p plan.Plan) {
	if now.MB == wanted && !now.Unreadable {
		return p
	}
	scope := clusterScope
	if now.Collection != nil {
		scope = now.Collection.Namespace.String()
	}
	reason := "set the chunk size of " + scope
	switch {
	case now.Collection != nil:
		if now.Collection.Sharding == nil {
			p.Needs(plan.NotSharded(*now.Collection))
		}
		p.Then(plan.Admin(reason, plan.Field("configureCollectionBalancing", now.Collection.Stored().String()), plan.Field("chunkSize", wanted)))
	case wanted == 0:
		p.Then(plan.DeleteSetting(reason, "chunksize"))
	default:
		p.Then(plan.UpdateSetting(reason, "chunksize", plan.Field("$set", bson.D{plan.Field("value", wanted)})))
	}
	if wanted != 0 && wanted < cmp.Or(now.MB, catalog.DefaultChunkSizeMB) && (now.Collection == nil || now.Collection.Contents.HasDocuments()) {
		p.Warn("The chunk size may move data for "+scope,
			"The balancer moves data until a collection's shards differ by less than three chunk sizes, which will be %d MB.", 3*wanted)
	}
	return p
}
