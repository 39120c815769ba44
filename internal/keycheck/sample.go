package keycheck

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
)

const (
	// MaxValueBytes is the size above which a value is oversized.
	MaxValueBytes = 512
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
}

// Row is one sampled document.
type Row struct {
	// Values follow Sample.Fields. A missing value is null, an array is empty,
	// and an oversized value is its hash.
	Values []bson.RawValue
	Sizes  []int
	// RecordID rises in the order in which a shard stored its documents. Zero is unknown.
	RecordID int64
	// Run numbers, from zero, the stretch of neighbouring documents that the row is from.
	Run int
}

// tells reports whether the sample can speak for the collection.
func (s Sample) tells() bool {
	return len(s.Rows) >= minDocuments && (s.Whole || s.Rows[len(s.Rows)-1].Run+1 >= minRuns)
}

func (s Sample) String() string { return count(len(s.Rows), "sampled document") }

// countRows is the number of rows in which the field matches.
func (s Sample) countRows(field string, match func(value bson.RawValue, size int) bool) (n int) {
	i := slices.Index(s.Fields, field)
	for _, row := range s.Rows {
		if i >= 0 && match(row.Values[i], row.Sizes[i]) {
			n++
		}
	}
	return n
}
