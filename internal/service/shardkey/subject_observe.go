package shardkey

import (
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keycheck"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/sample"
)

// judge samples the subject's collection, which has been observed, and judges its key.
// It looks at other fields only to find a better key for one that it rejects.
// With sample.ErrMayNotRead, the report is what can be said without the documents.
func judge(ctx context.Context, client *mongo.Client, subject *keycheck.Subject) (keycheck.Report, error) {
	err := addSample(ctx, client, subject, sample.Request{Fields: subject.FieldsToSample()})
	report := keycheck.Judge(*subject)
	if err != nil || !report.Rejected() || len(subject.Sample.Rows) == 0 {
		return report, err
	}
	// The verdict stands, and has a remedy, even if no better one can be found.
	if explored := *subject; explore(ctx, client, &explored, nil) == nil {
		report.Improve(explored)
	}
	return report, nil
}

// explore adds the queries that the collection gets, and a sample of the prefix and of all fields that could make a key.
func explore(ctx context.Context, client *mongo.Client, subject *keycheck.Subject, prefix []string) error {
	err := mongo.Together(ctx,
		func(ctx context.Context) error { return observeWorkload(ctx, client, subject) },
		func(ctx context.Context) error { return mongo.ZoneRanges(ctx, client, &subject.Now) },
	)
	if err != nil {
		return err
	}
	fields := subject.FieldsToExplore()
	fields = append(fields, catalog.Without(prefix, fields)...)
	return addSample(ctx, client, subject, sample.Request{Fields: fields, Explore: true})
}

func addSample(ctx context.Context, client *mongo.Client, subject *keycheck.Subject, request sample.Request) error {
	if !subject.Now.Contents.HasDocuments() {
		return nil
	}
	return mongo.Together(ctx,
		mongo.Into(&subject.ChunkSizeBytes, func(ctx context.Context) (int64, error) { return client.EffectiveChunkSize(ctx, subject.Now) }),
		mongo.Into(&subject.Sample, func(ctx context.Context) (keycheck.Sample, error) {
			return sample.Draw(ctx, client, subject.Now, request)
		}),
	)
}

// observeCollection reads all that the subject needs but the sample.
func observeCollection(ctx context.Context, client *mongo.Client, subject *keycheck.Subject) (err error) {
	subject.Now, err = client.Collection(ctx, subject.Spec.Namespace, mongo.Contents, mongo.Shards)
	subject.Spec.TimeSeries = subject.Now.TimeSeries
	return err
}
