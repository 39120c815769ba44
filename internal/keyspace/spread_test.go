package keyspace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func between(chunks int, low, high string) keyspace.Spread {
	return keyspace.Spread{Chunks: chunks, Over: keyspace.OverRange, Min: new(`{"a":` + low + `}`), Max: new(`{"a":` + high + `}`)}
}

func TestSpreadPoints(t *testing.T) {
	for _, tc := range []struct {
		key    keyspace.Key
		spread keyspace.Spread
		want   string
	}{
		{hashedA, keyspace.Spread{Chunks: 4, Over: keyspace.OverHash}, `{"a":-4611686018427387904} {"a":0} {"a":4611686018427387904}`},
		{onA, keyspace.Spread{Chunks: 3, Over: keyspace.OverHex}, `{"a":"55555555"} {"a":"aaaaaaaa"}`},
		{onA, keyspace.Spread{Chunks: 2, Over: keyspace.OverUUID}, `{"a":{"$uuid":"80000000-0000-0000-0000-000000000000"}}`},
		{onA, between(3, "-3", "0"), `{"a":-2} {"a":-1}`},
		{onA, between(2, "9223372036854775805", "9223372036854775807"), `{"a":9223372036854775806}`},
		{onA, between(4, "0", "1.0"), `{"a":0.25} {"a":0.5} {"a":0.75}`},
		{onA, between(2, `{"$date":"2026-01-01T00:00:00Z"}`, `{"$date":"2026-01-02T00:00:00Z"}`), `{"a":{"$date":"2026-01-01T12:00:00Z"}}`},
		{
			onAB, keyspace.Spread{Chunks: 2, Over: keyspace.OverHex, Prefixes: []string{`{"a":2}`, `{"a":1}`}},
			`{"a":1,"b":"8"} {"a":1,"b":{"$maxKey":1}} {"a":2} {"a":2,"b":"8"}`,
		},
	} {
		groups, err := tc.spread.Groups(tc.key)
		if got := strings.Join(keyspace.SplitPoints(tc.key, slices.Concat(groups...)), " "); err != nil || got != tc.want {
			t.Errorf("got %s, %v; want %s", got, err, tc.want)
		}
	}
}

func TestSpreadsThatAreRefused(t *testing.T) {
	hex := func(chunks int, prefixes ...string) keyspace.Spread {
		return keyspace.Spread{Chunks: chunks, Over: keyspace.OverHex, Prefixes: prefixes}
	}
	for want, spread := range map[string]keyspace.Spread{
		"fewer than 4 values":      between(4, "0", "3"),
		"not below max":            between(2, "3", "3"),
		"the same type":            between(2, "3", `"x"`),
		"list split_points":        between(2, `"a"`, `"z"`),
		"needs min and max":        {Chunks: 2, Over: keyspace.OverRange},
		"is not hashed":            {Chunks: 2, Over: keyspace.OverHash},
		"from 1 to":                hex(0),
		"the limit is 10000":       hex(5001, `{"a":1}`, `{"a":2}`),
		"listed twice":             hex(2, `{"a":1}`, `{"a":1.0}`),
		"leaves nothing to spread": hex(2, `{"a":1,"b":1}`),
	} {
		_, err := spread.Groups(onAB)
		says(t, want, err, want)
	}
}

func TestIntegerChunksDifferByAtMostOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chunks := rapid.IntRange(1, 50).Draw(t, "chunks")
		low := rapid.Int64Max(1<<62).Draw(t, "low")
		high := rapid.Int64Min(low+int64(chunks)).Draw(t, "high")
		groups, err := between(chunks, fmt.Sprint(low), fmt.Sprint(high)).Groups(onA)
		if err != nil {
			t.Fatal(err)
		}
		var widths []uint64
		for _, r := range groups[0][1:] {
			widths, low = append(widths, uint64(r.Min[0].Int64()-low)), r.Min[0].Int64()
		}
		if widths = append(widths, uint64(high-low)); len(widths) != chunks || slices.Max(widths)-slices.Min(widths) > 1 {
			t.Fatalf("widths %v", widths)
		}
	})
}
