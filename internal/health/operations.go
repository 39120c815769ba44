package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Kind is a kind of operation.
type Kind string

// The kinds of operation.
const (
	Drain      Kind = "drain"
	Reshard    Kind = "reshard"
	Migration  Kind = "migration"
	IndexBuild Kind = "index_build"
)

// Operation is long work that the cluster has begun or owes.
type Operation struct {
	Kind Kind
	// Subject is a shard or a collection.
	Subject  string
	Progress string
	// Stuck is the reason for which it cannot go on, if there is one.
	Stuck string
}

// Operations lists the drains, reshards, migrations and index builds, each kind in name order.
func Operations(s Survey) []Operation {
	var operations []Operation
	for _, shard := range s.Topology {
		if shard.Draining {
			operations = append(operations, s.drainOf(shard).Operation)
		}
	}
	return slices.Concat(operations, s.reshards(), s.migrations(), s.indexBuilds())
}

// tasks groups one kind by collection.
func (s *Survey) tasks(kind Kind) ByCollection[[]Task] {
	tasks := make(ByCollection[[]Task])
	for _, task := range s.Activity.Value.Tasks {
		if task.Kind == kind {
			tasks[task.Namespace] = append(tasks[task.Namespace], task)
		}
	}
	return tasks
}

// halted is why one of the shards can do no work, if there is a reason.
func (s *Survey) halted(shards ...string) string {
	for _, shard := range shards {
		if slices.Contains(s.Down, shard) {
			return shard + " has no primary"
		}
		if slices.Contains(s.Activity.Value.Locked, shard) {
			return shard + " is locked with fsyncLock"
		}
	}
	return ""
}

func shardsOf(tasks []Task) (shards []string) {
	for _, task := range tasks {
		shards = append(shards, task.Shard)
	}
	slices.Sort(shards)
	return slices.Compact(shards)
}

// percentDone is empty if the tasks do not say.
func percentDone(format string, tasks []Task) string {
	var done, total int64
	for _, task := range tasks {
		done, total = done+task.Done, total+task.Total
	}
	if total <= 0 {
		return ""
	}
	return fmt.Sprintf(format, min(100*done/total, 100))
}

// reshards include the moves of unsharded collections, which work in the same way.
func (s *Survey) reshards() (operations []Operation) {
	tasks, phases := s.tasks(Reshard), make(ByCollection[string])
	for namespace := range tasks {
		phases[namespace] = "running"
	}
	for _, c := range s.Sharded() {
		if c.Sharding.Resharding != "" {
			phases[c.Namespace] = c.Sharding.Resharding
		}
	}
	for _, namespace := range sortedNamespaces(phases) {
		progress := phases[namespace] + percentDone(", about %d%% of the documents copied", tasks[namespace])
		operations = append(operations, Operation{Reshard, namespace.String(), progress, s.halted(slices.Concat(s.Down, shardsOf(tasks[namespace]))...)})
	}
	return operations
}

// migrations are the ranges that are moving, and the chunks that must move to their zones.
func (s *Survey) migrations() (operations []Operation) {
	tasks := s.tasks(Migration)
	for _, c := range s.Sharded() {
		var progress, shards []string
		for _, task := range tasks[c.Namespace] {
			progress, shards = append(progress, "a range is moving from "+task.Shard+" to "+task.Object), append(shards, task.Shard, task.Object)
		}
		stuck := s.halted(shards...)
		if n := s.Misplaced.Value[c.Namespace]; n > 0 {
			progress = append(progress, wording.Count(n, "chunk")+" left to move into zones"+s.inWindow())
			if len(shards) == 0 && !s.Applying[c.Namespace] {
				stuck = cmp.Or(s.blocker(c).reason, s.halted(sortedKeys(s.Chunks.Value[c.Namespace])...))
			}
		}
		if len(progress) > 0 {
			operations = append(operations, Operation{Migration, c.Namespace.String(), strings.Join(progress, "; "), stuck})
		}
	}
	return operations
}

func (s *Survey) indexBuilds() (operations []Operation) {
	tasks := s.tasks(IndexBuild)
	for _, namespace := range sortedNamespaces(tasks) {
		byName := make(map[string][]Task)
		for _, task := range tasks[namespace] {
			byName[task.Object] = append(byName[task.Object], task)
		}
		for _, name := range sortedKeys(byName) {
			shards := shardsOf(byName[name])
			progress := "building " + name + " on " + wording.List(shards) + percentDone(", %d%% through the present phase", byName[name])
			operations = append(operations, Operation{IndexBuild, namespace.String(), progress, cmp.Or(s.halted(shards...), s.missingVoter(shards))})
		}
	}
	return operations
}

// missingVoter finds a member that an index build would wait for.
func (s *Survey) missingVoter(shards []string) string {
	for _, set := range s.Sets {
		down := set.Hosts(catalog.SetMember.IsVoter, catalog.SetMember.HoldsData, func(m catalog.SetMember) bool { return m.Status.Down })
		if len(down) > 0 && slices.Contains(shards, set.Shard) {
			return "by default a build waits for every voting member, and " + down[0] + " is down"
		}
	}
	return ""
}

// obstacle is what keeps the balancer from its work, and how to remove it.
type obstacle struct{ reason, remedy string }

func (s *Survey) balancerObstacle() obstacle {
	switch {
	case s.Balancer.Fault != "" || s.ChunkSize.Unreadable:
		return obstacle{"the balancer cannot read its settings", "Repair them with mongoshard_balancer or mongoshard_chunk_size"}
	case s.Balancer.Stopped:
		return obstacle{"the balancer is stopped", "Set enabled = true on mongoshard_balancer, or run mongoshard_rebalance"}
	}
	return obstacle{}
}

// blocker is zero if the balancer is free to move the collection's chunks.
func (s *Survey) blocker(c catalog.CollectionState) obstacle {
	if c.Sharding.Paused && !s.Applying[c.Namespace] {
		return obstacle{"balancing is paused for " + c.Namespace.String(), "Set balancing = true on its mongoshard_collection"}
	}
	return s.balancerObstacle()
}

func (s *Survey) inWindow() string {
	if windows := s.Windows(); len(windows) > 0 {
		return ", in the balancer's window (" + wording.List(windows) + ")"
	}
	return ""
}

// Windows words the times at which the balancer may run. None means always.
func (s *Survey) Windows() []string {
	windows := []string{}
	for _, window := range s.Balancer.Windows() {
		windows = append(windows, window.String())
	}
	return windows
}
