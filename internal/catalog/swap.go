package catalog

import (
	"encoding/base64"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// ReservedZonePrefix starts the shard labels that mark unfinished work on a
// collection's ranges. They are on the server so that they outlive a killed apply.
const ReservedZonePrefix = "mongoshard:"

const (
	swapThenResume = ReservedZonePrefix + "swap-then-resume:"
	swapStayPaused = ReservedZonePrefix + "swap-stay-paused:"
	placing        = ReservedZonePrefix + "place:"
	// separator cannot be part of a namespace.
	separator = "$"
)

// Swap marks a change of ranges during which balancing is paused.
type Swap struct {
	// Shard carries the label.
	Shard     string
	Namespace string
	// ThenResume is false for a collection that is meant to stay paused.
	ThenResume bool
	// Owner names the client that began it.
	Owner string
	// record is the ranges that it removes, encoded.
	record string
}

type swapRecord struct {
	Fields []string      `bson:"f"`
	Ranges []recordEntry `bson:"r"`
}

type recordEntry struct {
	Min  keyspace.Bound `bson:"a"`
	Max  keyspace.Bound `bson:"b"`
	Zone string         `bson:"z"`
}

// NewSwap marks the removal of some ranges of a sharded collection.
func (c CollectionState) NewSwap(owner string, removed []StoredRange) Swap {
	record := swapRecord{Fields: c.Sharding.Key.Names()}
	for _, r := range removed {
		record.Ranges = append(record.Ranges, recordEntry{r.Min, r.Max, r.Zone})
	}
	encoded, _ := bson.Marshal(record) // The bounds came from the server.
	return Swap{c.Topology.Open()[0].Name, c.Namespace.String(), c.Balancing(), owner, base64.RawURLEncoding.EncodeToString(encoded)}
}

// Label is the swap as a shard carries it.
func (s Swap) Label() string {
	label := swapStayPaused + s.Namespace
	if s.ThenResume {
		label = swapThenResume + s.Namespace
	}
	if s.record == "" {
		return label
	}
	return label + separator + s.Owner + separator + s.record
}

// Ranges are those that the swap removes. Where the label does not say, or the key has
// changed since, any document may have been in one: that is one range of no known zone.
func (s Swap) Ranges(key keyspace.Key) []keyspace.ZoneRange {
	var record swapRecord
	encoded, _ := base64.RawURLEncoding.DecodeString(s.record) // What does not decode does not unmarshal.
	if bson.Unmarshal(encoded, &record) != nil || !key.Ranged().HasPrefix(keyspace.RangedKey(record.Fields...)) {
		return []keyspace.ZoneRange{{Range: keyspace.PrefixRange(key, nil)}}
	}
	ranges := make([]keyspace.ZoneRange, len(record.Ranges))
	for i, r := range record.Ranges {
		ranges[i] = keyspace.ZoneRange{Range: keyspace.Range{Min: r.Min.Pad(key, keyspace.MinKey), Max: r.Max.Pad(key, keyspace.MinKey)}, Zone: r.Zone}
	}
	return ranges
}

// IsSwapLabel reports whether a shard's label marks a swap.
func IsSwapLabel(label string) bool {
	return strings.HasPrefix(label, swapThenResume) || strings.HasPrefix(label, swapStayPaused)
}

// Swaps lists the collection's unfinished swaps.
func (c CollectionState) Swaps() (swaps []Swap) {
	for _, shard := range c.Topology {
		for _, label := range shard.Labels {
			if !IsSwapLabel(label) {
				continue
			}
			swap := Swap{Shard: shard.Name, ThenResume: strings.HasPrefix(label, swapThenResume)}
			var rest string
			swap.Namespace, rest, _ = strings.Cut(label[len(swapThenResume):], separator)
			swap.Owner, swap.record, _ = strings.Cut(rest, separator)
			if swap.Namespace == c.Namespace.String() {
				swaps = append(swaps, swap)
			}
		}
	}
	return swaps
}

// Swapping reports whether a swap of zone ranges is unfinished.
func (c CollectionState) Swapping() bool { return len(c.Swaps()) > 0 }

// Balancing is the collection's own setting, apart from a swap's pause.
func (c CollectionState) Balancing() bool {
	if swaps := c.Swaps(); len(swaps) > 0 {
		return !slices.ContainsFunc(swaps, func(s Swap) bool { return !s.ThenResume })
	}
	return c.Sharding == nil || !c.Sharding.Paused
}

// PlacingLabel marks ranges that are stored, but whose chunks the provider has yet to move.
func (c CollectionState) PlacingLabel() string { return placing + c.Namespace.String() }

// Placing reports whether a shard has that label.
func (c CollectionState) Placing() bool { return len(c.Topology.InZone(c.PlacingLabel())) > 0 }
