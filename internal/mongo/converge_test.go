package mongo

import (
	"context"
	"errors"
	"strings"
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

func TestConvergeEnds(t *testing.T) {
	failure := errors.New("the read failed")
	for name, c := range map[string]struct {
		planner func(round int) (plan.Plan, error)
		want    string
	}{
		"after a wait": {func(round int) (p plan.Plan, _ error) {
			if round < 10*maxRounds {
				p.Waiting = "the balancer"
			}
			return p, nil
		}, ""},
		"at its time limit":   {func(int) (plan.Plan, error) { return plan.Plan{Waiting: "the balancer"}, nil }, "It was at: waiting for the balancer"},
		"at a failed read":    {func(int) (plan.Plan, error) { return plan.Plan{}, failure }, "the read failed"},
		"if nobody brings it": {func(int) (plan.Plan, error) { return plan.Blocked(plan.Refuse("", "No zone", "")), nil }, "No zone"},
	} {
		synctest.Test(t, func(t *testing.T) {
			round := 0
			_, err := New(Settings{}).Converge(t.Context(), Job{Lock: semaphore.NewWeighted(1), Timeout: time.Hour, Planner: func(context.Context, *Client) (plan.Plan, error) {
				round++
				return c.planner(round)
			}})
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v, want %q", name, err, c.want)
			}
		})
	}
}

func TestARefusedStepIsForgivenOnlyIfItIsNoLongerNeeded(t *testing.T) {
	step := plan.Admin("split", plan.Field("split", "d.c"))
	refusal := &stepError{step, errors.New("refused")}
	a := attempt{refused: refusal, pauses: NewBackOff()}
	if err := a.advance(t.Context(), New(Settings{}), plan.Plan{Stages: []plan.Stage{{Steps: []plan.Step{step}}}}); !errors.Is(err, refusal) {
		t.Errorf("still needed: %v", err)
	}
	if err := a.advance(t.Context(), New(Settings{}), plan.Plan{}); err != nil {
		t.Errorf("no longer needed: %v", err)
	}
}
