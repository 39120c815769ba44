package placement

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func TestPresplitIsEvenWithTheFewestCommands(t *testing.T) {
	key := keyspace.RangedKey("a")
	rapid.Check(t, func(t *rapid.T) {
		chunks := rapid.IntRange(1, 40).Draw(t, "chunks")
		groups, err := keyspace.Spread{Chunks: chunks, Over: keyspace.OverHex}.Groups(key)
		if err != nil {
			t.Fatal(err)
		}
		now := sharded(key)
		now.Chunks[0].Shard = rapid.SampledFrom(now.Topology.Names()).Draw(t, "primary")
		now.Topology = append(now.Topology, catalog.Shard{Name: "s3", Draining: true})
		placement := rapid.SampledFrom([]string{Contiguous, RoundRobin}).Draw(t, "placement")
		p, err := planPresplit(presplitSpec{Key: key, Groups: groups, Placement: placement}, nil, presplitState{CollectionState: now, Obstacles: new(obstacles)})
		if err != nil {
			t.Fatal(err)
		}

		held, sent := map[string]int{"s0": 0, "s1": 0, "s2": 0}, map[string]int{}
		held[now.Chunks[0].Shard] = chunks
		for _, step := range p.Steps() {
			if sent[step.Name()]++; step.Name() == "moveRange" {
				command := commandOf(t, step)
				moved := len(keyspace.Overlapping(groups[0], rangeOf(command)))
				held[command.Lookup("toShard").StringValue()] += moved
				held[now.Chunks[0].Shard] -= moved
			}
		}
		shares := slices.Collect(maps.Values(held))
		if len(held) != 3 || slices.Max(shares)-slices.Min(shares) > 1 {
			t.Fatalf("shares %v", held)
		}
		wantMoves, wantSplits := min(chunks-1, 2), max(chunks-3, 0)
		if placement == RoundRobin {
			wantMoves, wantSplits = chunks-(chunks+2)/3, 0
		}
		if sent["moveRange"] != wantMoves || sent["split"] != wantSplits {
			t.Fatalf("sent %v, want %d moves and %d splits", sent, wantMoves, wantSplits)
		}
	})
}
