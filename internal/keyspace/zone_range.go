package keyspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxZoneRanges is the most ranges that one collection may be given.
const MaxZoneRanges = 5000

// ZoneRange ties a range to a zone. Its Label exists only in Terraform.
type ZoneRange struct {
	Range
	Zone  string
	Label string
	// Fallback is, for a fallback range or what is left of one, the whole of it as it was declared.
	Fallback *Range
}

// RangeText is a range as a configuration writes it. Nil means omitted.
type RangeText struct{ Prefix, Min, Max *string }

// Parse reads the range on key.
func (t RangeText) Parse(key Key) (Range, error) {
	if t.Prefix != nil {
		if t.Min != nil || t.Max != nil {
			return Range{}, errors.New("it has prefix as well as min or max: give one form")
		}
		return ParsePrefixRange(key, *t.Prefix)
	}
	r := PrefixRange(key, nil)
	var err error
	if t.Min != nil {
		if r.Min, err = ParseBound(key, *t.Min); err != nil {
			return Range{}, fmt.Errorf("min: %w", err)
		}
	}
	if t.Max != nil {
		if r.Max, err = ParseBound(key, *t.Max); err != nil {
			return Range{}, fmt.Errorf("max: %w", err)
		}
	}
	if r.Min.CompareMeaning(r.Max) >= 0 {
		return Range{}, fmt.Errorf("min %s is not below max %s: min is inclusive and max is exclusive", r.Min.JSON(key), r.Max.JSON(key))
	}
	return r, nil
}

// ParsePrefixRange reads the range of all keys that start with the given values.
func ParsePrefixRange(key Key, text string) (Range, error) {
	prefix, err := ParsePrefix(key, text)
	switch {
	case err != nil:
		return Range{}, fmt.Errorf("prefix: %w", err)
	case len(prefix) == len(key):
		return Range{}, fmt.Errorf("the prefix gives the whole key, which is a point and not a range: write min = %s and, as max, the next value above it", text)
	case slices.ContainsFunc(prefix, IsExtreme):
		return Range{}, errors.New("a prefix cannot hold MinKey or MaxKey: write the range with min and max")
	}
	return PrefixRange(key, prefix), nil
}

// Text is the most readable way to write r.
func (r Range) Text(key Key) RangeText {
	if prefix := r.Prefix(); prefix != nil {
		return RangeText{Prefix: new(prefix.JSON(key))}
	}
	var text RangeText
	everything := PrefixRange(key, nil)
	if r.Min.CompareMeaning(everything.Min) != 0 {
		text.Min = new(r.Min.JSON(key))
	}
	if r.Max.CompareMeaning(everything.Max) != 0 {
		text.Max = new(r.Max.JSON(key))
	}
	return text
}

// SortZoneRanges puts ranges in key order.
func SortZoneRanges(ranges []ZoneRange) {
	slices.SortFunc(ranges, func(a, b ZoneRange) int {
		return cmp.Or(a.CompareMeaning(b.Range), strings.Compare(a.Label, b.Label))
	})
}

// FindRange is the position of the sorted item that means the same as r.
func FindRange[T Spanner](items []T, r Range) (int, bool) {
	return slices.BinarySearchFunc(items, r, func(item T, r Range) int { return item.Span().CompareMeaning(r) })
}

// FirstOverlap finds two of the sorted ranges that overlap.
func FirstOverlap(ranges []ZoneRange) (a, b ZoneRange, found bool) {
	for i := 1; i < len(ranges); i++ {
		if ranges[i-1].Overlaps(ranges[i].Range) {
			return ranges[i-1], ranges[i], true
		}
	}
	return a, b, false
}
