package keyspace_test

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func TestFlattenGivesEachKeyItsInnermostRange(t *testing.T) {
	at := func(n int) keyspace.Bound { return keyspace.Bound{keyspace.Int64(int64(n))} }
	rapid.Check(t, func(t *rapid.T) {
		var ranges []keyspace.ZoneRange
		for i := range rapid.IntRange(1, 4).Draw(t, "ranges") {
			from := rapid.IntRange(0, 8).Draw(t, "from")
			r := keyspace.ZoneRange{Range: keyspace.Range{Min: at(from), Max: at(rapid.IntRange(from+1, 9).Draw(t, "to"))}, Zone: strconv.Itoa(i)}
			if rapid.Bool().Draw(t, "fallback") {
				r.Fallback = new(r.Range)
			}
			ranges = append(ranges, r)
		}
		yields := func(outer, inner keyspace.ZoneRange) bool {
			return outer.Fallback != nil && outer.Covers(inner.Range) && (inner.Fallback == nil || !inner.Covers(outer.Range))
		}
		clash := false
		for i, a := range ranges {
			for _, b := range ranges[:i] {
				clash = clash || a.Overlaps(b.Range) && !yields(a, b) && !yields(b, a)
			}
		}
		flat, overlap := keyspace.Flatten(ranges)
		if (overlap != nil) != clash {
			t.Fatalf("overlap %v, want one: %t", overlap, clash)
		}
		for n := 0; n < 9 && !clash; n++ {
			var got, want keyspace.ZoneRange
			for _, r := range ranges {
				if r.Contains(at(n)) && (want.Zone == "" || yields(want, r)) {
					want = r
				}
			}
			if i, found := keyspace.Containing(flat, at(n)); found {
				got = flat[i]
			}
			if got.Zone != want.Zone {
				t.Fatalf("%d is in %q, want %q", n, got.Zone, want.Zone)
			}
		}
	})
}
