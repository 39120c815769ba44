package keyspace

import (
	"errors"
	"fmt"
	"slices"
)

// What a Spread can divide.
const (
	OverHash  = "hash"
	OverUUID  = "uuid"
	OverHex   = "hex"
	OverRange = "range"
)

// Spread asks for even chunks over the first field of a key after each prefix.
type Spread struct {
	Chunks int
	Over   string
	// Prefixes, Min and Max are Extended JSON. Nil means omitted.
	Prefixes []string
	Min, Max *string
}

// Groups is the chunks of each prefix, in key order.
func (s Spread) Groups(key Key) ([]Group, error) {
	if s.Chunks < 1 || s.Chunks > MaxChunks {
		return nil, fmt.Errorf("chunks is %d, and must be from 1 to %d", s.Chunks, MaxChunks)
	}
	if err := checkChunkCount(s.Chunks * max(len(s.Prefixes), 1)); err != nil {
		return nil, err
	}
	prefixes, err := s.parsePrefixes(key)
	if err != nil || len(prefixes) == 0 {
		return nil, err
	}
	domain, err := s.domain(key[len(prefixes[0])])
	if err != nil {
		return nil, err
	}
	values, err := domain.Divide(s.Chunks)
	if err != nil {
		return nil, err
	}
	groups := make([]Group, len(prefixes))
	for i, prefix := range prefixes {
		points := make([]Bound, len(values))
		for j, value := range values {
			points[j] = slices.Concat(prefix, Bound{value}).Pad(key, MinKey)
		}
		groups[i] = PrefixRange(key, prefix).Cut(points)
	}
	return groups, nil
}

func (s Spread) parsePrefixes(key Key) ([]Bound, error) {
	if s.Prefixes == nil {
		return []Bound{nil}, nil
	}
	prefixes := make([]Bound, len(s.Prefixes))
	for i, text := range s.Prefixes {
		var err error
		switch prefixes[i], err = ParsePrefix(key, text); {
		case err != nil:
			return nil, fmt.Errorf("prefix %d: %w", i, err)
		case len(prefixes[i]) == len(key) || slices.ContainsFunc(prefixes[i], IsExtreme):
			return nil, fmt.Errorf("the prefix %s leaves nothing to spread over: give plain values for fewer fields than the key has", text)
		case len(prefixes[i]) != len(prefixes[0]):
			return nil, fmt.Errorf("the prefixes %s and %s give different fields: give the same ones in each", s.Prefixes[0], text)
		}
	}
	slices.SortFunc(prefixes, Bound.Compare)
	for i := 1; i < len(prefixes); i++ {
		if prefixes[i].Compare(prefixes[i-1]) == 0 {
			return nil, fmt.Errorf("the prefix %s is listed twice: list each once", prefixes[i].JSON(key))
		}
	}
	return prefixes, nil
}

func (s Spread) domain(field Field) (Domain, error) {
	switch {
	case field.Hashed && s.Over != OverHash:
		return Domain{}, fmt.Errorf(`%q is hashed, so write over = "hash"`, field.Name)
	case !field.Hashed && s.Over == OverHash:
		return Domain{}, fmt.Errorf("%q is not hashed: spread over its own values, or give prefixes for the fields before the hashed one", field.Name)
	case s.Over == OverRange:
		return s.rangeDomain(field)
	case s.Min != nil || s.Max != nil:
		return Domain{}, errors.New(`min and max go only with over = "range": remove them`)
	case s.Over == OverUUID:
		return UUIDDomain(), nil
	case s.Over == OverHex:
		return HexDomain(), nil
	}
	return HashDomain(), nil
}

func (s Spread) rangeDomain(field Field) (Domain, error) {
	if s.Min == nil || s.Max == nil {
		return Domain{}, fmt.Errorf(`over = "range" needs min and max, each with a value for %q`, field.Name)
	}
	low, err := ParsePrefix(Key{field}, *s.Min)
	if err != nil {
		return Domain{}, fmt.Errorf("min gives only the field that is spread: %w", err)
	}
	high, err := ParsePrefix(Key{field}, *s.Max)
	if err != nil {
		return Domain{}, fmt.Errorf("max gives only the field that is spread: %w", err)
	}
	return RangeDomain(low[0], high[0])
}
