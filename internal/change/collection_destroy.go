package change

import "go.mongodb.org/mongo-driver/v2/bson"

// What destroying a resource does to the thing that it manages.
const (
	Keep    = "keep"
	Drop    = "drop"
	Unshard = "unshard"
	Remove  = "remove"
	Drain   = "drain"
)

// CollectionEnd is what should become of a collection that is no longer managed.
type CollectionEnd struct {
	Action       string
	ForceDestroy bool
	UnshardTo    string
}

// DestroyCollection plans a collection's end.
func DestroyCollection(end CollectionEnd, now CollectionState) (Plan, error) {
	var plan Plan
	name := now.Namespace.String()
	switch {
	case now.Sharding == nil:
	case end.Action == Keep:
		plan.Warn(name+" stays sharded", "Terraform stops managing it, and its documents, key and indexes stay as they are. on_destroy chooses otherwise.")
	case now.Sharding.Resharding != "":
		plan.awaitResharding(now)
	case end.Action == Unshard:
		return plan, plan.unshard(end.UnshardTo, now)
	case now.Contents.HasDocuments && !end.ForceDestroy:
		return plan, Refuse("force_destroy", name+" has documents",
			`on_destroy = "drop" would delete them (%s). First apply force_destroy = true to allow that, or on_destroy = "keep" to leave them.`, now.Contents.Size)
	default:
		step := Step{Database: now.Namespace.Database, Command: bson.D{field("drop", now.Namespace.Collection)}, Reason: "drop " + name}
		if now.Contents.HasDocuments {
			step = step.warning(name+" will be dropped", "Its documents (%s), indexes and zone ranges are deleted for good.", now.Contents.Size)
		}
		plan.Then(step)
	}
	return plan, nil
}

func (p *Plan) unshard(to string, now CollectionState) error {
	name := now.Namespace.String()
	if unknown := now.Topology.Open().lacks("unshard_to", to); unknown != nil {
		return unknown
	}
	if len(now.Ranges) > 0 {
		p.NeedsAndWarns(Refuse("on_destroy", name+" still has zone ranges",
			`Unsharding would take its documents out of their zones. Remove its %s first, with on_destroy = "remove" on mongoshard_zone_ranges.`,
			count(len(now.Ranges), "range")))
	}
	step := admin("unshard "+name, field("unshardCollection", name), field("toShard", to))
	step.Kind = Resharding
	p.Then(step.warning(name+" will be unsharded", "All of it moves to %s. %s", to, rewriteCost(now.Contents)))
	return nil
}
