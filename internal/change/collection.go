package change

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// CollectionSpec is how a collection should be sharded.
type CollectionSpec struct {
	Namespace  keyspace.Namespace
	Key        keyspace.Key
	Unique     bool
	Balancing  bool
	TimeSeries *keyspace.TimeSeries
	// ChangeKeyFrom is the one key that may be replaced.
	ChangeKeyFrom keyspace.Key
	// InitialRanges are sorted. Nil means not given; empty means none.
	InitialRanges []keyspace.ZoneRange
}

// CheckOptions refuses a key that cannot go with the collection's options.
func (s CollectionSpec) CheckOptions() error {
	if s.Unique && s.Key.IsHashed() {
		return s.invalid("unique", "A hashed index cannot be unique. Remove unique, and enforce uniqueness with a separate ranged index that starts with the key's fields.")
	}
	if s.Unique && s.TimeSeries != nil {
		return s.invalid("unique", "A time series cannot have a unique index. Remove unique.")
	}
	if err := s.TimeSeries.CheckKey(s.Key); err != nil {
		return s.invalid("key", "%s.", err)
	}
	return checkTimeBounds("initial_zone_ranges", s.TimeSeries, s.Key, s.InitialRanges)
}

// CheckContents refuses a key that the existing collection cannot take.
func (s CollectionSpec) CheckContents(contents Contents) error {
	if contents.View {
		return s.invalid("namespace", "It is a view. Shard the collection that it reads from.")
	}
	if contents.Capped {
		return s.invalid("namespace", "It is a capped collection, which cannot be sharded. Copy it to an ordinary collection with a TTL index.")
	}
	var refusals []error
	for _, index := range contents.Indexes {
		if index.breaksUniqueness(s.Key) {
			refusals = append(refusals, s.invalid("key",
				"The unique index %q on %s does not start with the key's fields, so shards could not enforce it. Drop the index, or choose a key that it starts with:\n\n  key = %s",
				index.Name, index.Key, index.Key.Ranged().HCL()))
		}
		if s.Unique && index.covers(s.Key) && index.Key.Equal(s.Key) && !index.Unique && !index.isID() {
			refusals = append(refusals, s.invalid("unique",
				"The key's index %q is not unique. Convert it with collMod, drop it so that a unique one is built, or remove unique.", index.Name))
		}
	}
	return errors.Join(refusals...)
}

func (s CollectionSpec) invalid(attribute, format string, args ...any) *Refusal {
	return Refuse(attribute, "Invalid shard key for "+s.Namespace.String(), format, args...)
}

// Collection plans to shard a collection, or to bring a sharded one in line.
func Collection(wanted CollectionSpec, seen *CollectionSpec, now CollectionState) (Plan, error) {
	var plan Plan
	if err := plan.alignTimeSeries(wanted, seen, now); err != nil {
		return plan, err
	}
	now.TimeSeries = wanted.TimeSeries
	var err error
	switch {
	case now.Sharding == nil:
		err = plan.shard(wanted, now)
	case now.Sharding.Resharding != "":
		plan.awaitResharding(now)
		return plan, wanted.checkConsent(now)
	case !now.ShardedOn(wanted.Key) && seen != nil && !now.ShardedOn(seen.Key):
		err = owner{"collection", now.Namespace.String()}.unseen(false, "key", "the shard key "+now.Sharding.Key.String())
	case !now.ShardedOn(wanted.Key):
		err = plan.changeKey(wanted, now)
	case now.Sharding.Unique != wanted.Unique:
		err = Refuse("unique", "Cannot change unique on "+now.Namespace.String(),
			"The collection is sharded with unique = %t, and the server cannot change that in place. Set unique = %[1]t; a separate unique index that starts with the key's fields has the same effect.",
			now.Sharding.Unique)
	default:
		plan.Then(supportKey(wanted, now)...)
	}
	if err != nil || now.Balancing() == wanted.Balancing {
		return plan, err
	}
	if now.Sharding != nil && !now.Balancing() && (seen == nil || seen.Balancing) {
		return plan, owner{"collection", now.Namespace.String()}.unseen(seen == nil, "balancing", "balancing paused for this collection")
	}
	plan.setBalancing(now, wanted.Balancing)
	return plan, nil
}

func (p *Plan) shard(wanted CollectionSpec, now CollectionState) error {
	if err := wanted.CheckContents(now.Contents); err != nil {
		return err
	}
	if zones := now.Topology.Zones(); now.Contents.HasDocuments && len(zones) > 0 && len(now.Ranges) == 0 && wanted.InitialRanges == nil {
		return Refuse("initial_zone_ranges", "Zones must be decided before sharding "+now.Namespace.String(),
			"The collection has documents and the cluster has zones (%s). Within seconds of sharding, the balancer would carry documents to any shard. Give the collection's ranges in initial_zone_ranges, or write initial_zone_ranges = {} if it has none.",
			list(zones))
	}
	if now.Contents.HasDocuments {
		p.Then(supportKey(wanted, now)...)
	}
	if err := p.prepareRanges(wanted, now); err != nil {
		return err
	}

	step := admin("shard "+now.Namespace.String(), field("shardCollection", now.Namespace.String()), field("key", wanted.Key.BSON()))
	if wanted.Unique {
		step.Command = append(step.Command, field("unique", true))
	}
	if now.Contents.Collated {
		step.Command = append(step.Command, simpleCollation)
	}
	if wanted.TimeSeries != nil && !now.Contents.Exists {
		step.Command = append(step.Command, field("timeseries", wanted.TimeSeries))
	}
	if now.Contents.HasDocuments && wanted.Balancing {
		step = step.warning("Data will move between shards for "+now.Namespace.String(),
			"Once it is sharded on %s, the balancer spreads the collection (%s) over the shards that its zones allow.", wanted.Key, now.Contents.Size)
	}
	p.AfterReadBack(step)
	return nil
}

// prepareRanges has every zone range in place before the first chunk exists.
func (p *Plan) prepareRanges(wanted CollectionSpec, now CollectionState) error {
	ranges := slices.Clone(wanted.InitialRanges)
	var misfiled []StoredRange
	for _, stored := range now.Ranges {
		switch {
		case now.Fits(stored, wanted.Key):
		case stored.Namespace != now.Stored().String() && stored.Fields.Equal(wanted.Key.Ranged()):
			// Made before the time series existed, so under a name that the balancer ignores.
			misfiled = append(misfiled, stored)
		default:
			p.NeedsAndWarns(Refuse("key", "Zone ranges do not fit the key of "+now.Namespace.String(),
				"The range %s of zone %q is not a full bound on %s, so the server would refuse to shard. Import the ranges as mongoshard_zone_ranges with this key and apply that first, or remove them.",
				stored.Describe(stored.Fields), stored.Zone, wanted.Key))
			return nil
		}
		ranges = append(ranges, stored.ZoneRange)
	}
	keyspace.SortZoneRanges(ranges)
	ranges = slices.CompactFunc(ranges, sameZoneRange)
	if a, b, found := keyspace.FirstOverlap(ranges); found {
		return Refuse("initial_zone_ranges", "Zone ranges overlap on "+now.Namespace.String(),
			"%s and %s overlap, and one of them is on the cluster already. Make initial_zone_ranges agree with the cluster's ranges, or remove those.",
			describeRange(wanted.Key, a), describeRange(wanted.Key, b))
	}
	if err := checkTimeBounds("key", now.TimeSeries, wanted.Key, ranges); err != nil {
		return err
	}
	missing := diffRanges(wanted.Key, ranges, now).add
	p.Needs(now.Topology.lacksZones("initial_zone_ranges", missing))
	p.Then(addRanges(wanted.Key, missing, now)...)
	p.Then(removeRanges(misfiled)...)
	return p.checkFieldOrder("initial_zone_ranges", wanted.Key, keyspace.Boundaries(missing), now)
}

func describeRange(key keyspace.Key, r keyspace.ZoneRange) string {
	if r.Label != "" {
		return fmt.Sprintf("%q", r.Label)
	}
	return fmt.Sprintf("%s (zone %s)", r.Describe(key), r.Zone)
}
