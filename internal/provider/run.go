package provider

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/cluster"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// run is what resources share during one plan or one apply.
type run struct {
	// client is nil while the provider's configuration is unknown.
	client       *cluster.Client
	showCommands bool

	mutex     sync.Mutex
	owned     map[string]bool
	postponed map[string]func(context.Context) error
	keyChecks map[keyspace.Namespace]*keyCheck

	listing sync.Once
	listed  health.Reading[health.Inventory]
}

func newRun(showCommands bool) *run {
	return &run{
		showCommands: showCommands,
		owned:        make(map[string]bool),
		postponed:    make(map[string]func(context.Context) error),
		keyChecks:    make(map[keyspace.Namespace]*keyCheck),
	}
}

// connected is the client, for work that cannot wait for apply.
func (r *run) connected() (*cluster.Client, error) {
	if r.client == nil {
		return nil, errors.New("the provider's settings are not known until apply: add depends_on for whatever makes the cluster, so that this waits for it")
	}
	return r.client, nil
}

// inventory is read once, for all the list blocks of a query.
func (r *run) inventory(ctx context.Context) (health.Inventory, error) {
	client, err := r.connected()
	if err != nil {
		return health.Inventory{}, err
	}
	r.listing.Do(func() { r.listed.Value, r.listed.Err = client.Inventory(context.WithoutCancel(ctx)) })
	return r.listed.Value, r.listed.Err
}

// claim notes that a resource in the configuration owns subject, and reports
// whether it is the first to say so.
func (r *run) claim(subject string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first := !r.owned[subject]
	r.owned[subject] = true
	return first
}

func (r *run) isClaimed(subject string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.owned[subject]
}

// keyCheck gives the run's first check of the same collection. Terraform plans
// a resource again just before it applies it, and the two can share a verdict.
func (r *run) keyCheck(fresh *keyCheck) *keyCheck {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	namespace := fresh.subject.Spec.Namespace
	r.keyChecks[namespace] = cmp.Or(r.keyChecks[namespace], fresh)
	return r.keyChecks[namespace]
}

// postpone keeps a removal to try again after each later change in the run.
func (r *run) postpone(subject string, remove func(context.Context) error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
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
