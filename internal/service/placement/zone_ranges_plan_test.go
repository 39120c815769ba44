package placement

import (
	"slices"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/keyspacetest"
)

var onAB = keyspace.RangedKey("a", "b")

func sharded(key keyspace.Key) catalog.CollectionState {
	return catalog.CollectionState{
		Namespace: keyspace.Namespace{Database: "db", Collection: "c"},
		Sharding:  &catalog.Sharding{Key: key},
		Topology:  catalog.Topology{{Name: "s0", Labels: []string{"EU"}}, {Name: "s1", Labels: []string{"EU"}}, {Name: "s2", Labels: []string{"US"}}},
		Contents:  catalog.Contents{Empty: true},
		Chunks:    []catalog.Chunk{{Range: keyspace.PrefixRange(key, nil), Shard: "s0"}},
	}
}

func commandOf(t *rapid.T, step plan.Step) bson.Raw {
	command, err := bson.Marshal(step.Command)
	if err != nil {
		t.Fatal(err)
	}
	return command
}

func rangeOf(command bson.Raw) keyspace.Range {
	return keyspace.Range{Min: keyspace.BoundFromBSON(command.Lookup("min").Value), Max: keyspace.BoundFromBSON(command.Lookup("max").Value)}
}

// follow tracks what the steps ask for, and fails at one that would overlap or remove nothing.
func follow(t *rapid.T, now catalog.CollectionState, p plan.Plan, visit func(ranges []catalog.StoredRange, paused bool)) []catalog.StoredRange {
	ranges, paused := slices.Clone(now.Ranges), false
	for _, step := range p.Steps() {
		command := commandOf(t, step)
		if step.Name() == "update" {
			paused = command.Lookup("updates", "0", "u", "$set", "noBalance").Boolean()
		}
		if step.Name() == "updateZoneKeyRange" {
			r := rangeOf(command)
			hit := keyspace.Overlapping(ranges, r)
			zone, adding := command.Lookup("zone").StringValueOK()
			i, _ := keyspace.Containing(ranges, r.Min)
			switch {
			case adding && len(hit) == 0:
				ranges = slices.Insert(ranges, i, catalog.StoredRange{ZoneRange: keyspace.ZoneRange{Range: r, Zone: zone}, Namespace: "db.c", Fields: onAB})
			case !adding && len(hit) == 1 && hit[0].Min.Compare(r.Min) == 0 && hit[0].Max.Compare(r.Max) == 0:
				ranges = slices.Delete(ranges, i, i+1)
			default:
				t.Fatalf("%s meets %d ranges", step, len(hit))
			}
		}
		visit(ranges, paused)
	}
	if paused {
		t.Fatal("balancing stays paused")
	}
	return ranges
}

func TestStepsLeadFromAnyRangesToAnyOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := sharded(onAB)
		var seen *zoneRangesSpec
		for range 3 {
			wanted := zoneRangesSpec{Namespace: now.Namespace, Declared: Declared{Key: onAB, Ranges: keyspacetest.ZoneRanges("EU", "US").Draw(t, "ranges")}}
			p, err := planZoneRanges(wanted, seen, rangesState{CollectionState: now})
			if err != nil {
				t.Fatal(err)
			}
			// Documents that are zoned before and after are never without a range while chunks may move.
			now.Ranges = follow(t, now, p, func(ranges []catalog.StoredRange, paused bool) {
				for _, before := range now.Ranges {
					for _, after := range wanted.Ranges {
						if before.Overlaps(after.Range) && !paused && len(keyspace.Overlapping(ranges, before.Clip(after.Range))) == 0 {
							t.Fatalf("%s is free to move", before.Describe(onAB))
						}
					}
				}
			})
			if !slices.EqualFunc(now.Ranges, wanted.Ranges, func(a catalog.StoredRange, b keyspace.ZoneRange) bool {
				return a.Zone == b.Zone && a.CompareMeaning(b.Range) == 0
			}) {
				t.Fatalf("ended with %v", now.Ranges)
			}
			if again, err := planZoneRanges(wanted, &wanted, rangesState{CollectionState: now}); err != nil || len(again.Stages) > 0 {
				t.Fatalf("a second plan has %v, %v", again.Steps(), err)
			}
			seen = &wanted
		}
	})
}
