package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// consistencyLimit ends a check that waits behind DDL, or that would keep DDL waiting.
const consistencyLimit = 20 * time.Second

// currentOp is the part of a row of $currentOp that says what the operation is.
type currentOp struct {
	Shard   string `bson:"shard"`
	Desc    string `bson:"desc"`
	NS      string `bson:"ns"`
	Command struct {
		MoveRange string `bson:"_shardsvrMoveRange"`
		ToShard   string `bson:"toShard"`
		Indexes   []struct{ Name string }
	}
	Progress    struct{ Done, Total int64 }
	Originating struct {
		Reshard string `bson:"reshardCollection"`
	} `bson:"originatingCommand"`
	Copied int64 `bson:"documentsCopied"`
	ToCopy int64 `bson:"approxDocumentsToCopy"`
}

func (s *surveyor) activity(ctx context.Context) (activity health.Activity, _ error) {
	exists := mongo.Doc("$exists", true)
	ops, err := mongo.AggregateAdmin[currentOp](ctx, s.client,
		mongo.Doc("$currentOp", bson.D{{Key: "allUsers", Value: true}, {Key: "idleConnections", Value: true}}),
		mongo.Doc("$match", mongo.Doc("$or", []bson.D{
			mongo.Doc("desc", mongo.LockWorker),
			mongo.Doc("command._shardsvrMoveRange", exists),
			mongo.Doc("recipientState", exists),
			append(mongo.Doc("desc", bson.Regex{Pattern: "^IndexBuildsCoordinator"}), mongo.Doc("command.createIndexes", exists)...),
		})),
		mongo.Doc("$sort", mongo.Doc("shard", 1)),
	)
	for _, op := range ops {
		if op.Desc == mongo.LockWorker {
			activity.Locked = append(activity.Locked, op.Shard)
		} else if task := op.task(); !slices.Contains(activity.Tasks, task) && !strings.HasPrefix(task.Namespace.Collection, "system.") {
			activity.Tasks = append(activity.Tasks, task)
		}
	}
	return activity, err
}

func (op currentOp) task() health.Task {
	task := health.Task{Shard: op.Shard, Namespace: keyspace.UserNamespace(cmp.Or(op.Command.MoveRange, op.Originating.Reshard, op.NS))}
	switch {
	case op.Command.MoveRange != "":
		task.Kind, task.Object = health.Migration, op.Command.ToShard
	case op.Originating.Reshard != "":
		task.Kind, task.Done, task.Total = health.Reshard, op.Copied, op.ToCopy
	default:
		var names []string
		for _, index := range op.Command.Indexes {
			names = append(names, index.Name)
		}
		task.Kind, task.Object, task.Done, task.Total = health.IndexBuild, strings.Join(names, ", "), op.Progress.Done, op.Progress.Total
	}
	return task
}

func (s *surveyor) inconsistencies(ctx context.Context) (found []health.Inconsistency, _ error) {
	if version, err := s.client.Version(ctx); err != nil || !version.Has(mongo.MetadataCheck) {
		return nil, err
	}
	// The check takes each database's DDL lock, which a reshard holds for as long as it runs.
	databases := slices.Clone(s.Databases)
	var skipped error
	for _, c := range s.Sharded() {
		if c.Sharding.Resharding != "" {
			databases, skipped = catalog.Without(databases, []string{c.Namespace.Database}), fmt.Errorf("%s is being resharded", c.Namespace)
		}
	}
	// With a deadline, the server gives up too.
	ctx, cancel := context.WithTimeout(ctx, consistencyLimit)
	defer cancel()
	type row struct {
		Type, Description string
		Details           struct{ Namespace string }
	}
	byDatabase, err := mongo.EachOf(ctx, databases, func(ctx context.Context, database string) ([]row, error) {
		return mongo.AskAll[row](ctx, s.client, database, mongo.Command("checkMetadataConsistency"))
	})
	for _, database := range databases {
		for _, row := range byDatabase[database] {
			found = append(found, health.Inconsistency{Type: row.Type, Description: row.Description, Namespace: row.Details.Namespace})
		}
	}
	slices.SortFunc(found, func(a, b health.Inconsistency) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Description, b.Description))
	})
	return slices.Compact(found), cmp.Or(err, skipped)
}
