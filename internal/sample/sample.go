// Package sample reads documents for package keycheck.
package sample

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

const (
	sampleSize = 10_000
	// sampleLimit is a deadline, so that the driver has the server give up too.
	sampleLimit = time.Minute
)

// The reasons for which there is no sample.
var (
	ErrMayNotRead = errors.New("the provider's user may not read the collection")
	ErrSlowSample = fmt.Errorf("the sample took more than %s", sampleLimit)
)

// Draw reads some fields of about sampleSize documents, in runs from all over
// the _id index. It does without $sample, since apply must see what plan saw: the
// same documents give the same sample. Of a time series it reads the buckets,
// which are what the server shards.
func Draw(ctx context.Context, c *mongo.Client, now catalog.CollectionState, fields []string) (keycheck.Sample, error) {
	s := sampler{client: c, namespace: now.Stored(), projection: sampleProjection(now.TimeSeries.BucketKey(keyspace.RangedKey(fields...)))}
	rows, whole, err := s.draw(ctx)
	switch {
	case mongo.HasCode(err, mongo.CodeUnauthorized):
		return keycheck.Sample{}, ErrMayNotRead
	case mongo.IsTimeout(err):
		return keycheck.Sample{}, ErrSlowSample
	}
	return keycheck.Sample{Fields: fields, Rows: rows, Whole: whole}, err
}

// bigSample lets one run at a time: side by side they would share the reads, and use up each other's time.
var bigSample = semaphore.NewWeighted(1)

type sampler struct {
	client     *mongo.Client
	namespace  keyspace.Namespace
	projection bson.D
}

func (s sampler) draw(ctx context.Context) (rows []keycheck.Row, whole bool, err error) {
	// With no filter, the count comes from the collection's metadata.
	total, err := s.count(ctx)
	if err != nil {
		return nil, false, err
	}
	if total > sampleSize {
		if err := bigSample.Acquire(ctx, 1); err != nil {
			return nil, false, err
		}
		defer bigSample.Release(1)
	}
	ctx, cancel := context.WithTimeout(ctx, sampleLimit)
	defer cancel()
	if total <= sampleSize {
		rows, err = s.run(ctx, bson.D{}, sampleSize+1)
		if err != nil || len(rows) <= sampleSize {
			return rows, true, err
		}
		total = float64(len(rows))
	}
	total = roughly(total)
	strata, err := s.stratify(ctx, total)
	if err != nil {
		return nil, false, err
	}
	total = max(total, population(strata))
	runs, err := mongo.InParallel(ctx, strata, func(ctx context.Context, part stratum) ([]keycheck.Row, error) {
		return s.run(ctx, part.filter(), int(math.Ceil(sampleSize*part.documents/total)))
	})
	for number, run := range runs {
		for i := range run {
			run[i].Run = number
		}
	}
	return slices.Concat(runs...), false, err
}

// roughly keeps two digits, so that a few inserts or orphans leave the sample as it is.
func roughly(n float64) float64 {
	unit := math.Pow10(int(math.Log10(n)) - 1)
	return math.Ceil(n/unit) * unit
}

// run reads the first documents that match, in _id order.
func (s sampler) run(ctx context.Context, filter bson.D, length int) ([]keycheck.Row, error) {
	type document struct {
		Values   []bson.RawValue `bson:"values"`
		Sizes    []int           `bson:"sizes"`
		RecordID bson.RawValue   `bson:"$recordId"`
	}
	documents, err := mongo.AskAll[document](ctx, s.client, s.namespace.Database, s.find(filter, s.projection, 1, length, bson.E{Key: "showRecordId", Value: true}))
	rows := make([]keycheck.Row, len(documents))
	for i, d := range documents {
		// A clustered collection's record id is its _id, and no number.
		recordID, _ := d.RecordID.Int64OK()
		rows[i] = keycheck.Row{Values: d.Values, Sizes: d.Sizes, RecordID: recordID}
	}
	return rows, err
}

func (s sampler) find(filter, projection bson.D, direction, limit int, options ...bson.E) bson.D {
	return append(bson.D{
		{Key: "find", Value: s.namespace.Collection},
		{Key: "filter", Value: filter},
		{Key: "projection", Value: projection},
		{Key: "sort", Value: mongo.Doc("_id", direction)},
		{Key: "limit", Value: limit},
		{Key: "batchSize", Value: mongo.OneBatch},
	}, options...)
}

func (s sampler) count(ctx context.Context, options ...bson.E) (float64, error) {
	reply, err := mongo.Ask[struct{ N float64 }](ctx, s.client, s.namespace.Database, append(mongo.Doc("count", s.namespace.Collection), options...))
	return reply.N, err
}

// sampleProjection has the server shorten arrays and big values, which bounds the reply.
func sampleProjection(fields keyspace.Key) bson.D {
	// What {v: ""} takes beside its text.
	const wrapping = 13
	var values, sizes []bson.D
	for _, field := range fields {
		value := "$" + field.Name
		size := mongo.Doc("$subtract", bson.A{mongo.Doc("$bsonSize", mongo.Doc("v", value)), wrapping})
		short := mongo.Doc("$cond", bson.A{mongo.Doc("$gt", bson.A{size, keycheck.MaxValueBytes}), mongo.Doc("$toHashedIndexKey", value), mongo.Doc("$ifNull", bson.A{value, nil})})
		values = append(values, mongo.Doc("$cond", bson.A{mongo.Doc("$isArray", bson.A{value}), bson.A{}, short}))
		sizes = append(sizes, size)
	}
	return bson.D{{Key: "_id", Value: 0}, {Key: "values", Value: values}, {Key: "sizes", Value: sizes}}
}
