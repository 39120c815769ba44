package placement

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var awaitBalance = &lifecycle.Operation{
	Name: "await_balance",
	Description: "Waits until the balancer has put every chunk of a collection in its zone and evened out its data, and reports what is left. " +
		"It fails at once if the balancer is stopped or the collection paused, and waits through a closed window.",
	Attributes: map[string]schema.Attribute{
		"namespace": schema.StringAttribute{MarkdownDescription: "The collection, as `database.collection`.", Required: true},
		"timeout":   lifecycle.TimeoutAttribute(),
	},
	Prepare: func(config attrs.Fields) (lifecycle.Work, error) {
		namespace, badName := keyspace.ParseNamespace(config.Text("namespace"))
		limit, badLimit := lifecycle.TimeoutOf(config)
		return lifecycle.Work{Run: func(ctx context.Context, run *lifecycle.Run, progress func(string)) ([]plan.Warning, error) {
			return run.Converge(ctx, mongo.Job{Planner: balancePlanner(namespace), Lock: semaphore.NewWeighted(1), Timeout: limit, Progress: progress})
		}}, cmp.Or(plan.Invalid("namespace", badName), badLimit)
	},
}

func balancePlanner(namespace keyspace.Namespace) mongo.Planner {
	return func(ctx context.Context, c *mongo.Client) (p plan.Plan, err error) {
		distribution, err := c.Distribution(ctx, namespace)
		if err != nil {
			return p, err
		}
		left := distribution.Left()
		if distribution.Total().Misplaced == 0 {
			if distribution.Balanced {
				return plan.Plan{Progress: left + "; the data is even"}, nil
			}
			left += "; the data is not even yet"
		}
		now, err := c.Collection(ctx, namespace, mongo.BalancerSettings)
		switch {
		case err != nil:
			return p, err
		case now.Balancer.Stopped:
			return p, fmt.Errorf("the balancer is stopped, so the wait would never end (%s): start it first", left)
		case now.Sharding != nil && now.Sharding.Paused || now.Balancer.MigrationsForbidden:
			return p, fmt.Errorf("balancing is paused for the collection, so the wait would never end (%s): resume it first", left)
		}
		return plan.Plan{Waiting: "the balancer (" + left + ")"}, nil
	}
}
