package placement

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// pin sends the empty chunk that has a key to one shard.
type pin struct {
	// Text is the point as it was written.
	Text  string
	Point keyspace.Bound
	Shard string
}

func (s presplitSpec) parsePins(pinned map[string]string) (pins []pin, err error) {
	cells, taken := slices.Concat(s.Groups...), make(map[int]pin)
	for _, text := range slices.Sorted(maps.Keys(pinned)) {
		each := pin{Text: text, Shard: pinned[text]}
		if each.Point, err = keyspace.ParseBound(s.Key, text); err != nil {
			return nil, err
		}
		i, found := keyspace.Containing(cells, each.Point)
		if !found {
			return nil, fmt.Errorf("%s is in no chunk of this pre-split: add its prefix to spread", text)
		}
		if other, twice := taken[i]; twice && other.Shard != each.Shard {
			return nil, fmt.Errorf("%s and %s are in one chunk, and are pinned to different shards: add a split point between them", other.Text, text)
		}
		taken[i], pins = each, append(pins, each)
	}
	slices.SortFunc(pins, func(a, b pin) int { return a.Point.Compare(b.Point) })
	return pins, nil
}

// openPins leaves out those to a draining shard.
func (s presplitSpec) openPins(topology catalog.Topology) []pin {
	return slices.DeleteFunc(slices.Clone(s.Pins), func(each pin) bool {
		shard, _ := topology.Shard(each.Shard)
		return shard.Draining
	})
}

// checkPins refuses a pin that the balancer would undo, and gives those that can be followed.
func (s presplitSpec) checkPins(p *plan.Plan, now catalog.CollectionState) []pin {
	pins := s.openPins(now.Topology)
	for _, each := range pins {
		missing := plan.MissingShards(now.Topology, "pinned", each.Shard)
		p.Needs(missing...)
		if zone := now.ZoneAt(each.Point); zone != "" && len(missing) == 0 {
			if members := now.Topology.InZone(zone).Names(); !slices.Contains(members, each.Shard) {
				p.Needs(plan.Refuse("pinned", each.Text+" is pinned outside its zone",
					"It is in the zone %s, whose shards are: %s. Pin it to one of those.", zone, wording.List(members)).Until(plan.ZonesChange))
			}
		}
	}
	return pins
}

// pinnedTo is empty if none of the sorted pins lies in r.
func pinnedTo(pins []pin, r keyspace.Range) string {
	i, _ := slices.BinarySearchFunc(pins, r.Min, func(each pin, bound keyspace.Bound) int { return each.Point.Compare(bound) })
	if i < len(pins) && r.Contains(pins[i].Point) {
		return pins[i].Shard
	}
	return ""
}

// strayPins lists the chunks that have a pin to another shard.
func (s presplitSpec) strayPins(now catalog.CollectionState) (strays []catalog.Chunk) {
	for _, each := range s.Pins {
		if i, found := keyspace.Containing(now.Chunks, each.Point); found && now.Chunks[i].Shard != each.Shard {
			strays = append(strays, now.Chunks[i])
		}
	}
	return slices.CompactFunc(strays, func(a, b catalog.Chunk) bool { return a.Min.Compare(b.Min) == 0 })
}
