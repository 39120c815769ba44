package collection

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// collectionSpec is how a collection should be. Its Key is nil if it is not to be sharded.
type collectionSpec struct {
	catalog.ShardKey
	Options   collectionOptions
	Balancing bool
	// ChangeKeyFrom is the one key that may be replaced or removed.
	ChangeKeyFrom keyspace.Key
	// InitialRanges are sorted. Nil means not given; empty means none.
	InitialRanges []keyspace.ZoneRange
	// PartialRanges means that there are more, whose bounds are not known until apply.
	PartialRanges bool
	// Shard is where an unsharded collection belongs, if that matters. MoveFrom is the one shard that its documents may leave.
	Shard, MoveFrom string
}

// collectionState is what was observed of a collection.
type collectionState struct {
	catalog.CollectionState
	// DeclaredIndexes are those of the mongoshard_index resources that have been planned so far.
	DeclaredIndexes []catalog.Index
	Exposure        exposure
	// Duplicates counts the key's values that some of the first documents share. It is read for a new unique key.
	Duplicates catalog.Count
	// MatchesIndexesByOrder is read for the first key of a collection that was moved.
	MatchesIndexesByOrder bool
}

// CheckOptions refuses a key that cannot go with the collection's options.
func (s collectionSpec) CheckOptions() error {
	if err := s.refuse(s.OptionFaults()); err != nil {
		return err
	}
	return placement.CheckTimeBounds("initial_zone_ranges", s.TimeSeries, s.Key, s.InitialRanges)
}

// checkContents refuses a key that the collection cannot take, with the indexes that it has or is about to get.
func (s collectionSpec) checkContents(now collectionState) error {
	if err := s.refuse(s.ContentFaults(now.Contents)); err != nil {
		return err
	}
	if now.Duplicates.Documents > 0 {
		return plan.Refuse("unique", "Invalid shard key for "+s.Namespace.String(), "Documents share their values of %s. Remove the duplicates first, or remove unique.", wording.List(s.Key.Names()))
	}
	for _, index := range now.DeclaredIndexes {
		index = resolveOn(now.CollectionState, index)
		if err := cmp.Or(s.refuse(s.UniquenessFaults(index)), checkBesideKeyIndex(index, s.ShardKey, now.CollectionState)); err != nil {
			return err
		}
	}
	return nil
}

func (s collectionSpec) refuse(faults []catalog.KeyFault) error {
	refusals := make([]error, len(faults))
	for i, fault := range faults {
		refusals[i] = plan.Refuse(fault.Option, "Invalid shard key for "+s.Namespace.String(), "%s", fault.Detail)
	}
	return errors.Join(refusals...)
}

// planCollection plans to create a collection, or to bring one in line.
func planCollection(wanted collectionSpec, now collectionState) (plan.Plan, error) {
	var p plan.Plan
	if now.Contents.View {
		return p, plan.Refuse("namespace", now.Namespace.String()+" is a view", "Manage the collection that it reads from.")
	}
	if err := alignOptions(&p, wanted, now); err != nil {
		return p, err
	}
	afterOptions := len(p.Stages)
	now.CollectionState = wanted.applyOptions(now.CollectionState)
	if p.Rewrites = !now.Contents.Exists || !now.key().Equal(wanted.Key); p.Rewrites {
		p.Changes = []plan.Fact{plan.ChunksChange(now.Namespace)}
	}
	if p.Rewrites && len(wanted.InitialRanges) > 0 {
		p.Changes = append(p.Changes, plan.RangesStored(now.Namespace))
	}
	var err error
	switch {
	case now.Resharding() != "":
		awaitResharding(&p, now.CollectionState)
		err = wanted.checkConsent(now)
	case wanted.Key != nil:
		err = planKey(&p, wanted, now)
	case now.Sharding != nil:
		err = removeKey(&p, wanted, now)
	default:
		err = moveCollection(&p, wanted, now.CollectionState)
	}
	// Only once a collection exists does the catalog say where it is, and how a time series is stored.
	if !now.Contents.Exists && afterOptions < len(p.Stages) {
		p.Stages[afterOptions].ReadBackFirst = true
	}
	return p, err
}

// key is nil unless the collection is sharded.
func (s collectionState) key() keyspace.Key {
	if s.Sharding == nil {
		return nil
	}
	return s.Sharding.Key
}

func planKey(p *plan.Plan, wanted collectionSpec, now collectionState) (err error) {
	switch {
	case now.Sharding == nil:
		err = cmp.Or(wanted.checkContents(now), checkIndexesSurvive(wanted, now), firstSharding(p, wanted, now.CollectionState))
	case !now.ShardedOn(wanted.Key):
		err = changeKey(p, wanted, now)
	case now.Sharding.Unique != wanted.Unique:
		err = plan.Refuse("unique", "Cannot change unique on "+now.Namespace.String(),
			"The collection is sharded with unique = %t, and the server cannot change that in place. Set unique = %[1]t; a separate unique index that starts with the key's fields has the same effect.",
			now.Sharding.Unique)
	default:
		p.Then(supportKey(wanted, now.CollectionState)...)
	}
	if err == nil && now.Balancing() != wanted.Balancing {
		placement.SetBalancing(p, now.CollectionState, wanted.Balancing)
	}
	return err
}

func firstSharding(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	if zones := now.Topology.Zones(); now.Contents.HasDocuments() && len(zones) > 0 && len(now.Ranges) == 0 && wanted.InitialRanges == nil {
		return plan.Refuse("initial_zone_ranges", "Zones must be decided before sharding "+now.Namespace.String(),
			"The collection has documents and the cluster has zones (%s). Within seconds of sharding, the balancer would carry documents to any shard. Give the collection's ranges in initial_zone_ranges, or write initial_zone_ranges = {} if it has none.",
			wording.List(zones))
	}
	if now.Contents.HasDocuments() || !serverCanIndex(wanted.Key, now.Contents) {
		p.Then(supportKey(wanted, now)...)
	}
	if err := prepareRanges(p, wanted, now); err != nil {
		return err
	}

	step := plan.Admin("shard "+now.Namespace.String(), plan.Field("shardCollection", now.Namespace.String()), plan.Field("key", wanted.Key.BSON()))
	if wanted.Unique {
		step.Command = append(step.Command, plan.Field("unique", true))
	}
	if now.Contents.Collated() {
		step.Command = append(step.Command, plan.Field("collation", catalog.SimpleCollation))
	}
	if now.Contents.HasDocuments() && wanted.Balancing {
		step = step.WithWarning("Data will move between shards for "+now.Namespace.String(),
			"Once it is sharded on %s, the balancer spreads the collection (%s) over the shards that its zones allow.", wanted.Key, now.Contents.Size)
	}
	p.AfterReadBack(step)
	return nil
}

// prepareRanges has every zone range in place before the first chunk exists.
func prepareRanges(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	ranges := slices.Clone(wanted.InitialRanges)
	var misfiled []catalog.StoredRange
	for _, stored := range now.Ranges {
		switch {
		case now.Fits(stored, wanted.Key):
		case now.TimeSeries != nil && (now.SingleNamespace || stored.Namespace != now.Stored().String()) && stored.Fields.Equal(wanted.Key.Ranged()):
			// Made before the time series existed, so under names that the balancer ignores.
			misfiled = append(misfiled, stored)
		default:
			p.Needs(plan.Refuse("key", "Zone ranges do not fit the key of "+now.Namespace.String(),
				"The range %s of zone %q is not a full bound on %s, so the server would refuse to shard. Import the ranges as mongoshard_zone_ranges with this key and apply that first, or remove them.",
				stored.Describe(stored.Fields), stored.Zone, wanted.Key))
			return nil
		}
		ranges = append(ranges, stored.ZoneRange)
	}
	keyspace.SortZoneRanges(ranges)
	ranges = slices.CompactFunc(ranges, sameOrUnknownZone)
	if a, b, found := keyspace.FirstOverlap(ranges); found {
		return plan.Refuse("initial_zone_ranges", "Zone ranges overlap on "+now.Namespace.String(),
			"%s and %s overlap, and one of them is on the cluster already. Make initial_zone_ranges agree with the cluster's ranges, or remove those.",
			placement.DescribeRange(wanted.Key, a), placement.DescribeRange(wanted.Key, b))
	}
	if err := placement.CheckTimeBounds("key", now.TimeSeries, wanted.Key, ranges); err != nil {
		return err
	}
	missing := placement.DiffRanges(wanted.Key, ranges, now).Add
	p.Needs(placement.MissingZones(now.Topology, "initial_zone_ranges", missing)...)
	first, second := placement.AddRanges(wanted.Key, missing, now), placement.RemoveRanges(misfiled)
	// One namespace cannot have ranges on two sets of fields.
	if now.SingleNamespace {
		first, second = second, first
	}
	p.Then(first...)
	p.Then(second...)
	return placement.CheckFieldOrder(p, "initial_zone_ranges", wanted.Key, keyspace.Boundaries(missing), now)
}

// sameOrUnknownZone takes a zone that is not known until apply to be the stored one.
func sameOrUnknownZone(a, b keyspace.ZoneRange) bool {
	return a.CompareMeaning(b.Range) == 0 && (a.Zone == b.Zone || a.Zone == "" || b.Zone == "")
}

// rangesInForce are those under which the collection's documents are about to get or lose its key, or nil if they are not.
func (s collectionSpec) rangesInForce(now catalog.CollectionState) *placement.Declared {
	if s.unshards(now) && now.Contents.HasDocuments() {
		return &placement.Declared{}
	}
	if s.Key == nil || !now.Contents.HasDocuments() || now.Sharding != nil && !s.reshards(now) {
		return nil
	}
	ranges := slices.Clone(s.InitialRanges)
	for _, stored := range now.Ranges {
		if now.Sharding == nil {
			ranges = append(ranges, stored.ZoneRange)
		}
	}
	keyspace.SortZoneRanges(ranges)
	return &placement.Declared{Key: s.Key, Ranges: slices.CompactFunc(ranges, sameOrUnknownZone), Partial: s.PartialRanges}
}

// reshards reports whether reaching the key takes a reshard that has not begun.
func (s collectionSpec) reshards(now catalog.CollectionState) bool {
	return s.Key != nil && now.Sharding != nil && now.Resharding() == "" && !s.Key.HasPrefix(now.Sharding.Key)
}

// unshards reports whether the key is to be removed, which has not begun.
func (s collectionSpec) unshards(now catalog.CollectionState) bool {
	return s.Key == nil && now.Sharding != nil && now.Resharding() == ""
}

// moves reports whether an unsharded collection is not on its shard yet.
func (s collectionSpec) moves(now catalog.CollectionState) bool {
	return s.Shard != "" && now.Sharding == nil && now.Shard != s.Shard
}
