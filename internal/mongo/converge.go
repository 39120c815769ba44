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
	// ShardLock gives the lock that a migration holds on each of its shards. It is optional.
	ShardLock func(shard string) *semaphore.Weighted
	// Progress takes what a long job reports. By default that is logged.
	Progress func(string)
}

// Outcome is the plan that a job first acted on, and the one that had nothing left to do.
type Outcome struct{ First, Last plan.Plan }

// Converge plans, runs the steps and plans again until nothing is left, which is also
// how results are read back and failed steps are retried.
func (c *Client) Converge(ctx context.Context, job Job) (Outcome, error) {
	var last error
	try := func() (Outcome, error) {
		// The lock is released between tries, as the missing sibling may need it.
		if err := job.Lock.Acquire(ctx, 1); err != nil {
			return Outcome{}, backoff.Permanent(err)
		}
		defer job.Lock.Release(1)
		ctx, cancel := CancelAfter(ctx, job.Timeout)
		defer cancel()
		outcome, err := c.settle(ctx, job)
		if err != nil && ctx.Err() != nil {
			last = stoppedEarly(ctx, err)
			return outcome, backoff.Permanent(last)
		}
		return outcome, err
	}
	outcome, err := backoff.Retry(ctx, try, backoff.WithBackOff(NewBackOff()), backoff.WithMaxTries(missingTries), backoff.WithMaxElapsedTime(0))
	// After Ctrl-C, Retry reports only the cancellation.
	return outcome, cmp.Or(last, err)
}

// stoppedEarly does not wrap err, whose own marks for retrying would hide this text.
func stoppedEarly(ctx context.Context, err error) error {
	return fmt.Errorf("stopped early (%w). The server may still finish its last command; apply again to go on from there, with a longer timeouts value if need be. It was at: %s", context.Cause(ctx), err.Error())
}

// settle fails for good, unless all that stops it is something missing.
func (c *Client) settle(ctx context.Context, job Job) (outcome Outcome, err error) {
	outcome.First, err = job.Planner(ctx, c)
	attempt := attempt{job: job, pauses: NewBackOff(), started: time.Now()}
	for p := outcome.First; err == nil; {
		if len(p.Missing) > 0 {
			return outcome, p.Missing[0]
		}
		attempt.report(ctx, p.Progress)
		if len(p.Stages) == 0 && p.Waiting == "" {
			outcome.Last = p
			return outcome, nil
		}
		if err = attempt.advance(ctx, c, p); err == nil {
			p, err = job.Planner(ctx, c)
		}
	}
	return outcome, backoff.Permanent(err)
}

// attempt remembers what earlier rounds of one convergence ran into.
type attempt struct {
	job            Job
	pauses         *backoff.ExponentialBackOff
	started        time.Time
	rounds         int
	fewestSteps    int
	refused        *stepError
	transientSince time.Time
	reported       string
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
	// Only rounds that get no nearer count toward the limit.
	if steps := len(p.Steps()); steps > 0 && (a.fewestSteps == 0 || steps < a.fewestSteps) {
		a.fewestSteps, a.rounds = steps, 0
	}
	err := c.run(ctx, a.job, p.Ready())
	failed, _ := errors.AsType[*stepError](err)
	if !IsTransient(err) {
		a.transientSince = time.Time{}
	}
	switch {
	case ctx.Err() != nil:
		return errors.Join(err, context.Cause(ctx))
	case err == nil && p.Waiting != "":
		return a.wait(ctx, p.Waiting)
	case errors.Is(err, errLookAgain) || err == nil && p.Progress != "":
		a.rounds = 0
		a.pauses.Reset()
		return nil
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
		a.report(ctx, "waiting for "+what)
	}
	if err := Sleep(ctx, PollPause(a.pauses, a.started)); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

func (a *attempt) report(ctx context.Context, message string) {
	if message == "" || message == a.reported {
		return
	}
	if a.reported = message; a.job.Progress != nil {
		a.job.Progress(message)
	} else {
		tflog.Info(ctx, message)
	}
}
