package keyspace

import (
	"fmt"
	"slices"
)

// MaxChunks is the most chunks that one pre-split may make.
const MaxChunks = 10000

// Group is a run of neighbouring ranges that is shared out among shards as one.
type Group []Range

// ParseSplitPoints cuts all of key's space at the given bounds, which may be in any order.
func ParseSplitPoints(key Key, texts []string) (Group, error) {
	if err := checkChunkCount(len(texts) + 1); err != nil {
		return nil, err
	}
	everything := PrefixRange(key, nil)
	points := make([]Bound, len(texts))
	for i, text := range texts {
		var err error
		if points[i], err = ParseBound(key, text); err != nil {
			return nil, fmt.Errorf("point %d: %w", i, err)
		}
		if points[i].CompareMeaning(everything.Min) == 0 || points[i].CompareMeaning(everything.Max) == 0 {
			return nil, fmt.Errorf("%s is an end of the key's space, so it splits nothing: leave it out", text)
		}
	}
	slices.SortFunc(points, Bound.CompareMeaning)
	for i := 1; i < len(points); i++ {
		if points[i].CompareMeaning(points[i-1]) == 0 {
			return nil, fmt.Errorf("%s is listed twice: list each point once", points[i].JSON(key))
		}
	}
	return everything.Cut(points), nil
}

// SplitPoints is the reverse of ParseSplitPoints, for chunks that cover all of key's space.
func SplitPoints[T Spanner](key Key, chunks []T) []string {
	bounds := slices.CompactFunc(Boundaries(chunks), func(a, b Bound) bool { return a.CompareMeaning(b) == 0 })
	var texts []string
	for i := 1; i < len(bounds)-1; i++ {
		texts = append(texts, bounds[i].JSON(key))
	}
	return texts
}

func checkChunkCount(chunks int) error {
	if chunks > MaxChunks {
		return fmt.Errorf("that makes %d chunks, and the limit is %d: a few for each shard are enough to spread writes", chunks, MaxChunks)
	}
	return nil
}
