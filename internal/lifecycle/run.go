package lifecycle

import (
	"context"
	"errors"
	"maps"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// Run is what resources share during one plan or one apply.
type Run struct {
	// Client is nil while the provider's configuration is unknown.
	Client       *mongo.Client
	showCommands bool
	definitions  []Definition

	mutex     sync.Mutex
	owned     map[string]bool
	postponed map[string]func(context.Context) error
	shared    sync.Map

	listing sync.Once
	listed  catalog.Inventory
	listErr error
}

// NewRun starts a run with no client.
func NewRun(definitions []Definition, showCommands bool) *Run {
	return &Run{
		showCommands: showCommands,
		owned:        make(map[string]bool),
		postponed:    make(map[string]func(context.Context) error),
		definitions:  definitions,
	}
}

// Connected is the client, for work that cannot wait for apply.
func (r *Run) Connected() (*mongo.Client, error) {
	if r.Client == nil {
		return nil, errors.New("the provider's settings are not known until apply: add depends_on for whatever makes the cluster, so that this waits for it")
	}
	return r.Client, nil
}

// inventory is read once, for all the list blocks of a query.
func (r *Run) inventory(ctx context.Context) (catalog.Inventory, error) {
	client, err := r.Connected()
	if err != nil {
		return catalog.Inventory{}, err
	}
	r.listing.Do(func() { r.listed, r.listErr = client.Inventory(context.WithoutCancel(ctx)) })
	return r.listed, r.listErr
}

// claim notes that a resource in the configuration owns subject, and reports
// whether it is the first to say so.
func (r *Run) claim(subject string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first := !r.owned[subject]
	r.owned[subject] = true
	return first
}

func (r *Run) isClaimed(subject string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.owned[subject]
}

// Shared is the value that the run's resources share under name. The first to ask provides it.
func Shared[T any](r *Run, name string, initial T) T {
	value, _ := r.shared.LoadOrStore(name, initial)
	return value.(T)
}

// Lock is held by whichever resource is working on the subject.
func (r *Run) Lock(subject string) *semaphore.Weighted {
	return Shared(r, "lock "+subject, semaphore.NewWeighted(1))
}

// Listings has, by resource type, everything on the cluster that can be imported.
func (r *Run) Listings(ctx context.Context, inventory catalog.Inventory) map[string]Listing {
	found := mongo.AllAtOnce(r.definitions, func(d Definition) Listing { return d.Listing(ctx, r.Client, inventory) })
	listings := make(map[string]Listing)
	for i, definition := range r.definitions {
		listings[definition.TypeName()] = found[i]
	}
	return listings
}

// postpone keeps a removal to try again after each later change in the run.
func (r *Run) postpone(subject string, remove func(context.Context) error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.postponed[subject] = remove
}

func (r *Run) retryPostponed(ctx context.Context) error {
	r.mutex.Lock()
	removals := maps.Clone(r.postponed)
	r.mutex.Unlock()
	var err error
	for _, remove := range removals {
		err = errors.Join(err, remove(ctx))
	}
	return err
}
