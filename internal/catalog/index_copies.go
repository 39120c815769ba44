package catalog

import (
	"slices"
)

// ShardIndexes are one shard's indexes of a collection.
type ShardIndexes struct {
	Shard           string
	Built, Building []Index
}

// StandInInfix follows an index's name in that of its stand-in, which serves while the index is built again.
const StandInInfix = "~mongoshard~"

// Copies lists the finished indexes that match, shard by shard.
func (c Contents) Copies(match func(Index) bool) []Index {
	return c.matching(match, func(s ShardIndexes) []Index { return s.Built })
}

// Builds lists the unfinished indexes that match, shard by shard.
func (c Contents) Builds(match func(Index) bool) []Index {
	return c.matching(match, func(s ShardIndexes) []Index { return s.Building })
}

func (c Contents) matching(match func(Index) bool, of func(ShardIndexes) []Index) (found []Index) {
	for _, shard := range c.ByShard {
		found = append(found, of(shard)...)
	}
	return slices.DeleteFunc(found, func(i Index) bool { return !match(i) })
}

// OnEveryShard reports whether each shard that holds the collection has finished the named index.
func (c Contents) OnEveryShard(name string) bool {
	return len(c.ByShard) > 0 && len(c.Copies(Named(name))) == len(c.ByShard)
}

// IsUniform reports whether every shard has finished the named index, and they define it alike.
func (c Contents) IsUniform(name string) bool {
	copies := c.Copies(Named(name))
	return c.OnEveryShard(name) && !slices.ContainsFunc(copies, func(i Index) bool { return !i.Same(copies[0]) })
}

// IndexNames lists, in order, the indexes that match on any shard, finished or not.
func (c Contents) IndexNames(match func(Index) bool) (names []string) {
	for _, index := range append(c.Copies(match), c.Builds(match)...) {
		names = append(names, index.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// UnevenIndexes names those that some shard lacks, is still building, or defines in another way.
// A reshard gives every shard one shard's indexes, so it must wait until there are none.
func (c Contents) UnevenIndexes() []string {
	return c.IndexNames(func(i Index) bool { return !c.IsUniform(i.Name) })
}

// HalfUniqueIndexes names those that refuse new duplicates and may hold old ones, which a reshard could not copy.
func (c Contents) HalfUniqueIndexes() []string {
	return c.IndexNames(func(i Index) bool { return i.PrepareUnique && c.HasDocuments() })
}
