package cluster

import (
	"context"
	"sync"
)

// turns lets one resource at a time work on a subject, such as a collection.
type turns struct {
	mutex sync.Mutex
	held  map[string]chan struct{}
}

func (t *turns) take(ctx context.Context, subject string) (release func(), err error) {
	t.mutex.Lock()
	if t.held == nil {
		t.held = make(map[string]chan struct{})
	}
	if t.held[subject] == nil {
		t.held[subject] = make(chan struct{}, 1)
	}
	turn := t.held[subject]
	t.mutex.Unlock()

	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
