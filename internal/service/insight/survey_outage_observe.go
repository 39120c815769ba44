package insight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// mongos waits 15 seconds for a shard's primary, and a read is tried for a minute.
// These limits have a survey end within ten seconds all the same.
const (
	probeLimit  = 4 * time.Second
	setsLimit   = 6 * time.Second
	outageLimit = 1500 * time.Millisecond
)

// findOutage names the shards that are down. It calls awaitSets only if mongos is slow to reach them all.
func (s *surveyor) findOutage(ctx context.Context, awaitSets func()) {
	probe, cancel := mongo.CancelAfter(ctx, probeLimit)
	defer cancel()
	// This goes to every shard, and needs no role.
	_, err := mongo.Ask[struct{}](probe, s.client, "admin", mongo.Command("listDatabases", bson.E{Key: "nameOnly", Value: true}))
	if err == nil || probe.Err() == nil && !mongo.IsTransient(err) {
		return
	}
	hasPrimary := s.primariesSeenByRouter(ctx)
	awaitSets()
	someSetAnswers := slices.ContainsFunc(s.Sets, func(set catalog.Set) bool { return set.Err == nil })
	for i, set := range s.Sets {
		shard, isShard := s.Topology.Shard(set.Shard)
		routed, seen := hasPrimary[shard.Set()]
		switch {
		case !isShard:
		case seen && !routed, set.Err == nil && set.Count(catalog.SetMember.IsPrimary) == 0, someSetAnswers && mongo.IsTransient(set.Err):
			s.Down = append(s.Down, shard.Name)
			if set.Err != nil {
				s.Sets[i].Err = errors.New("it is down") // The driver's account of that would bury the other findings.
			}
		case !seen && set.Err != nil:
			s.Outage = fmt.Errorf("no answer in %s", probeLimit)
		}
	}
	// With neither, every shard was seen to be up, and the cluster is only busy.
	if len(s.Down) > 0 {
		s.Outage, s.outage = nil, fmt.Errorf("it needs %s, which is down", wording.List(s.Down))
	} else if s.Outage != nil {
		s.outage = errors.New("a shard is down")
	}
}

// primariesSeenByRouter says whether each replica set has a primary. It is empty if mongos does not tell.
func (s *surveyor) primariesSeenByRouter(ctx context.Context) map[string]bool {
	ctx, cancel := mongo.CancelAfter(ctx, outageLimit)
	defer cancel()
	type host struct {
		Primary bool `bson:"ismaster"`
	}
	stats, _ := mongo.Ask[struct {
		Sets map[string]struct{ Hosts []host } `bson:"replicaSets"`
	}](ctx, s.client, "admin", mongo.Command("connPoolStats"))
	hasPrimary := make(map[string]bool)
	for name, set := range stats.Sets {
		hasPrimary[name] = slices.Contains(set.Hosts, host{Primary: true})
	}
	return hasPrimary
}

// limitedInOutage ends the reads that turn out to need a shard that is down.
func limitedInOutage(ctx context.Context, survey *health.Survey) (context.Context, context.CancelFunc) {
	if len(survey.Down) > 0 || survey.Outage != nil {
		return mongo.CancelAfter(ctx, outageLimit)
	}
	return context.WithCancel(ctx)
}

// unlessOutage is for a read that needs every shard.
func unlessOutage[T any](s *surveyor, read func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (none T, _ error) {
		if s.outage != nil {
			return none, s.outage
		}
		return read(ctx)
	}
}

func (s *surveyor) reachableDatabases() []string {
	return slices.DeleteFunc(slices.Clone(s.Databases), func(database string) bool { return slices.Contains(s.Down, s.Primaries[database]) })
}

func (s *surveyor) isReachable(namespace keyspace.Namespace) bool {
	return !slices.ContainsFunc(s.Down, func(shard string) bool {
		return s.Chunks.Value[namespace][shard].All > 0 || s.Primaries[namespace.Database] == shard
	})
}
