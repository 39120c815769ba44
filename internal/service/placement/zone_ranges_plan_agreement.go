package placement

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Declared is the zone ranges that a configuration gives, as far as they are known.
type Declared struct {
	Key keyspace.Key
	// Ranges are sorted and disjoint. A zone that is not known until apply is empty.
	Ranges []keyspace.ZoneRange
	// Partial means that there are more, whose bounds are not known until apply.
	Partial bool
}

// checkAgreement refuses to apply a key under other ranges than those that are meant to hold.
// The balancer, or a reshard, would place the documents before mongoshard_zone_ranges is applied.
func checkAgreement(attribute string, namespace keyspace.Namespace, inForce, managed Declared) error {
	if inForce.Key == nil && !inForce.Partial {
		return plan.Refuse(attribute, namespace.String()+" cannot keep its zone ranges", "This plan unshards it, and an unsharded collection has none. Remove its mongoshard_zone_ranges.")
	}
	lacking := func(from, in Declared) (texts []string) {
		for _, r := range from.Ranges {
			i, found := keyspace.FindRange(in.Ranges, r.Range)
			if !found || !from.Key.Equal(in.Key) || r.Zone != "" && in.Ranges[i].Zone != "" && r.Zone != in.Ranges[i].Zone {
				texts = append(texts, DescribeRange(from.Key, r))
			}
		}
		return texts
	}
	var difference string
	switch absent, extra := lacking(managed, inForce), lacking(inForce, managed); {
	case inForce.Partial != managed.Partial:
		difference = "Only one of the two has bounds that are not known until apply, so they cannot be shown to be the same."
	case len(absent) > 0:
		difference = "These of mongoshard_zone_ranges would not be in force: " + wording.List(absent) + "."
	case len(extra) > 0:
		difference = "These would be in force, and mongoshard_zone_ranges lacks them: " + wording.List(extra) + "."
	default:
		return nil
	}
	return plan.Refuse(attribute, "initial_zone_ranges must equal the zone ranges of "+namespace.String(),
		"The collection has documents, and this plan gives it a key. They are placed by the ranges in force at that moment, before mongoshard_zone_ranges is applied. %s\n\nGive mongoshard_collection the same map:\n\n  initial_zone_ranges = <the ranges of mongoshard_zone_ranges>",
		difference)
}
