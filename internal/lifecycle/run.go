package lifecycle

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// Run is what resources share during one plan or one apply.
type Run struct {
	// Client is nil while the provider's configuration is unknown.
	Client       *mongo.Client
	Definitions  []Definition
	ShowCommands bool
	// PreviousClusterID is the one other cluster whose state is accepted.
	PreviousClusterID string
	// Reused means that one provider serves many plans and applies, with no sign between them.
	Reused bool

	planning atomic.Pointer[planning]
	applying atomic.Pointer[applying]
	locks    memo[string, *semaphore.Weighted]
	pending  atomic.Int32
	reads    mongo.SharedReads

	listing sync.Once
	listed  catalog.Inventory
	listErr error
}

// Pending is what the cluster lacks before mongos can serve the provider.
type Pending int32

// What a cluster can be waiting for.
const (
	Nothing Pending = iota
	FirstLogin
	Initiation
)

// SetPending has the resources that need mongos make their checks at apply.
func (r *Run) SetPending(pending Pending) { r.pending.Store(int32(pending)) }

// Pending is what SetPending was last given.
func (r *Run) Pending() Pending { return Pending(r.pending.Load()) }

// Lock is held by whichever resource is working on the subject.
func (r *Run) Lock(subject string) *semaphore.Weighted {
	lock, _ := r.locks.keep(subject, semaphore.NewWeighted(1))
	return lock
}

func (r *Run) shardLock(name string) *semaphore.Weighted { return r.Lock("migrations of " + name) }

// sharingReads is the context of a refresh. A reused provider cannot tell when the answers have gone out of date.
func (r *Run) sharingReads(ctx context.Context) context.Context {
	if r.Reused {
		return ctx
	}
	return r.reads.Join(ctx)
}

// Connected is the client, for work that cannot wait for apply.
func (r *Run) Connected() (*mongo.Client, error) {
	if r.Client == nil || r.Pending() != Nothing {
		return nil, errors.New("the cluster is not there until apply: add depends_on for whatever makes the cluster, so that this waits for it")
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

// Listings has, by resource type, everything on the cluster that can be imported.
func (r *Run) Listings(ctx context.Context, inventory catalog.Inventory) map[string]Listing {
	found := mongo.AllAtOnce(r.Definitions, func(d Definition) Listing { return d.Listing(ctx, r.Client, inventory) })
	listings := make(map[string]Listing)
	for i, definition := range r.Definitions {
		listings[definition.TypeName()] = found[i]
	}
	return listings
}
