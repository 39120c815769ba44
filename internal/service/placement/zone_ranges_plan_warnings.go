package placement

import (
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

func warnAboutRanges(p *plan.Plan, wanted zoneRangesSpec, diff RangeDiff, now catalog.CollectionState) {
	key := wanted.Key
	var moving, mistyped []string
	for _, r := range diff.result {
		if r.Zone != "" && (wanted.MoveDocuments || listed(diff.Add, r)) && now.HoldsDocuments(r.Range) && now.Misplaced(r) {
			moving = append(moving, DescribeRange(key, r))
		}
	}
	for _, r := range diff.Add {
		if problem := typeMismatch(key, r.Range, now.Contents.KeyValues); problem != "" {
			mistyped = append(mistyped, DescribeRange(key, r)+" "+problem)
		}
	}
	name := now.Namespace.String()
	if moving = slices.Compact(moving); len(moving) > 0 && wanted.MoveDocuments {
		if !now.Swapping() {
			p.Needs(documentsHeld(now))
		}
		p.Warn("Data will move to its zones in "+name,
			"Apply moves the documents of %s, at most the whole collection (%s).%s", wording.List(moving), now.Contents.Size, despiteBalancer(now.Balancer))
	} else if len(moving) > 0 {
		p.Warn("Data will move to its zones in "+name,
			"The balancer moves the documents of %s, at most the whole collection (%s). With move_documents = true, apply would move them at once.", wording.List(moving), now.Contents.Size)
	}
	if len(mistyped) > 0 {
		p.Warn("A zone range matches nothing in "+name,
			`Values of different types never compare as equal or between: %s. Give bounds the documents' type, such as { "$date" = "2026-01-01T00:00:00Z" } for a date.`, wording.List(mistyped))
	}
}

// typeMismatch words a bound whose type none of the sampled documents has.
func typeMismatch(key keyspace.Key, r keyspace.Range, sampled []keyspace.Bound) string {
	for i, field := range key {
		for _, value := range []bson.RawValue{r.Min[i], r.Max[i]} {
			matches := func(held keyspace.Bound) bool { return keyspace.Comparable(held[i].Type, value.Type) }
			if len(sampled) > 0 && !field.Hashed && !keyspace.IsExtreme(value) && !slices.ContainsFunc(sampled, matches) {
				return fmt.Sprintf("bounds %s with the type %s, where documents hold the type %s", field.Name, value.Type, sampled[0][i].Type)
			}
		}
	}
	return ""
}
