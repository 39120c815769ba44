package placement

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// cureJumbo unflags the chunks that have shrunk, and splits the others.
func (s moverState) cureJumbo(r *round) {
	indivisible := 0
	for _, flagged := range s.Jumbo {
		i, exists := keyspace.FindRange(s.Chunks, flagged)
		switch {
		case !exists:
		case s.sizes[flagged.Canonical()] <= s.largestMove():
			r.steps = append(r.steps, boundsStep("unflag a jumbo chunk", "clearJumboFlag", s.CollectionState, s.Chunks[i]))
		case s.isIndivisible(flagged):
			indivisible++
		default:
			r.steps = append(r.steps, s.halve(s.Chunks[i]))
		}
	}
	if indivisible = max(indivisible, len(s.indivisible)); indivisible > 0 {
		r.left = append(r.left, plan.Warning{
			Summary: s.Namespace.String() + " keeps " + wording.Count(indivisible, "jumbo chunk"),
			Detail:  "Too many documents share one value of the key. " + s.refineAdvice(),
		})
	}
}

func (s moverState) halve(chunk catalog.Chunk) plan.Step {
	step := boundsStep("split a jumbo chunk", "split", s.CollectionState, chunk)
	step.OnObstacle = s.noteSplit(chunk.Range)
	return step
}

func (s moverState) refineAdvice() string {
	key := s.Sharding.Key
	if key.Index("_id") >= 0 || s.TimeSeries != nil {
		return "Refine the key with another field, then run this again."
	}
	return fmt.Sprintf("Refine the key in its mongoshard_collection, then run this again:\n\n  key             = %s\n  change_key_from = %s",
		slices.Concat(key, keyspace.RangedKey("_id")).HCL(), key.HCL())
}
