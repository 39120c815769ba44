package collection

import (
	"errors"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/service/placement"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// collectionSpec is how a collection should be sharded.
type collectionSpec struct {
	catalog.ShardKey
	Balancing bool
	// ChangeKeyFrom is the one key that may be replaced.
	ChangeKeyFrom keyspace.Key
	// InitialRanges are sorted. Nil means not given; empty means none.
	InitialRanges []keyspace.ZoneRange
	// PartialRanges means that there are more, whose bounds are not known until apply.
	PartialRanges bool
}

// CheckOptions refuses a key that cannot go with the collection's options.
func (s collectionSpec) CheckOptions() error {
	if err := s.refuse(s.OptionFaults()); err != nil {
		return err
	}
	return placement.CheckTimeBounds("initial_zone_ranges", s.TimeSeries, s.Key, s.InitialRanges)
}

// CheckContents refuses a key that the existing collection cannot take.
func (s collectionSpec) CheckContents(contents catalog.Contents) error {
	return s.refuse(s.ContentFaults(contents))
}

func (s collectionSpec) refuse(faults []catalog.KeyFault) error {
	refusals := make([]error, len(faults))
	for i, fault := range faults {
		refusals[i] = plan.Refuse(fault.Option, "Invalid shard key for "+s.Namespace.String(), "%s", fault.Detail)
	}
	return errors.Join(refusals...)
}

// planCollection plans to shard a collection, or to bring a sharded one in line.
func planCollection(wanted collectionSpec, now catalog.CollectionState) (plan.Plan, error) {
	var p plan.Plan
	if err := alignTimeSeries(&p, wanted, now); err != nil {
		return p, err
	}
	now.TimeSeries = wanted.TimeSeries
	if p.Rewrites = !now.ShardedOn(wanted.Key); p.Rewrites {
		p.Changes = []plan.Fact{plan.ChunksChange(now.Namespace)}
	}
	if p.Rewrites && len(wanted.InitialRanges) > 0 {
		p.Changes = append(p.Changes, plan.RangesStored(now.Namespace))
	}
	var err error
	switch {
	case now.Sharding == nil:
		err = firstSharding(&p, wanted, now)
	case now.Sharding.Resharding != "":
		awaitResharding(&p, now)
		return p, wanted.checkConsent(now)
	case !now.ShardedOn(wanted.Key):
		err = changeKey(&p, wanted, now)
	case now.Sharding.Unique != wanted.Unique:
		err = plan.Refuse("unique", "Cannot change unique on "+now.Namespace.String(),
			"The collection is sharded with unique = %t, and the server cannot change that in place. Set unique = %[1]t; a separate unique index that starts with the key's fields has the same effect.",
			now.Sharding.Unique)
	default:
		p.Then(supportKey(wanted, now)...)
	}
	if err != nil || now.Balancing() == wanted.Balancing {
		return p, err
	}
	placement.SetBalancing(&p, now, wanted.Balancing)
	return p, nil
}

func firstSharding(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	if err := wanted.CheckContents(now.Contents); err != nil {
		return err
	}
	if zones := now.Topology.Zones(); now.Contents.HasDocuments() && len(zones) > 0 && len(now.Ranges) == 0 && wanted.InitialRanges == nil {
		return plan.Refuse("initial_zone_ranges", "Zones must be decided before sharding "+now.Namespace.String(),
			"The collection has documents and the cluster has zones (%s). Within seconds of sharding, the balancer would carry documents to any shard. Give the collection's ranges in initial_zone_ranges, or write initial_zone_ranges = {} if it has none.",
			wording.List(zones))
	}
	if now.Contents.HasDocuments() {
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
		step.Command = append(step.Command, simpleCollation)
	}
	if wanted.TimeSeries != nil && !now.Contents.Exists {
		step.Command = append(step.Command, plan.Field("timeseries", wanted.TimeSeries))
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
		case stored.Namespace != now.Stored().String() && stored.Fields.Equal(wanted.Key.Ranged()):
			// Made before the time series existed, so under a name that the balancer ignores.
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
	p.Then(placement.AddRanges(wanted.Key, missing, now)...)
	p.Then(placement.RemoveRanges(misfiled)...)
	return placement.CheckFieldOrder(p, "initial_zone_ranges", wanted.Key, keyspace.Boundaries(missing), now)
}

// sameOrUnknownZone takes a zone that is not known until apply to be the stored one.
func sameOrUnknownZone(a, b keyspace.ZoneRange) bool {
	return a.CompareMeaning(b.Range) == 0 && (a.Zone == b.Zone || a.Zone == "" || b.Zone == "")
}

// rangesInForce are those under which the collection's documents are about to get its key, or nil if they are not.
func (s collectionSpec) rangesInForce(now catalog.CollectionState) *placement.Declared {
	if !now.Contents.HasDocuments() || now.Sharding != nil && !s.reshards(now) {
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
	return now.Sharding != nil && now.Sharding.Resharding == "" && !s.Key.HasPrefix(now.Sharding.Key)
}
