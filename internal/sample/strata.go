package sample

import (
	"context"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

const (
	// A stratum is cut while it holds minPieces strata's worth, for at most maxCutRounds.
	minPieces    = 3
	maxCutRounds = 8
	// countLimit bounds the index keys that one count reads.
	countLimit = 400
)

// idTypes are the types that a range of _id can have, in the server's order.
var idTypes = []string{"number", "string", "object", "binData", "objectId", "date", "timestamp"}

// stratum is a stretch of the _id index. Both its ends are ids that exist.
type stratum struct {
	first, last bson.RawValue
	// documents is an estimate, unless counted.
	documents float64
	counted   bool
}

func (s stratum) filter() bson.D { return idsFrom(s.first, "$lte", s.last) }

func idsFrom(low bson.RawValue, below string, high bson.RawValue) bson.D {
	return mongo.Doc("_id", bson.D{{Key: "$gte", Value: low}, {Key: below, Value: high}})
}

// strataByType has one stratum for each type of _id, as a range matches only its own type.
func (s sampler) strataByType(ctx context.Context) ([]stratum, error) {
	whole, err := s.measure(ctx, []bson.D{{}})
	if err != nil || keyspace.Comparable(whole[0].first.Type, whole[0].last.Type) {
		return withoutEmpty(whole), err
	}
	filters := make([]bson.D, len(idTypes))
	for i, alias := range idTypes {
		filters[i] = mongo.Doc("_id", mongo.Doc("$type", alias))
	}
	strata, err := s.measure(ctx, filters)
	return withoutEmpty(strata), err
}

// refine cuts strata until each holds about one part in wanted of the total.
// Ids come in clumps, so each round of cuts is followed by a look at where they are.
func (s sampler) refine(ctx context.Context, strata []stratum, total, wanted float64) ([]stratum, error) {
	for range maxCutRounds {
		shareOut(strata, total)
		cuts := make([][]bson.D, len(strata))
		for i, part := range strata {
			cuts[i] = s.cut(part, min(part.documents/total, 1)*wanted)
		}
		pieces, err := s.measure(ctx, slices.Concat(cuts...))
		if err != nil || len(pieces) == 0 {
			return strata, err
		}
		var next []stratum
		for i, part := range strata {
			// Its documents may have been deleted meanwhile, or it was not cut.
			if own := withoutEmpty(pieces[:len(cuts[i])]); len(own) == 0 {
				next = append(next, part)
			} else {
				shareOut(own, part.documents)
				next = append(next, own...)
			}
			pieces = pieces[len(cuts[i]):]
		}
		strata = next
	}
	shareOut(strata, total)
	return strata, nil
}

// cut gives the filters of about n pieces, or none if the stratum is to stay whole.
func (s sampler) cut(whole stratum, n float64) (filters []bson.D) {
	if n < minPieces {
		return nil
	}
	from := whole.first
	for _, point := range cutPoints(s.comparable(whole.first), s.comparable(whole.last), n) {
		filters, from = append(filters, idsFrom(from, "$lt", point)), point
	}
	if len(filters) == 0 {
		return nil
	}
	return append(filters, idsFrom(from, "$lte", whole.last))
}

// comparable drops the case of text under a collation, whose order pays little heed to it.
func (s sampler) comparable(id bson.RawValue) bson.RawValue {
	if text, ok := id.StringValueOK(); ok && s.now.Contents.Collated() {
		return keyspace.Encode(strings.ToLower(text))
	}
	return id
}

// shareOut scales the estimates to the documents that were not counted.
func shareOut(strata []stratum, total float64) {
	estimated := 0.0
	for _, part := range strata {
		if part.counted {
			total -= part.documents
		} else {
			estimated += part.documents
		}
	}
	for i, part := range strata {
		if !part.counted {
			strata[i].documents = max(part.documents*total/estimated, countLimit)
		}
	}
}

// measure finds the ends of what each filter matches, and its size if that is
// small or the ids tell it.
func (s sampler) measure(ctx context.Context, filters []bson.D) ([]stratum, error) {
	var scans []scan
	for _, filter := range filters {
		scans = append(scans, scan{filter, 1, countLimit}, scan{filter, -1, 1})
	}
	extents, err := s.scan(ctx, scans)
	strata := make([]stratum, len(filters))
	for i := range strata {
		if up, down := extents[2*i], extents[2*i+1]; up.N > 0 && down.N > 0 {
			strata[i] = stratum{first: up.First, last: down.First, documents: up.N, counted: up.N < countLimit}
		}
		if made, ok := idsMadeBetween(strata[i].first, strata[i].last); ok && !strata[i].counted {
			strata[i].documents, strata[i].counted = made, true
		}
	}
	return strata, err
}

func withoutEmpty(strata []stratum) []stratum {
	return slices.DeleteFunc(slices.Clone(strata), func(part stratum) bool { return part.documents == 0 })
}
