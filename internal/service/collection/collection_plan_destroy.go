package collection

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// collectionEnd is what should become of a collection that is no longer managed.
type collectionEnd struct {
	Action       string
	ForceDestroy bool
	UnshardTo    string
}

// planCollectionDestroy plans a collection's end.
func planCollectionDestroy(end collectionEnd, now catalog.CollectionState) (plan.Plan, error) {
	var p plan.Plan
	name := now.Namespace.String()
	p.Rewrites = end.Action != plan.Keep
	switch {
	case !now.Contents.Exists || now.Contents.View:
	case end.Action == plan.Keep && now.Sharding != nil:
		p.Warn(name+" stays sharded", "Terraform stops managing it, and its documents, key and indexes stay as they are. on_destroy chooses otherwise.")
	case end.Action != plan.Drop && now.Sharding == nil:
		p.Warn(name+" stays", "Terraform stops managing it, and its documents, options and indexes stay as they are. on_destroy chooses otherwise.")
	case now.Resharding() != "":
		awaitResharding(&p, now)
	case end.Action == plan.Unshard:
		return p, unshardAtEnd(&p, end.UnshardTo, now)
	case now.Contents.HasDocuments() && !end.ForceDestroy:
		return p, plan.Refuse("force_destroy", name+" has documents",
			`on_destroy = "drop" would delete them (%s). First apply force_destroy = true to allow that, or on_destroy = "keep" to leave them.`, now.Contents.Size)
	default:
		step := plan.Step{Database: now.Namespace.Database, Command: bson.D{plan.Field("drop", now.Namespace.Collection)}, Reason: "drop " + name}
		if now.Contents.HasDocuments() {
			step = step.WithWarning(name+" will be dropped", "Its documents (%s), indexes and zone ranges are deleted for good.", now.Contents.Size)
		}
		p.Then(step)
	}
	return p, nil
}

func unshardAtEnd(p *plan.Plan, to string, now catalog.CollectionState) error {
	if unknown := plan.MissingShards(now.Topology.Open(), "unshard_to", to); len(unknown) > 0 {
		return unknown[0]
	}
	step := unshard(to, now)
	// Stored ranges must be gone by then, with their own resource's consent. An interrupted swap's are left.
	if len(now.Ranges) > 0 {
		p.Needs(plan.Refuse("on_destroy", now.Namespace.String()+" still has zone ranges",
			`Unsharding would take its documents out of their zones. Remove its %s first, with on_destroy = "remove" on mongoshard_zone_ranges.`,
			wording.Count(len(now.Ranges), "range")))
	} else {
		step.Hazards = placement.UnzoneHazards("on_destroy", "unsharded", placement.Zoned(now), now)
	}
	p.Then(step)
	return checkIndexesCopy("on_destroy", now, nil)
}
