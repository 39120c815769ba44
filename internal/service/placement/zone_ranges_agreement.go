package placement

import (
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// agreement is where a collection and its ranges meet in one plan. Whichever comes second checks.
type agreement struct {
	mutex sync.Mutex
	// inForce is nil unless a key is about to be applied to documents.
	inForce *Declared
	// managed is called only if it is needed, as few plans apply a key.
	managed func() Declared
}

func agreementOn(run *lifecycle.Run, namespace keyspace.Namespace) *agreement {
	return lifecycle.Shared(run, "ranges of "+namespace.String(), new(agreement))
}

// AnnounceRangesInForce tells the collection's mongoshard_zone_ranges under which
// ranges its documents are about to get a key. Nil means that they are not.
func AnnounceRangesInForce(run *lifecycle.Run, namespace keyspace.Namespace, inForce *Declared) error {
	a := agreementOn(run, namespace)
	return a.update("initial_zone_ranges", namespace, func() { a.inForce = inForce })
}

func announceManagedRanges(run *lifecycle.Run, namespace keyspace.Namespace, managed func() Declared) error {
	a := agreementOn(run, namespace)
	return a.update("ranges", namespace, func() { a.managed = managed })
}

func (a *agreement) update(attribute string, namespace keyspace.Namespace, change func()) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if change(); a.inForce == nil || a.managed == nil {
		return nil
	}
	return checkAgreement(attribute, namespace, *a.inForce, a.managed())
}
