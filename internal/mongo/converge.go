package mongo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// maxRounds is far more than any plan needs. Reaching it means that commands
// have no effect, or that something else keeps undoing them.
const maxRounds = 12

// Planner observes the cluster and plans what is still to do.
type Planner func(context.Context, *Client) (plan.Plan, error)

// Job is one resource's work in an apply.
type Job struct {
	Planner Planner
	// Lock keeps out other work on the same subject. The wait for it does not count toward Timeout.
	Lock    *semaphore.Weighted
	Timeout time.Duration
}

// Converge plans, runs the steps and plans again until nothing is left, which is also
// how results are read back and failed steps are retried. It returns the first plan that it acted on.
func (c *Client) Converge(ctx context.Context, job Job) (plan.Plan, error) {
	var last error
	try := func() (plan.Plan, error) {
		// The lock is released between tries, as the missing sibling may need it.
		if err := job.Lock.Acquire(ctx, 1); err != nil {
			return plan.Plan{}, backoff.Permanent(err)
		}
		defer job.Lock.Release(1)
		ctx, cancel := CancelAfter(ctx, job.Timeout)
		defer cancel()
		first, err := c.settle(ctx, job.Planner)
		if err != nil && ctx.Err() != nil {
			last = stoppedEarly(ctx, err)
			return first, backoff.Permanent(last)
		}
		return first, err
	}
	first, err := backoff.Retry(ctx, try, backoff.WithBackOff(NewBackOff()), backoff.WithMaxTries(missingTries), backoff.WithMaxElapsedTime(0))
	// After Ctrl-C, Retry reports only the cancellation.
	return first, cmp.Or(last, err)
}

// stoppedEarly does not wrap err, whose own marks for retrying would hide this text.
func stoppedEarly(ctx context.Context, err error) error {
	return fmt.Errorf("stopped early (%w). The server may still finish its last command; apply again to go on from there, with a longer timeouts value if need be. It was at: %s", context.Cause(ctx), err.Error())
}

// settle fails for good, unless all that stops it is something missing.
func (c *Client) settle(ctx context.Context, planner Planner) (plan.Plan, error) {
	first, err := planner(ctx, c)
	attempt := attempt{pauses: NewBackOff(), started: time.Now()}
	for p := first; err == nil; {
		if len(p.Missing) > 0 {
			return first, p.Missing[0]
		}
		if len(p.Stages) == 0 && p.Waiting == "" {
			return first, nil
		}
		if err = attempt.advance(ctx, c, p); err == nil {
			p, err = planner(ctx, c)
		}
	}
	return first, backoff.Permanent(err)
}

// attempt remembers what earlier rounds of one convergence ran into.
type attempt struct {
	pauses         *backoff.ExponentialBackOff
	started        time.Time
	rounds         int
	refused        *stepError
	transientSince time.Time
	waitingFor     string
}

func (a *attempt) advance(ctx context.Context, c *Client, p plan.Plan) error {
	// A refused step is forgiven only if the cluster has moved on and no longer needs it.
	if a.refused != nil && slices.ContainsFunc(p.Steps(), a.refused.isFor) {
		return a.refused
	}
	if a.rounds > maxRounds && len(p.Stages) > 0 {
		return fmt.Errorf("the server accepts this command, but its effect does not read back; look for another tool that undoes it: %s", p.Steps()[0])
	}
	err := c.run(ctx, p.Ready())
	failed, _ := errors.AsType[*stepError](err)
	if !IsTransient(err) {
		a.transientSince = time.Time{}
	}
	switch {
	case ctx.Err() != nil:
		return errors.Join(err, context.Cause(ctx))
	case err == nil && p.Waiting != "":
		return a.wait(ctx, p.Waiting)
	case err == nil:
		a.rounds++
		a.pauses.Reset()
		return nil
	case isConflict(err):
		return a.wait(ctx, "another operation: "+err.Error())
	case IsTransient(err):
		if a.transientSince.IsZero() {
			a.transientSince = time.Now()
		}
		if time.Since(a.transientSince) > transientLimit {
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
	if err := Sleep(ctx, PollPause(a.pauses, a.started)); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
