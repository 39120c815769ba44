package placement

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// simulated is a collection of single-field chunks whose moves are made on paper.
type simulated struct {
	moverState
	// bytesAt has one entry for each whole number of the key.
	bytesAt []int64
}

func numberBound(n int) keyspace.Bound { return keyspace.Bound{keyspace.Int64(int64(n))} }

func (s *simulated) bytesIn(r keyspace.Range) (total int64) {
	for n, bytes := range s.bytesAt {
		if r.Contains(numberBound(n)) {
			total += bytes
		}
	}
	return total
}

// look is observeMoves with every range measured.
func (s *simulated) look() forecast {
	s.Held = map[string]int64{"s0": 0, "s1": 0, "s2": 0}
	for _, chunk := range s.Chunks {
		s.Held[chunk.Shard] += s.bytesIn(chunk.Range)
	}
	for _, p := range s.pieces() {
		s.sizes[p.Canonical()] = s.bytesIn(p.Range)
	}
	return s.forecast(false)
}

// apply does what the server would, and gives the bytes that moved.
func (s *simulated) apply(t *rapid.T, step plan.Step) int64 {
	command := commandOf(t, step)
	if step.Name() == "split" {
		at := keyspace.BoundFromBSON(command.Lookup("middle").Document())
		i, _ := keyspace.Containing(s.Chunks, at)
		s.Chunks = afterMoves(s.Chunks, []catalog.Chunk{{Range: keyspace.Range{Min: at, Max: s.Chunks[i].Max}, Shard: s.Chunks[i].Shard}})
		return 0
	}
	r := keyspace.Range{Min: keyspace.BoundFromBSON(command.Lookup("min").Document())}
	i, _ := keyspace.Containing(s.Chunks, r.Min)
	if end, given := command.Lookup("max").DocumentOK(); given {
		r.Max = keyspace.BoundFromBSON(end)
	} else {
		r.Max = s.Chunks[i].Max
		for n := len(s.bytesAt) - 1; s.bytesIn(r) > s.ChunkSize; n-- {
			r = r.Clip(keyspace.Range{Min: r.Min, Max: numberBound(n)})
		}
	}
	to := command.Lookup("toShard").StringValue()
	for _, zoned := range keyspace.Overlapping(s.Ranges, r) {
		if !slices.Contains(s.Topology.InZone(zoned.Zone).Names(), to) {
			t.Fatalf("%s puts documents of the zone %s on %s", step, zoned.Zone, to)
		}
	}
	if !s.Chunks[i].Covers(r) || s.bytesIn(r) > 2*s.ChunkSize {
		t.Fatalf("the server would refuse %s", command)
	}
	s.Chunks = afterMoves(s.Chunks, []catalog.Chunk{{Range: r, Shard: to}})
	step.OnDone()
	return s.bytesIn(r)
}

func TestMoverEndsInPlaceAndEven(t *testing.T) {
	key := keyspace.RangedKey("a")
	rapid.Check(t, func(t *rapid.T) {
		s := simulated{moverState{CollectionState: sharded(key), ChunkSize: 20, moverMemory: newMoverMemory(), Time: time.Now()},
			rapid.SliceOfN(rapid.Int64Range(0, 6), 60, 60).Draw(t, "bytes")}
		shard := rapid.SampledFrom(s.Topology.Names())
		s.Topology = catalog.Topology{{Name: "s0", Draining: rapid.Bool().Draw(t, "draining")}, {Name: "s1", Labels: []string{"Z"}}, {Name: "s2"}}
		for range rapid.IntRange(0, 6).Draw(t, "cuts") {
			at := numberBound(rapid.IntRange(0, 59).Draw(t, "cut"))
			i, _ := keyspace.Containing(s.Chunks, at)
			s.Chunks = afterMoves(s.Chunks, []catalog.Chunk{{Range: keyspace.Range{Min: at, Max: s.Chunks[i].Max}, Shard: shard.Draw(t, "owner")}})
		}
		if from := rapid.IntRange(0, 99).Draw(t, "zone"); from < 50 {
			zoned := keyspace.ZoneRange{Range: keyspace.Range{Min: numberBound(from), Max: numberBound(from + 8)}, Zone: "Z"}
			s.Ranges = []catalog.StoredRange{{ZoneRange: zoned, Namespace: s.Namespace.String(), Fields: key}}
		}
		s.look()
		before, moved := maps.Clone(s.Held), int64(0)
		for rounds := 0; ; rounds++ {
			steps := s.planRound(s.look()).steps
			if len(steps) == 0 {
				break
			} else if rounds > 60 {
				t.Fatal("it does not end")
			}
			for _, step := range steps {
				moved += s.apply(t, step)
			}
		}
		if len(s.MisplacedChunks()) > 0 || s.Topology[0].Draining && slices.ContainsFunc(s.Chunks, func(c catalog.Chunk) bool { return c.Shard == "s0" }) {
			t.Fatalf("chunks are out of place: %v", s.Chunks)
		}
		if len(s.Ranges) > 0 {
			return
		}
		open, least := s.Topology.Open().Names(), int64(0)
		share := s.bytes() / int64(len(open))
		for _, name := range open {
			least += max(share-before[name], 0)
			if max(s.Held[name]-share, share-s.Held[name]) > s.ChunkSize {
				t.Fatalf("from %v to %v", before, s.Held)
			}
		}
		if moved > least+2*s.largestMove() {
			t.Fatalf("moved %d bytes from %v to %v", moved, before, s.Held)
		}
	})
}

func TestAutoReshardsOnlyLargeAndLopsidedData(t *testing.T) {
	for name, c := range map[string]struct {
		documents, onOthers int64
		want                bool
	}{
		"small":        {1_000_000, 0, false},
		"large":        {100_000_000, 0, true},
		"slightly off": {100_000_000, 30, false},
	} {
		s := moverState{Documents: c.documents, Held: map[string]int64{"s0": 99 - 2*c.onOthers, "s1": c.onOthers, "s2": c.onOthers}}
		f := forecast{bytes: 2 * (33 - c.onOthers), held: map[string]int64{"s0": 33, "s1": 33, "s2": 33}}
		if got := s.reshardIsFaster(f); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}
