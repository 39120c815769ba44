package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/change"
)

// maxRounds is far more than any plan needs. Reaching it means that commands
// have no effect, or that something else keeps undoing them.
const maxRounds = 12

// Planner observes the cluster and plans what is still to do.
type Planner func(context.Context, *Client) (change.Plan, error)

// Converge plans, runs the steps and plans again until nothing is left, which
// is also how results are read back and failed steps are retried. Work on one
// subject takes turns. It returns the first plan that it acted on.
func (c *Client) Converge(ctx context.Context, subject string, planner Planner) (change.Plan, error) {
	plan, err := backoff.Retry(ctx, func() (change.Plan, error) {
		// The turn is given up between tries, as the missing sibling may need it.
		release, err := c.turns.take(ctx, subject)
		if err != nil {
			return change.Plan{}, backoff.Permanent(err)
		}
		defer release()
		return c.settle(ctx, planner)
	}, backoff.WithBackOff(newBackOff()), backoff.WithMaxTries(missingTries), backoff.WithMaxElapsedTime(0))
	if err != nil && ctx.Err() != nil {
		return plan, fmt.Errorf("stopped early (%w). The server may still finish its last command; apply again to go on from there, with a longer timeouts value if need be. It was at: %w", context.Cause(ctx), err)
	}
	return plan, err
}

// settle fails for good, unless all that stops it is something missing.
func (c *Client) settle(ctx context.Context, planner Planner) (change.Plan, error) {
	first, err := planner(ctx, c)
	attempt := attempt{pauses: newBackOff(), started: time.Now()}
	for plan := first; err == nil; {
		if plan.Missing != nil {
			return first, plan.Missing
		}
		if len(plan.Stages) == 0 && plan.Waiting == "" {
			return first, nil
		}
		if err = attempt.advance(ctx, c, plan); err == nil {
			plan, err = planner(ctx, c)
		}
	}
	return first, backoff.Permanent(err)
}

// attempt remembers what earlier rounds of one convergence ran into.
type attempt struct {
	pauses     *backoff.ExponentialBackOff
	started    time.Time
	rounds     int
	refused    *stepError
	upsetSince time.Time
	waitingFor string
}

func (a *attempt) advance(ctx context.Context, c *Client, plan change.Plan) error {
	// A refused step is forgiven only if the cluster has moved on and no longer needs it.
	if a.refused != nil && slices.ContainsFunc(plan.Steps(), a.refused.isFor) {
		return a.refused
	}
	if a.rounds > maxRounds && len(plan.Stages) > 0 {
		return fmt.Errorf("the server accepts this command, but its effect does not read back; look for another tool that undoes it: %s", plan.Steps()[0])
	}
	err := c.run(ctx, plan.Ready())
	failed, _ := errors.AsType[*stepError](err)
	if !isUpset(err) {
		a.upsetSince = time.Time{}
	}
	switch {
	case ctx.Err() != nil:
		return errors.Join(err, context.Cause(ctx))
	case err == nil && plan.Waiting != "":
		return a.wait(ctx, plan.Waiting)
	case err == nil:
		a.rounds++
		a.pauses.Reset()
		return nil
	case isConflict(err):
		return a.wait(ctx, "another operation: "+err.Error())
	case isUpset(err):
		if a.upsetSince.IsZero() {
			a.upsetSince = time.Now()
		}
		if time.Since(a.upsetSince) > upsetLimit {
			return err
		}
		return a.wait(ctx, "the cluster to recover: "+err.Error())
	case failed != nil && a.rounds < maxRounds:
		a.rounds++
		a.refused = failed
		return nil
	}
	return err
}

func (a *attempt) wait(ctx context.Context, what string) error {
	if what != a.waitingFor {
		a.waitingFor = what
		tflog.Info(ctx, "waiting for "+what)
	}
	if err := sleep(ctx, pollPause(a.pauses, a.started)); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
