package placement

import (
	"context"
	"fmt"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// awaitZones waits until no chunk of the collection is outside its zone, and reports each step on the way.
func awaitZones(ctx context.Context, c *mongo.Client, namespace keyspace.Namespace, progress func(string)) error {
	var reported string
	for pauses, started := mongo.NewBackOff(), time.Now(); ; {
		distribution, err := c.Distribution(ctx, namespace)
		if err != nil {
			return err
		}
		if left := distribution.Left(); left != reported {
			reported = left
			progress(left)
		}
		if distribution.Total().Misplaced == 0 {
			return nil
		}
		now, err := c.Collection(ctx, namespace, mongo.BalancerSettings)
		switch {
		case err != nil:
			return err
		case now.Balancer.Stopped:
			return fmt.Errorf("the balancer is stopped, so the wait would never end (%s): start it first", reported)
		case now.Sharding != nil && now.Sharding.Paused:
			return fmt.Errorf("balancing is paused for the collection, so the wait would never end (%s): resume it first", reported)
		}
		if err := mongo.Sleep(ctx, mongo.PollPause(pauses, started)); err != nil {
			return fmt.Errorf("%w (%s)", err, reported)
		}
	}
}
