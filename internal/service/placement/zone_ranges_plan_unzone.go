package placement

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// countLimit bounds the index keys that are read to say how much a range holds.
const countLimit = 1_000_000

// freedBy lists the parts of former that no range of after names for any zone.
func freedBy(former, after []keyspace.ZoneRange) (freed []keyspace.ZoneRange) {
	for _, r := range former {
		for _, gap := range keyspace.Uncovered(r.Range, after) {
			freed = append(freed, keyspace.ZoneRange{Range: gap, Zone: r.Zone})
		}
	}
	return freed
}

// governing is those of the stored ranges that hold documents in a zone, which needs a sharded collection.
func governing(stored []catalog.StoredRange, now catalog.CollectionState) (ranges []keyspace.ZoneRange) {
	for _, r := range stored {
		if now.Sharding != nil && now.Fits(r, now.Sharding.Key) {
			ranges = append(ranges, r.ZoneRange)
		}
	}
	return ranges
}

// Zoned lists the key space that is in a zone, or was until a swap was interrupted.
func Zoned(now catalog.CollectionState) []keyspace.ZoneRange {
	stored := governing(now.Ranges, now)
	zoned := append(freedBy(recordedBySwaps(now), stored), stored...)
	keyspace.SortZoneRanges(zoned)
	return zoned
}

// UnzoneHazards has one for each freed range that holds documents. how completes "they would be ...", and is one of the terms.
func UnzoneHazards(attribute, how string, freed []keyspace.ZoneRange, now catalog.CollectionState) (hazards []plan.Hazard) {
	for _, r := range freed {
		if !now.HoldsDocuments(r.Range) {
			continue
		}
		key, held, zone := now.Sharding.Key, "documents", "the zone "+r.Zone
		if size := now.Sizes[r.Canonical()]; size.Documents >= countLimit {
			held = "at least " + size.String()
		} else if size.Documents > 0 {
			held = size.String()
		}
		if r.Zone == "" {
			zone = "a zone that an interrupted apply may have removed"
		}
		hazards = append(hazards, plan.Hazard{
			Effect:    plan.Unzone,
			Terms:     []string{now.Namespace.String(), key.String(), r.Canonical(), r.Zone, how},
			Attribute: attribute,
			Loss:      fmt.Sprintf("%s holds %s, in %s. They would be %s.", r.Describe(key), held, zone, how),
		})
	}
	return hazards
}

// FreedByReshard lists the zoned ranges whose documents the ranges on a new key cannot be
// shown to keep. Only the leading fields that both keys share say where a document will be.
func FreedByReshard(key keyspace.Key, ranges []keyspace.ZoneRange, now catalog.CollectionState) (freed []keyspace.ZoneRange) {
	old, shared := now.Sharding.Key, 0
	for shared < min(len(old), len(key)) && old[shared] == key[shared] {
		shared++
	}
	byZone := make(map[string][]keyspace.ZoneRange)
	for _, r := range ranges {
		byZone[r.Zone] = append(byZone[r.Zone], r)
	}
	for _, r := range Zoned(now) {
		reach, exact := r.Project(shared, key)
		// A range that names exactly these documents may also name them for another zone.
		keepers := slices.DeleteFunc(slices.Clone(keyspace.Overlapping(ranges, reach)), func(heir keyspace.ZoneRange) bool {
			return isFallback(heir) && heir.Zone != r.Zone && heir.Zone != "" && !reach.Covers(*heir.Fallback)
		})
		if !exact || shared == 0 {
			// A zone that is not known until apply may turn out to be the same.
			keepers = slices.Concat(byZone[r.Zone], byZone[""])
			keyspace.SortZoneRanges(keepers)
		}
		if len(keyspace.Uncovered(reach, keepers)) > 0 {
			freed = append(freed, r)
		}
	}
	return freed
}

// freed lists, in key order, the zoned key space whose documents may have to leave their zone unasked.
func (d RangeDiff) freed(now catalog.CollectionState) []keyspace.ZoneRange {
	freed := freedBy(Zoned(now), d.result)
	for _, absorbed := range d.absorbed(now) {
		freed = append(freed, absorbed...)
	}
	keyspace.SortZoneRanges(freed)
	return freed
}

// absorbed has, by the zone that it would get, the zoned key space that falls to a wider fallback range.
// Nothing in the configuration names those documents, so that is no clearer a wish than to leave them in no range.
func (d RangeDiff) absorbed(now catalog.CollectionState) map[string][]keyspace.ZoneRange {
	absorbed := make(map[string][]keyspace.ZoneRange)
	for _, r := range Zoned(now) {
		named := r.Range
		if i, found := keyspace.FindRange(d.former, r.Range); found && isFallback(d.former[i]) {
			named = *d.former[i].Fallback
		}
		for _, heir := range keyspace.Overlapping(d.result, r.Range) {
			if isFallback(heir) && heir.Zone != r.Zone && heir.Overlaps(r.Range) && !named.Covers(*heir.Fallback) {
				absorbed[heir.Zone] = append(absorbed[heir.Zone], keyspace.ZoneRange{Range: r.Clip(heir.Range), Zone: r.Zone})
			}
		}
	}
	return absorbed
}

func (d RangeDiff) hazards(now catalog.CollectionState) []plan.Hazard {
	hazards, absorbed := UnzoneHazards("ranges", unzoned, freedBy(Zoned(now), d.result), now), d.absorbed(now)
	for _, zone := range slices.Sorted(maps.Keys(absorbed)) {
		hazards = append(hazards, UnzoneHazards("ranges", "left to a wider fallback range, and moved to the zone "+zone, absorbed[zone], now)...)
	}
	return hazards
}
