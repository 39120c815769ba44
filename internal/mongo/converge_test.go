package mongo

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func TestWaitingForTheLockLeavesTimeToWaitForASibling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := New(Settings{})
		lock := semaphore.NewWeighted(1)
		if err := lock.Acquire(t.Context(), 1); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Hour, func() { lock.Release(1) })
		siblingDone := time.Now().Add(time.Hour + time.Second)
		_, err := client.Converge(t.Context(), Job{Lock: lock, Timeout: time.Minute, Planner: func(context.Context, *Client) (p plan.Plan, _ error) {
			if time.Now().Before(siblingDone) {
				p.Needs(plan.Refuse("", "The sibling is missing", ""))
			}
			return p, nil
		}})
		if err != nil {
			t.Fatal(err)
		}
	})
}
