package catalog

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Expiry has the server delete documents some time after the date in a field.
type Expiry struct {
	Field   string
	Seconds int64
	// Filter is nil if every document with such a date expires. Collation is how it compares strings.
	Filter    bson.Raw
	Collation Collation
}

// Expiry is nil unless the index deletes old documents.
func (i Index) Expiry() *Expiry {
	if i.ExpireAfterSeconds == nil || len(i.Key) != 1 {
		return nil
	}
	return &Expiry{Field: i.Key[0].Name, Seconds: *i.ExpireAfterSeconds, Filter: i.PartialFilter, Collation: i.Collation}
}

// OwnExpiry is what expireAfterSeconds means on a time series or a clustered collection. It is nil for nil.
func (c CollectionState) OwnExpiry(seconds *int64) *Expiry {
	switch {
	case seconds == nil:
		return nil
	case c.TimeSeries != nil:
		return &Expiry{Field: c.TimeSeries.TimeField, Seconds: *seconds}
	}
	return &Expiry{Field: "_id", Seconds: *seconds}
}

// Implies reports whether e deletes, no later, every document that other does.
func (e Expiry) Implies(other Expiry) bool {
	return e.Field == other.Field && e.Seconds <= other.Seconds &&
		(e.Filter == nil || keyspace.SameDocument(e.Filter, other.Filter) && e.Collation.Matches(other.Collation))
}

// Expiries lists those that hold on every shard.
func (c CollectionState) Expiries() (inForce []Expiry) {
	for _, index := range c.Contents.Copies(func(i Index) bool { return i.Expiry() != nil }) {
		lacksIt := func(shard ShardIndexes) bool {
			return !slices.ContainsFunc(shard.Built, func(i Index) bool { return i.Expiry() != nil && i.Expiry().Implies(*index.Expiry()) })
		}
		if !slices.ContainsFunc(c.Contents.ByShard, lacksIt) {
			inForce = append(inForce, *index.Expiry())
		}
	}
	if own := c.OwnExpiry(c.Contents.ExpireAfterSeconds); own != nil {
		inForce = append(inForce, *own)
	}
	return inForce
}

// NewlyCovered is the query for the documents that e covers and no earlier expiry covers as soon.
// It is nil if there can be none.
func (e Expiry) NewlyCovered(earlier []Expiry) bson.D {
	conditions := bson.A{bson.D{{Key: e.Field, Value: bson.D{{Key: "$type", Value: "date"}}}}}
	if e.Filter != nil {
		conditions = append(conditions, e.Filter)
	}
	for _, other := range earlier {
		if other.Implies(e) {
			return nil
		}
		if other.Field == e.Field && other.Seconds <= e.Seconds && other.Collation.Matches(e.Collation) {
			conditions = append(conditions, bson.D{{Key: "$nor", Value: bson.A{other.Filter}}})
		}
	}
	return bson.D{{Key: "$and", Value: conditions}}
}

// Count is how many documents a query matched. The zero value is one that could not be read.
type Count struct {
	Known     bool
	Documents int64
}

// CountLimit is where counting stops.
const CountLimit = 100_000

// IsNone reports whether a read found no document.
func (c Count) IsNone() bool { return c.Known && c.Documents == 0 }
