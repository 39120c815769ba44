// Package sample reads documents for package keycheck.
package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/semaphore"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

const (
	defaultSize = 10_000
	// runLength is about how many neighbouring documents are read at a time.
	runLength = 125
	// sampleLimit is a deadline, so that the driver has the server give up too.
	sampleLimit = time.Minute
)

// The reasons for which there is no sample.
var (
	ErrMayNotRead = errors.New("the provider's user may not read the collection")
	ErrSlowSample = fmt.Errorf("the sample took more than %s", sampleLimit)
)

// Request says what to read.
type Request struct {
	// Fields must include _id.
	Fields []string
	// Explore adds the fields that the documents have in common.
	Explore bool
	// Size is about how many documents to read: 10,000 if it is zero.
	Size int
}

// Draw reads runs of documents from all over the _id index. It does without
// $sample, since apply must see what plan saw: the same collection gives the same
// documents, whatever the fields. Of a time series it reads the buckets, which are
// what the server shards.
func Draw(ctx context.Context, c *mongo.Client, now catalog.CollectionState, request Request) (keycheck.Sample, error) {
	if err := drawing.Acquire(ctx, 1); err != nil {
		return keycheck.Sample{}, err
	}
	defer drawing.Release(1)
	ctx, cancel := context.WithTimeout(ctx, sampleLimit)
	defer cancel()

	s := sampler{client: c, now: now, size: cmp.Or(request.Size, defaultSize)}
	sample, err := s.draw(ctx, request)
	switch {
	case mongo.HasCode(err, mongo.CodeUnauthorized):
		return keycheck.Sample{}, ErrMayNotRead
	case mongo.IsTimeout(err):
		return keycheck.Sample{}, ErrSlowSample
	}
	return sample, err
}

// drawing lets few samples run at a time, as they share the reads and would use up each other's time limit.
var drawing = semaphore.NewWeighted(2)

type sampler struct {
	client *mongo.Client
	now    catalog.CollectionState
	size   int
}

func (s sampler) draw(ctx context.Context, request Request) (sample keycheck.Sample, err error) {
	var strata []stratum
	if err := mongo.Together(ctx, mongo.Into(&sample.Population, s.count), mongo.Into(&strata, s.strataByType)); err != nil {
		return sample, err
	}
	var runs []stratum
	if sample.Population > s.size {
		if runs, err = s.runs(ctx, strata, roughly(float64(sample.Population))); err != nil {
			return sample, err
		}
	}
	sample.Fields = request.Fields
	if request.Explore {
		if err := s.explore(ctx, runs, &sample); err != nil {
			return sample, err
		}
	}
	if len(runs) > 0 {
		sample.Rows, err = s.readRuns(ctx, runs, sample.Fields)
		return sample, err
	}
	// The count may be stale, so one more is asked for.
	sample.Rows, err = s.readFirst(ctx, s.size+1, sample.Fields)
	if sample.Whole = len(sample.Rows) <= s.size; sample.Whole {
		sample.Population = len(sample.Rows)
	}
	return sample, err
}

// count comes from the collection's metadata.
func (s sampler) count(ctx context.Context) (int, error) {
	reply, err := mongo.Ask[struct{ N int }](ctx, s.client, s.now.Namespace.Database, s.command("count"))
	return reply.N, err
}

// roughly keeps two digits, so that a few inserts or orphans leave the sample as it is.
func roughly(n float64) float64 {
	unit := math.Pow10(int(math.Log10(n)) - 1)
	return math.Ceil(n/unit) * unit
}

// runs are the starts of even strata, each as long as its stratum's part of the sample.
// To know where they end lets each shard read its own part of them, and no more.
func (s sampler) runs(ctx context.Context, strata []stratum, total float64) ([]stratum, error) {
	strata, err := s.refine(ctx, strata, total, float64(s.size)/runLength)
	if err != nil {
		return nil, err
	}
	population := 0.0
	for _, part := range strata {
		population += part.documents
	}
	var scans []scan
	owed := 0.0
	for _, part := range strata {
		owed += float64(s.size) * part.documents / max(total, population)
		if length := math.Round(owed); length > 0 {
			scans, owed = append(scans, scan{part.filter(), 1, int(length)}), owed-length
		}
	}
	extents, err := s.scan(ctx, scans)
	runs := make([]stratum, len(extents))
	for i, e := range extents {
		runs[i] = stratum{first: e.First, last: e.Last, documents: e.N}
	}
	return withoutEmpty(runs), err
}

// command is about the documents as they are stored.
func (s sampler) command(name string, options ...bson.E) bson.D {
	return s.now.OnStored(append(mongo.Doc(name, s.now.Stored().Collection), options...))
}

// stored is the path of a field in what is read.
func (s sampler) stored(field string) string {
	return s.now.TimeSeries.BucketKey(keyspace.RangedKey(field))[0].Name
}

// op is an expression with several arguments.
func op(name string, arguments ...any) bson.D { return mongo.Doc(name, bson.A(arguments)) }
