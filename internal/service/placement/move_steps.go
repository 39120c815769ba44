package placement

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// boundFields can hold values from users' documents, since the server cuts chunks at them.
var boundFields = []string{"min", "max", "middle", "bounds"}

// moveStep moves a piece of one chunk, under the balancer's throttle. With no Max,
// the server moves one chunk size from Min on.
func moveStep(now catalog.CollectionState, piece catalog.Chunk, to string, empty bool) plan.Step {
	key := now.Sharding.Key
	step := plan.Admin("move a range of "+now.Namespace.String()+" to "+to, plan.Field("moveRange", now.Stored().String()), plan.Field("min", now.BoundBSON(key, piece.Min)))
	if piece.Max != nil {
		step.Command = append(step.Command, plan.Field("max", now.BoundBSON(key, piece.Max)))
	}
	step.Command = append(step.Command, plan.Field("toShard", to))
	// An empty range has nothing to delete, and could otherwise not come back for 15 minutes or more.
	if empty || now.Balancer.WaitForDelete {
		step.Command = append(step.Command, plan.Field("waitForDelete", true))
	}
	if !empty && now.Balancer.Throttle != "" {
		step.Command = append(step.Command, plan.Field("secondaryThrottle", true))
		if concern := now.Balancer.ThrottleConcern(); concern != nil {
			step.Command = append(step.Command, plan.Field("writeConcern", concern))
		}
	}
	step.Kind, step.Lanes = plan.Migration, []string{piece.Shard, to}
	return step
}

func splitStep(now catalog.CollectionState, shard string, at keyspace.Bound) plan.Step {
	step := plan.Admin("split a chunk of "+now.Namespace.String(), plan.Field("split", now.Stored().String()), plan.Field("middle", now.BoundBSON(now.Sharding.Key, at)))
	step.Lanes = []string{shard}
	return step
}

// boundsStep is a command that takes both ends of some chunks on one shard.
func boundsStep(reason, command string, now catalog.CollectionState, chunks catalog.Chunk) plan.Step {
	key := now.Sharding.Key
	step := plan.Admin(reason+" of "+now.Namespace.String(), plan.Field(command, now.Stored().String()),
		plan.Field("bounds", []bson.D{now.BoundBSON(key, chunks.Min), now.BoundBSON(key, chunks.Max)}))
	step.Lanes = []string{chunks.Shard}
	return step
}

func mergeStep(now catalog.CollectionState, run catalog.Chunk) plan.Step {
	return boundsStep("merge chunks", "mergeChunks", now, run)
}

// movesRefused is why the server would refuse every move, if it would.
func movesRefused(now catalog.CollectionState) *plan.Refusal {
	switch {
	case now.Balancer.Fault != "":
		return cannotMove(now, "The server refuses every move while it stores %s. Repair that with mongoshard_balancer, and make this depend on it.", now.Balancer.Fault)
	case now.Balancer.MigrationsForbidden:
		return cannotMove(now, "Its migrations were switched off with setAllowMigrations. Switch them on first.")
	}
	return nil
}

// documentsHeld is why documents must stay where they are, if they must.
func documentsHeld(now catalog.CollectionState) *plan.Refusal {
	if now.Sharding.Paused {
		return cannotMove(now, "Balancing is paused for the collection. Resume it first.")
	}
	return movesRefused(now)
}

func cannotMove(now catalog.CollectionState, format string, args ...any) *plan.Refusal {
	return plan.Refuse("namespace", "Chunks of "+now.Namespace.String()+" cannot move", format, args...)
}
