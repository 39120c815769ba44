package cluster

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

func TestWaitingForATurnLeavesTimeToWaitForASibling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := New(Settings{})
		release, err := client.turns.take(t.Context(), "set")
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Hour, release)
		siblingDone := time.Now().Add(time.Hour + time.Second)
		_, err = client.Converge(t.Context(), "set", func(context.Context, *Client) (plan change.Plan, _ error) {
			if time.Now().Before(siblingDone) {
				plan.Needs(change.Refuse("", "The sibling is missing", ""))
			}
			return plan, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
