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
func planCollection(wanted collectionSpec, seen *collectionSpec, now catalog.CollectionState) (plan.Plan, error) {
	var p plan.Plan
	if err := alignTimeSeries(&p, wanted, seen, now); err != nil {
		return p, err
	}
	now.TimeSeries = wanted.TimeSeries
	var err error
	switch {
	case now.Sharding == nil:
		err = firstSharding(&p, wanted, now)
	case now.Sharding.Resharding != "":
		awaitResharding(&p, now)
		return p, wanted.checkConsent(now)
	case !now.ShardedOn(wanted.Key) && seen != nil && !now.ShardedOn(seen.Key):
		err = plan.Owner{Resource: "collection", ID: now.Namespace.String()}.Unseen(false, "key", "the shard key "+now.Sharding.Key.String())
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
	if now.Sharding != nil && !now.Balancing() && (seen == nil || seen.Balancing) {
		return p, plan.Owner{Resource: "collection", ID: now.Namespace.String()}.Unseen(seen == nil, "balancing", "balancing paused for this collection")
	}
	placement.SetBalancing(&p, now, wanted.Balancing)
	return p, nil
}

func firstSharding(p *plan.Plan, wanted collectionSpec, now catalog.CollectionState) error {
	if err := wanted.CheckContents(now.Contents); err != nil {
		return err
	}
	if zones := now.Topology.Zones(); now.Contents.HasDocuments && len(zones) > 0 && len(now.Ranges) == 0 && wanted.InitialRanges == nil {
		return plan.Refuse("initial_zone_ranges", "Zones must be decided before sharding "+now.Namespace.String(),
			"The collection has documents and the cluster has zones (%s). Within seconds of sharding, the balancer would carry documents to any shard. Give the collection's ranges in initial_zone_ranges, or write initial_zone_ranges = {} if it has none.",
			wording.List(zones))
	}
	if now.Contents.HasDocuments {
		p.Then(supportKey(wanted, now)...)
	}
	if err := prepareRanges(p, wanted, now); err != nil {
		return err
	}

	step := plan.Admin("shard "+now.Namespace.String(), plan.Field("shardCollection", now.Namespace.String()), plan.Field("key", wanted.Key.BSON()))
	if wanted.Unique {
		step.Command = append(step.Command, plan.Field("unique", true))
	}
	if now.Contents.Collated {
		step.Command = append(step.Command, simpleCollation)
	}
	if wanted.TimeSeries != nil && !now.Contents.Exists {
		step.Command = append(step.Command, plan.Field("timeseries", wanted.TimeSeries))
	}
	if now.Contents.HasDocuments && wanted.Balancing {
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
			p.NeedsAndWarns(plan.Refuse("key", "Zone ranges do not fit the key of "+now.Namespace.String(),
				"The range %s of zone %q is not a full bound on %s, so the server would refuse to shard. Import the ranges as mongoshard_zone_ranges with this key and apply that first, or remove them.",
				stored.Describe(stored.Fields), stored.Zone, wanted.Key))
			return nil
		}
		ranges = append(ranges, stored.ZoneRange)
	}
	keyspace.SortZoneRanges(ranges)
	ranges = slices.CompactFunc(ranges, placement.SameZoneRange)
	if a, b, found := keyspace.FirstOverlap(ranges); found {
		return plan.Refuse("initial_zone_ranges", "Zone ranges overlap on "+now.Namespace.String(),
			"%s and %s overlap, and one of them is on the cluster already. Make initial_zone_ranges agree with the cluster's ranges, or remove those.",
			placement.DescribeRange(wanted.Key, a), placement.DescribeRange(wanted.Key, b))
	}
	if err := placement.CheckTimeBounds("key", now.TimeSeries, wanted.Key, ranges); err != nil {
		return err
	}
	missing := placement.DiffRanges(wanted.Key, ranges, now).Add
	p.Needs(placement.MissingZone(now.Topology, "initial_zone_ranges", missing))
	p.Then(placement.AddRanges(wanted.Key, missing, now)...)
	p.Then(placement.RemoveRanges(misfiled)...)
	return placement.CheckFieldOrder(p, "initial_zone_ranges", wanted.Key, keyspace.Boundaries(missing), now)
}
