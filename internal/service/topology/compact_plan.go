package topology

import (
	"cmp"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

const (
	// worthCompacting is the least free space for which a member is compacted.
	worthCompacting = 10 << 20
	// maxPasses bounds the repeats. A pass can only use the space that was free at its start.
	maxPasses = 3
	// outOfElectionsSeconds keeps a former primary from taking over again before its compaction has begun.
	outOfElectionsSeconds = 60
)

// compaction is the work on one shard's replica set.
type compaction struct {
	Shard string
	// Stored is the namespace that has the files.
	Stored   keyspace.Namespace
	StepDown bool
	// members has, by host, those that were compacted in this run.
	members map[string]*compacted
}

type compacted struct {
	passes int
	// first and latest are its bytes before the first pass, and before the latest.
	first, latest int64
}

// compactState is what was observed of a set.
type compactState struct {
	Set catalog.ReplicaSet
	// Storage has, by host, the healthy members that hold data.
	Storage map[string]catalog.Storage
}

// isDue is false once a pass has freed nothing.
func (c *compaction) isDue(host string, storage catalog.Storage) bool {
	done := c.members[host]
	return storage.Free >= worthCompacting && (done == nil || done.passes < maxPasses && storage.Bytes < done.latest)
}

// plan has at most one step, so that one member at a time is busy.
func (c *compaction) plan(now compactState) (p plan.Plan) {
	var secondaries, primaries []string
	for _, member := range now.Set.Members {
		switch {
		case c.members[member.Host] != nil && !member.IsCaughtUp():
			return plan.Plan{Waiting: member.Host + " to catch up"}
		case member.HoldsData() && !member.IsHealthy():
			p.Left = append(p.Left, plan.Warning{Summary: member.Host + " was not compacted", Detail: "Its state is " + member.Status.State + ". Run this again once it is a secondary."})
		case !c.isDue(member.Host, now.Storage[member.Host]):
		case !member.IsPrimary():
			secondaries = append(secondaries, member.Host)
		case c.members[member.Host] == nil:
			primaries = append(primaries, member.Host)
		}
	}
	successors := now.Set.Count(catalog.SetMember.IsElectable, catalog.SetMember.IsCaughtUp) - 1
	switch {
	case len(secondaries) > 0:
		p.Then(c.compactStep(secondaries[0], now.Storage[secondaries[0]]))
		p.Progress = fmt.Sprintf("%s: compacting %s, which has %s to gain", c.Shard, secondaries[0], wording.Bytes(now.Storage[secondaries[0]].Free))
	case len(primaries) > 0 && c.StepDown && successors > 0:
		step := plan.Admin("have "+primaries[0]+" step down", plan.Field("replSetStepDown", outOfElectionsSeconds))
		step.Target = &plan.Target{Shard: c.Shard, Host: primaries[0]}
		p.Then(step)
	case len(primaries) > 0:
		remedy := "With step_down = true it steps down first, and is then compacted."
		if successors == 0 {
			remedy = "It cannot step down, as no other member could take over."
		}
		p.Left = append(p.Left, plan.Warning{
			Summary: "The primary of " + c.Shard + " was not compacted",
			Detail:  fmt.Sprintf("%s has %s to gain. %s", primaries[0], wording.Bytes(now.Storage[primaries[0]].Free), remedy),
		})
	}
	return p
}

func (c *compaction) compactStep(host string, storage catalog.Storage) plan.Step {
	return plan.Step{
		Database: c.Stored.Database,
		Command:  bson.D{plan.Field("compact", c.Stored.Collection)},
		Reason:   "compact " + c.Stored.String() + " on " + host,
		Target:   &plan.Target{Shard: c.Shard, Host: host},
		OnDone: func() {
			done := cmp.Or(c.members[host], &compacted{first: storage.Bytes})
			c.members[host] = &compacted{passes: done.passes + 1, first: done.first, latest: storage.Bytes}
		},
	}
}

// freed is what the compacted members' files have lost.
func (c *compaction) freed(now compactState) (bytes int64) {
	for host, done := range c.members {
		if storage, read := now.Storage[host]; read {
			bytes += max(done.first-storage.Bytes, 0)
		}
	}
	return bytes
}
