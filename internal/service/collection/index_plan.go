package collection

import (
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// indexState is what was observed of one named index.
type indexState struct {
	catalog.CollectionState
	Name     string
	Siblings declared
	// These are read only if the index is about to change.
	Exposure exposure
	// Duplicates and Arrays count, among the first documents, what would fail the build.
	Duplicates, Arrays catalog.Count
}

// expect takes a collection that does not exist yet to be as its own resource declares it.
func (s *indexState) expect(siblings declared) {
	s.Siblings = siblings
	if spec := siblings.Collection; spec != nil && !s.Contents.Exists {
		s.CollectionState = spec.applyOptions(s.CollectionState)
	}
}

// copies is the index as each shard that has finished it defines it.
func (s indexState) copies() []catalog.Index { return s.Contents.Copies(catalog.Named(s.Name)) }

func (s indexState) anyCopy(test func(catalog.Index) bool) bool {
	return slices.ContainsFunc(s.copies(), test)
}

// has reports whether every shard has the index as it is wanted.
func (s indexState) has(wanted catalog.Index) bool {
	return s.Contents.IsUniform(s.Name) && s.copies()[0].Same(wanted)
}

// isSettled is false while the shards differ, or a change is unfinished.
func (s indexState) isSettled() bool {
	return s.Contents.IsUniform(s.Name) && !s.copies()[0].PrepareUnique && len(s.standIns()) == 0
}

// resolve fills in what the configuration leaves to the index that is there, or to the collection.
func (s indexState) resolve(wanted catalog.Index) catalog.Index {
	released := slices.DeleteFunc(slices.Clone(s.Siblings.Released), func(i catalog.Index) bool {
		return i.Name != s.Name && !i.NormalKey().Equal(wanted.NormalKey())
	})
	former := slices.Concat(s.copies(), s.Contents.Copies(s.isStandIn), released)
	if len(former) > 0 && (wanted.Collation.IsZero() || wanted.Collation.Matches(former[0].Collation)) {
		wanted.Collation = former[0].Collation
	}
	// Extended JSON from jsonencode has lost the order of embedded fields, which a comparison depends on.
	if len(former) > 0 && keyspace.SameDocument(wanted.PartialFilter, former[0].PartialFilter) {
		wanted.PartialFilter = former[0].PartialFilter
	}
	if wanted.Collation.IsZero() && takesCollation(wanted.Key) {
		wanted.Collation = s.Contents.Collation
	}
	wanted.Collation = wanted.Collation.OrSimple()
	return wanted
}

// planIndex plans one index on every shard that holds the collection.
func planIndex(wanted catalog.Index, now indexState) (plan.Plan, error) {
	var p plan.Plan
	wanted = now.resolve(wanted)
	if !now.has(wanted) {
		if err := now.checkIndex(&p, wanted); err != nil {
			return p, err
		}
		if err := changeIndex(&p, wanted, now); err != nil {
			return p, err
		}
	}
	for _, name := range now.standIns() {
		p.AfterReadBack(dropIndex(now.Namespace, name))
	}
	return p, nil
}

func changeIndex(p *plan.Plan, wanted catalog.Index, now indexState) error {
	if slices.ContainsFunc(now.Contents.Builds(catalog.Named(wanted.Name)), func(i catalog.Index) bool { return !i.Same(wanted) }) {
		p.Waiting = "an earlier build of the index " + wanted.Name
		p.Warn(fmt.Sprintf("Index %s is being built on %s", wanted.Name, now.Namespace), "That build has another definition. Apply waits for it to end; to stop it, drop the index.")
		return nil
	}
	switch obsolete, copies := now.obsolete(p, wanted), now.copies(); {
	case len(obsolete) > 0:
		return replaceIndex(p, wanted, obsolete, now)
	case len(copies) == 0:
		p.Then(now.buildNew(wanted))
		return now.checkRoom(wanted, 1)
	case !now.Contents.OnEveryShard(wanted.Name):
		// The server refuses to migrate between shards whose copies differ in any option.
		p.Then(buildIndex(copies[0], now.CollectionState).WithHazards(now.hazards(wanted)...))
	default:
		return adjustIndex(p, wanted, now)
	}
	return nil
}

// adjustIndex makes the changes that need no build.
func adjustIndex(p *plan.Plan, wanted catalog.Index, now indexState) error {
	modify := func(reason, option string, value bool) plan.Step {
		return modifyIndex(now.Namespace, wanted.Name, reason, plan.Field(option, value))
	}
	allowDuplicates := modify("let "+wanted.Name+" take duplicates again", "prepareUnique", false)
	// What can fail goes first, so that a failure leaves the index as it was.
	if wanted.Unique && now.anyCopy(func(i catalog.Index) bool { return !i.Unique }) {
		convert := modify("make "+wanted.Name+" unique", "unique", true)
		convert.Undo = []plan.Step{allowDuplicates}
		if now.Contents.HasDocuments() {
			convert = convert.WithWarning(fmt.Sprintf("Index %s will be made unique on %s", wanted.Name, now.Namespace),
				"It refuses new duplicates at once, and is then read in full (%s). If it holds any, it is left as it was.", now.Contents.Size)
		}
		if now.anyCopy(func(i catalog.Index) bool { return !i.Unique && !i.PrepareUnique }) {
			p.Then(modify("have "+wanted.Name+" refuse new duplicates", "prepareUnique", true))
		}
		p.Then(convert)
	} else if now.anyCopy(func(i catalog.Index) bool { return i.PrepareUnique }) {
		p.Then(allowDuplicates)
	}
	if now.anyCopy(func(i catalog.Index) bool { return !i.SameExpiry(wanted) }) {
		p.Then(modifyIndex(now.Namespace, wanted.Name, "change the expiry of "+wanted.Name, plan.Field("expireAfterSeconds", *wanted.ExpireAfterSeconds)).WithHazards(now.hazards(wanted)...))
	}
	if now.anyCopy(func(i catalog.Index) bool { return i.Hidden != wanted.Hidden }) {
		p.Then(modify("hide or show "+wanted.Name, "hidden", wanted.Hidden))
	}
	if wanted.Hidden && now.needsForKey(wanted.Name) {
		return now.refuseLastKeyIndex(wanted.Name)
	}
	return nil
}

func (s indexState) hazards(index catalog.Index) []plan.Hazard {
	return expiryHazards(index.Expiry(), s.Namespace, s.Exposure)
}

// buildNew builds an index that nothing relies on yet, so it is dropped if any shard fails.
func (s indexState) buildNew(index catalog.Index) plan.Step {
	step, drop := buildIndex(index, s.CollectionState).WithHazards(s.hazards(index)...), dropIndex(s.Namespace, index.Name)
	step.Undo = []plan.Step{drop}
	// Any other build may go on, for the next apply to join. This one would start deleting with no resource to show it.
	if index.ExpireAfterSeconds != nil {
		step.Abort = &drop
	}
	return step
}

// planIndexDestroy plans to drop an index, unless it is to be kept. onDestroy may be empty.
func planIndexDestroy(onDestroy string, now indexState) (p plan.Plan) {
	isOwn := func(i catalog.Index) bool { return i.Name == now.Name || now.isStandIn(i) }
	names := now.Contents.IndexNames(isOwn)
	summary := fmt.Sprintf("Index %s stays on %s", now.Name, now.Namespace)
	switch {
	case len(names) == 0:
		return p
	case onDestroy == plan.Keep:
		p.Warn(summary, `Terraform stops managing it, as on_destroy is "keep".`)
	case now.needsForKey(names...):
		p.Warn(summary, "It is the only index that supports the shard key %s.", now.Sharding.Key)
	case onDestroy == "" && now.Contents.HasDocuments() && slices.ContainsFunc(now.Contents.Copies(isOwn), func(i catalog.Index) bool { return i.Unique }):
		p.Warn(summary, `It is unique and the collection has documents, so it goes only if the same index is declared under another name. To drop it, first apply on_destroy = "drop".`)
	case onDestroy == "" && now.anyCopy(func(i catalog.Index) bool { return len(i.Unexpressed) > 0 }):
		p.Warn(summary, `It has options that this resource could not give it again. To drop it, first apply on_destroy = "drop".`)
	default:
		for _, name := range names {
			p.Then(now.dropForGood(name))
		}
		return p
	}
	if now.Contents.OnEveryShard(now.Name) {
		for _, name := range now.standIns() {
			p.Then(dropIndex(now.Namespace, name))
		}
	}
	return p
}

// dropForGood drops an index that nothing stands in for.
func (s indexState) dropForGood(name string) plan.Step {
	step := dropIndex(s.Namespace, name)
	if !s.Contents.HasDocuments() {
		return step
	}
	loss := "Queries that use it may scan the collection (%s) instead."
	if slices.ContainsFunc(s.Contents.Copies(catalog.Named(name)), func(i catalog.Index) bool { return i.Unique }) {
		loss += " Duplicates can be written while it is gone."
	}
	return step.WithWarning(fmt.Sprintf("Index %s will be dropped from %s", name, s.Namespace), loss, s.Contents.Size)
}
