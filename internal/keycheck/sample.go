package keycheck

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
)

const (
	// MaxValueBytes is the size above which a value is oversized.
	MaxValueBytes = 512
	// MaxFields is the most fields that are explored.
	MaxFields = 64
	// MaxDepth is the most levels of nesting that are explored.
	MaxDepth = 4
	// minDocuments is five for each value of a key that just has enough values.
	minDocuments = 5 * minValues
	// minRuns keeps a few stretches of a collection from speaking for all of it.
	minRuns = 16
)

// Sample is some fields of some of a collection's documents, in _id order.
type Sample struct {
	Fields []string
	Rows   []Row
	// Whole means that the rows are all the documents there are.
	Whole bool
	// Population is about how many documents the rows stand for.
	Population int
	// Explored is nil unless Fields has all that the documents have in common.
	Explored *Exploration
}

// Exploration says which limits the search for fields has met.
type Exploration struct{ TooMany, TooDeep bool }

// Row is one sampled document.
type Row struct {
	// Values follow Sample.Fields. A missing value is null.
	Values []bson.RawValue
	// Sizes are given for a shortened row, in which an array is empty and an oversized value is its hash.
	Sizes []int
	// Bytes is the size of the whole document.
	Bytes int
	// RecordID rises in the order in which a shard stored its documents. Zero is unknown.
	RecordID int64
	// Run numbers, from zero, the stretch of neighbouring documents that the row is from.
	Run int
}

func (r Row) size(field int) int {
	if r.Sizes == nil {
		return len(r.Values[field].Value)
	}
	return r.Sizes[field]
}

// tells reports whether the sample can speak for the collection.
func (s Sample) tells() bool {
	return len(s.Rows) >= minDocuments && (s.Whole || s.Rows[len(s.Rows)-1].Run+1 >= minRuns)
}

func (s Sample) String() string { return count(len(s.Rows), "sampled document") }

// census counts the values of a field that prove something, however small the sample.
type census struct{ nulls, arrays, oversized, texts int }

func (s Sample) census(field string) (c census) {
	i := slices.Index(s.Fields, field)
	if i < 0 {
		return c
	}
	for _, row := range s.Rows {
		switch kind := row.Values[i].Type; {
		case kind == bson.TypeNull:
			c.nulls++
		case kind == bson.TypeArray:
			c.arrays++
		case row.size(i) > MaxValueBytes:
			c.oversized++
		case kind == bson.TypeString || kind == bson.TypeEmbeddedDocument:
			c.texts++
		}
	}
	return c
}
