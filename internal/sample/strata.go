package sample

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

const (
	// A stratum is cut until it holds at most one part in wantedStrata of the
	// collection, or there are maxStrata, or maxCutRounds have passed.
	wantedStrata = 48
	maxStrata    = 160
	maxCutRounds = 24
	// countLimit bounds the index keys that one count reads.
	countLimit = 1000
)

// idTypes are the types that a range of _id can have, in the server's order.
var idTypes = []string{"number", "string", "object", "binData", "objectId", "date", "timestamp"}

// stratum is a stretch of the _id index. Both its ends are ids that exist.
type stratum struct {
	first, last bson.RawValue
	// documents is an estimate, unless counted.
	documents float64
	counted   bool
	uncut     bool
}

func (s stratum) filter() bson.D {
	return mongo.Doc("_id", bson.D{{Key: "$gte", Value: s.first}, {Key: "$lte", Value: s.last}})
}

func population(strata []stratum) (documents float64) {
	for _, s := range strata {
		documents += s.documents
	}
	return documents
}

// stratify cuts the _id index into stretches with about as many documents
// each. Ids come in clumps, so each cut is followed by a look at where they are.
func (s sampler) stratify(ctx context.Context, total float64) ([]stratum, error) {
	strata, err := s.strataByType(ctx, total)
	for round := 0; err == nil && round < maxCutRounds; round++ {
		shareOut(strata, total)
		tooBig := func(part stratum) bool { return !part.uncut && part.documents > total/wantedStrata }
		cuts := len(strata) - len(slices.DeleteFunc(slices.Clone(strata), tooBig))
		if cuts == 0 || len(strata)+cuts > maxStrata {
			break
		}
		var pieces [][]stratum
		pieces, err = mongo.InParallel(ctx, strata, func(ctx context.Context, part stratum) ([]stratum, error) {
			if !tooBig(part) {
				return []stratum{part}, nil
			}
			return s.cut(ctx, part)
		})
		strata = slices.Concat(pieces...)
	}
	shareOut(strata, total)
	return strata, err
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

// strataByType has one stratum for each type of _id, as a range matches only its own type.
func (s sampler) strataByType(ctx context.Context, total float64) ([]stratum, error) {
	ends := func(ctx context.Context, filter bson.D) (first, last bson.RawValue, err error) {
		if first, err = s.seek(ctx, filter, 1); err == nil && !first.IsZero() {
			last, err = s.seek(ctx, filter, -1)
		}
		return first, last, err
	}
	first, last, err := ends(ctx, bson.D{})
	if err != nil || keyspace.Comparable(first.Type, last.Type) && !last.IsZero() {
		return []stratum{{first: first, last: last, documents: total}}, err
	}
	strata, err := mongo.InParallel(ctx, idTypes, func(ctx context.Context, alias string) (stratum, error) {
		first, last, err := ends(ctx, mongo.Doc("_id", mongo.Doc("$type", alias)))
		if err != nil || last.IsZero() {
			return stratum{}, err
		}
		return s.measure(ctx, stratum{first: first, last: last, documents: total})
	})
	return slices.DeleteFunc(strata, func(part stratum) bool { return part.last.IsZero() }), err
}

// cut gives the stratum's two sides, or the stratum itself if it has no point to cut at.
func (s sampler) cut(ctx context.Context, whole stratum) ([]stratum, error) {
	whole.uncut = true
	point, below, ok := cutPoint(whole.first, whole.last)
	if !ok {
		return []stratum{whole}, nil
	}
	low := stratum{first: whole.first, documents: whole.documents * below}
	high := stratum{last: whole.last, documents: whole.documents - low.documents}
	var err error
	if low.last, err = s.seek(ctx, mongo.Doc("_id", bson.D{{Key: "$gte", Value: whole.first}, {Key: "$lt", Value: point}}), -1); err != nil {
		return nil, err
	}
	if high.first, err = s.seek(ctx, mongo.Doc("_id", bson.D{{Key: "$gte", Value: point}, {Key: "$lte", Value: whole.last}}), 1); err != nil {
		return nil, err
	}
	// A collation may put the point outside, and documents may be deleted meanwhile.
	if low.last.IsZero() || high.first.IsZero() {
		return []stratum{whole}, nil
	}
	if low, err = s.measure(ctx, low); err != nil {
		return nil, err
	}
	if high, err = s.measure(ctx, high); err != nil {
		return nil, err
	}
	switch {
	case low.counted && !high.counted:
		high.documents = max(whole.documents-low.documents, countLimit)
	case high.counted && !low.counted:
		low.documents = max(whole.documents-high.documents, countLimit)
	}
	return []stratum{low, high}, nil
}

// measure replaces the estimate of a stratum that is small, or whose ids tell its size.
func (s sampler) measure(ctx context.Context, part stratum) (stratum, error) {
	n, err := s.count(ctx, bson.E{Key: "query", Value: part.filter()}, bson.E{Key: "limit", Value: countLimit})
	if n < countLimit {
		part.documents, part.counted = max(n, 1), true
	} else if made, ok := idsMadeBetween(part.first, part.last); ok {
		part.documents, part.counted = made, true
	}
	return part, err
}

// seek is the first or last _id that matches, or zero if none does.
func (s sampler) seek(ctx context.Context, filter bson.D, direction int) (bson.RawValue, error) {
	found, err := mongo.AskAll[bson.Raw](ctx, s.client, s.namespace.Database, s.find(filter, mongo.Doc("_id", 1), direction, 1))
	if len(found) == 0 {
		return bson.RawValue{}, err
	}
	return found[0].Lookup("_id"), err
}
