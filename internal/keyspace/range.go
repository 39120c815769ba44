package keyspace

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// Range is the keys from Min up to, but not including, Max.
type Range struct{ Min, Max Bound }

// PrefixRange covers every key that starts with prefix; with none, all keys.
func PrefixRange(key Key, prefix Bound) Range {
	return Range{prefix.Pad(key, MinKey), prefix.Pad(key, MaxKey)}
}

// Prefix is the leading values whose PrefixRange r is, or none.
func (r Range) Prefix() Bound {
	prefix := r.Min.leading()
	if len(prefix) == len(r.Min) || slices.ContainsFunc(prefix, IsExtreme) ||
		r.Max.CompareMeaning(slices.Concat(prefix, Bound{MaxKey})) != 0 {
		return nil
	}
	return prefix
}

// CompareMeaning orders ranges by their bounds' meaning.
func (r Range) CompareMeaning(other Range) int {
	return cmp.Or(r.Min.CompareMeaning(other.Min), r.Max.CompareMeaning(other.Max))
}

// Overlaps reports whether a document could lie in both ranges.
func (r Range) Overlaps(other Range) bool {
	return r.Min.CompareMeaning(other.Max) < 0 && other.Min.CompareMeaning(r.Max) < 0
}

// Contains reports whether point lies in r.
func (r Range) Contains(point Bound) bool {
	return r.Min.Compare(point) <= 0 && point.Compare(r.Max) < 0
}

// Span lets a type that embeds Range be searched by Overlapping and Containing.
func (r Range) Span() Range { return r }

// Cut divides r at those of the sorted, distinct points that lie inside it.
func (r Range) Cut(points []Bound) []Range {
	var pieces []Range
	from := r.Min
	for i := sort.Search(len(points), func(i int) bool { return points[i].Compare(r.Min) > 0 }); i < len(points) && points[i].Compare(r.Max) < 0; i++ {
		pieces = append(pieces, Range{from, points[i]})
		from = points[i]
	}
	return append(pieces, Range{from, r.Max})
}

// Clip is the part of r that lies inside limit, which it must overlap.
func (r Range) Clip(limit Range) Range {
	if r.Min.Compare(limit.Min) < 0 {
		r.Min = limit.Min
	}
	if r.Max.Compare(limit.Max) > 0 {
		r.Max = limit.Max
	}
	return r
}

// Describe words r for a message.
func (r Range) Describe(key Key) string {
	if prefix := r.Prefix(); prefix != nil {
		return prefix.JSON(key)
	}
	return fmt.Sprintf("%s to %s", r.Min.JSON(key), r.Max.JSON(key))
}

// Spanner is anything that covers a range.
type Spanner interface{ Span() Range }

// Overlapping is the run of sorted, disjoint items that share a key with r.
func Overlapping[T Spanner](items []T, r Range) []T {
	first := sort.Search(len(items), func(i int) bool { return items[i].Span().Max.Compare(r.Min) > 0 })
	rest := items[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Span().Min.Compare(r.Max) >= 0 })]
}

// Containing is the position of the sorted, disjoint item that holds point. If
// none does, it is the position of the first item above it.
func Containing[T Spanner](items []T, point Bound) (int, bool) {
	i := sort.Search(len(items), func(i int) bool { return items[i].Span().Max.Compare(point) > 0 })
	return i, i < len(items) && items[i].Span().Contains(point)
}

// Boundaries lists the distinct ends of sorted, disjoint items.
func Boundaries[T Spanner](items []T) []Bound {
	ends := make([]Bound, 0, 2*len(items))
	for _, item := range items {
		ends = append(ends, item.Span().Min, item.Span().Max)
	}
	return slices.CompactFunc(ends, func(a, b Bound) bool { return a.Compare(b) == 0 })
}

// Spans lists the items' ranges.
func Spans[T Spanner](items []T) []Range {
	ranges := make([]Range, len(items))
	for i, item := range items {
		ranges[i] = item.Span()
	}
	return ranges
}

// Uncovered lists the parts of r that none of the sorted, disjoint items cover.
func Uncovered[T Spanner](r Range, items []T) (gaps []Range) {
	from := r.Min
	for _, item := range Overlapping(items, r) {
		if from.CompareMeaning(item.Span().Min) < 0 {
			gaps = append(gaps, Range{from, item.Span().Min})
		}
		from = item.Span().Max
	}
	if from.CompareMeaning(r.Max) < 0 {
		gaps = append(gaps, Range{from, r.Max})
	}
	return gaps
}

// Project is the smallest range on key that surely has every document of r, given that
// key starts with r's first n fields. It is exact if it has no other documents.
func (r Range) Project(n int, key Key) (reach Range, exact bool) {
	low, high := r.Min[:n], r.Max[:n]
	reach, exact = Range{low.Pad(key, MinKey), high.Pad(key, MinKey)}, r.Min.CompareMeaning(low) == 0
	if r.Max.CompareMeaning(high) == 0 {
		return reach, exact
	}
	reach.Max = high.Pad(key, MaxKey)
	// With no field left for MaxKey, reach also has its own Max.
	if len(key) == n {
		return Range{reach.Min, slices.Concat(high, Bound{MaxKey})}, false
	}
	return reach, exact && r.Max[n].Type == MaxKey.Type
}
