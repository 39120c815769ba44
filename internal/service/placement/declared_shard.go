package placement

import (
	"maps"
	"slices"
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Departure is a change that takes unsharded collections off a shard.
type Departure struct {
	Shard string
	// Cause starts a sentence, such as "Draining eu1". Attribute is where its refusal points.
	Cause, Attribute string
	// Collections is nil if all of them go.
	Collections []keyspace.Namespace
}

// declaredShards is where departures and the collections that name their shard meet in one plan. Whichever comes second checks.
type declaredShards struct {
	mutex      sync.Mutex
	shardOf    map[keyspace.Namespace]string
	departures []Departure
}

func declaredShardsOf(run *lifecycle.Run) *declaredShards {
	return lifecycle.Shared(run, "declared shards", &declaredShards{shardOf: make(map[keyspace.Namespace]string)})
}

// AnnounceDeclaredShard refuses a collection's shard, if it has one, that a departure in this plan would take it from.
func AnnounceDeclaredShard(run *lifecycle.Run, namespace keyspace.Namespace, shard string) error {
	if shard == "" {
		return nil
	}
	d := declaredShardsOf(run)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.shardOf[namespace] = shard
	for _, departure := range d.departures {
		if err := departure.check("shard", namespace, shard); err != nil {
			return err
		}
	}
	return nil
}

// AnnounceDeparture refuses to carry off a collection whose resource declares that shard.
func AnnounceDeparture(run *lifecycle.Run, departure Departure) error {
	d := declaredShardsOf(run)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.departures = append(d.departures, departure)
	for _, namespace := range slices.SortedFunc(maps.Keys(d.shardOf), keyspace.Namespace.Compare) {
		if err := departure.check(departure.Attribute, namespace, d.shardOf[namespace]); err != nil {
			return err
		}
	}
	return nil
}

func (d Departure) check(attribute string, namespace keyspace.Namespace, shard string) error {
	if shard != d.Shard || d.Collections != nil && !slices.Contains(d.Collections, namespace) {
		return nil
	}
	return plan.Refuse(attribute, namespace.String()+" would be carried off "+shard,
		"%s takes the collection along, and its mongoshard_collection says shard = %q. Give it another shard, or remove shard to let it go.", d.Cause, shard)
}
