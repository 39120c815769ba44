package provider

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
)

// run is what resources share during one plan or one apply.
type run struct {
	// client is nil while the provider's configuration is unknown.
	client       *cluster.Client
	showCommands bool

	mutex     sync.Mutex
	owned     map[string]bool
	postponed map[string]func(context.Context) error
}

// claim notes that a resource in the configuration owns subject, and reports
// whether it is the first to say so.
func (r *run) claim(subject string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.owned == nil {
		r.owned = make(map[string]bool)
	}
	first := !r.owned[subject]
	r.owned[subject] = true
	return first
}

func (r *run) isClaimed(subject string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.owned[subject]
}

// postpone keeps a removal to try again after each later change in the run.
func (r *run) postpone(subject string, remove func(context.Context) error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.postponed == nil {
		r.postponed = make(map[string]func(context.Context) error)
	}
	r.postponed[subject] = remove
}

func (r *run) retryPostponed(ctx context.Context) error {
	r.mutex.Lock()
	removals := maps.Clone(r.postponed)
	r.mutex.Unlock()
	var err error
	for _, remove := range removals {
		err = errors.Join(err, remove(ctx))
	}
	return err
}
