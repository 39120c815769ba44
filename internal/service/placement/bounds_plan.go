package placement

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// CheckFieldOrder guards bounds that hold embedded documents. Those compare field by
// field in their own order, which jsonencode replaces with the alphabet's.
func CheckFieldOrder(p *plan.Plan, attribute string, key keyspace.Key, bounds []keyspace.Bound, now catalog.CollectionState) error {
	const remedy = `Write such a bound as a literal string, as in "{\"_id\": {\"tenant\": 7, \"n\": 1}}".`
	checked := make(map[string]bool)
	for _, bound := range bounds {
		for i, value := range bound {
			order := keyspace.FieldOrder(value)
			text := key[i].Name + ": " + order.String()
			if len(order) < 2 || !order.Equal(order.Sorted()) || checked[text] {
				continue
			}
			checked[text] = true
			held := orderAmong(now.Contents.KeyValues, i, order)
			if held == nil {
				held = orderAmong(storedBounds(now, key), i, order)
			}
			if held == nil {
				p.Warn("Check the field order of "+key[i].Name+" in "+now.Namespace.String(),
					"A bound has %s, and suits only documents with that order, which jsonencode may have sorted. %s", text, remedy)
			} else if !held.Equal(order) {
				return plan.Refuse(attribute, "A bound has lost its field order in "+now.Namespace.String(),
					"It has %s, where the cluster has %s. The server compares in that order, and jsonencode sorts the fields. %s", text, held, remedy)
			}
		}
	}
	return nil
}

// orderAmong is the order in which the bounds' i-th values have the sorted fields. If any has them sorted, that wins.
func orderAmong(bounds []keyspace.Bound, i int, sorted keyspace.Paths) (found keyspace.Paths) {
	for _, bound := range bounds {
		order := keyspace.FieldOrder(bound[i])
		order = order[:min(len(order), len(sorted))]
		if order.Sorted().Equal(sorted) && !found.Equal(sorted) {
			found = order
		}
	}
	return found
}

// storedBounds lists the ends of the ranges and chunks that are on key.
func storedBounds(s catalog.CollectionState, key keyspace.Key) []keyspace.Bound {
	bounds := keyspace.Boundaries(slices.DeleteFunc(slices.Clone(s.Ranges), func(r catalog.StoredRange) bool { return !s.Fits(r, key) }))
	if s.ShardedOn(key) {
		bounds = append(bounds, keyspace.Boundaries(s.Chunks)...)
	}
	return bounds
}
