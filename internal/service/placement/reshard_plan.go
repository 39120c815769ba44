package placement

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// documentsPerChunk keeps the chunks of a small collection well below its distinct values.
const documentsPerChunk = 1000

// ReshardStep rewrites a collection on key, into at least fewestChunks. Nil ranges are left out of the command.
func ReshardStep(now catalog.CollectionState, key keyspace.Key, ranges []keyspace.ZoneRange, fewestChunks int) plan.Step {
	step := plan.Admin("reshard "+now.Namespace.String(), plan.Field("reshardCollection", now.Namespace.String()), plan.Field("key", key.BSON()))
	step.Kind = plan.Resharding
	sizeKnown := !now.Contents.HasDocuments() || now.Contents.Size.Documents > 0
	if chunks := now.Contents.Size.Documents / documentsPerChunk; sizeKnown && chunks < catalog.ReshardDefaultChunks {
		step.Command = append(step.Command, plan.Field("numInitialChunks", max(chunks, int64(fewestChunks))))
	}
	if ranges != nil {
		zones := make([]bson.D, len(ranges))
		for i, r := range ranges {
			zones[i] = RangeFields(now, key, r)
		}
		step.Command = append(step.Command, plan.Field("zones", zones))
	}
	return step
}

// RewriteCost words what a reshard or an unshard takes.
func RewriteCost(contents catalog.Contents) string {
	const timing = "It takes at least about five minutes however little data there is, and blocks writes for about two seconds at the end."
	switch size := contents.Size; {
	case !contents.HasDocuments():
		return "The collection is empty. " + timing
	case size.Documents == 0:
		return "Every document is copied, which needs spare disk of twice the collection and its indexes. " + timing
	default:
		return "Every document is copied (" + size.String() + "), which needs about " + wording.Bytes(2*(size.Bytes+size.IndexBytes)) +
			" of spare disk over the receiving shards. " + timing
	}
}
