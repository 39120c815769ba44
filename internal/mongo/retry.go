package mongo

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// readLimit ends a read that the server never answers.
	readLimit = 2 * time.Minute
	// transientLimit is several elections long.
	transientLimit = time.Minute
	// missingTries gives a sibling that a resource does not refer to about ten seconds.
	// A time limit would also count the wait for the lock, which can take hours.
	missingTries = 18
)

// CancelAfter cancels ctx after limit. It sets no deadline, because the driver would
// pass one on as maxTimeMS and the server would throw away a nearly built index.
func CancelAfter(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(fmt.Errorf("timed out after %s", limit)) })
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// NewBackOff paces retries and polls.
func NewBackOff() *backoff.ExponentialBackOff {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 25 * time.Millisecond
	pauses.MaxInterval = 400 * time.Millisecond
	return pauses
}

// PollPause grows with the wait: work that takes hours need not be polled several times a second.
func PollPause(pauses backoff.BackOff, started time.Time) time.Duration {
	return max(pauses.NextBackOff(), min(time.Since(started)/500, progressInterval))
}

// Sleep ends early, with the cause, if ctx does.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// retryRead repeats a read through elections and dropped connections.
func retryRead[T any](ctx context.Context, read func(context.Context) (T, error)) (T, error) {
	ctx, cancel := CancelAfter(ctx, readLimit)
	defer cancel()
	return backoff.Retry(ctx, func() (T, error) {
		result, err := read(ctx)
		if err != nil && !IsTransient(err) && !isConflict(err) {
			return result, backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(NewBackOff()), backoff.WithMaxElapsedTime(transientLimit))
}
