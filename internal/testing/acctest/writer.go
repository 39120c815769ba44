package acctest

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"
)

// KeepWriting inserts documents with majority write concern. The result stops it,
// and checks that the collection holds every acknowledged document exactly once.
func (c *Cluster) KeepWriting(namespace string, document func(i int) bson.D) (verify func()) {
	finish := keepWriting(c.t, c.Collection(namespace), document)
	return func() {
		c.t.Helper()
		_ = finish() // A reshard or a moving database refuses writes for a moment.
	}
}

// KeepWriting does the same until the test ends, and also demands that no write fails.
func (s *Set) KeepWriting() {
	t := s.cluster.t
	t.Helper()
	client := Connect(t, options.Client().ApplyURI(s.URI()))
	finish := keepWriting(t, s.cluster.collectionOn(client, "TESTDB.writes"), func(int) bson.D { return bson.D{} })
	t.Cleanup(func() { Must(t, finish()) })
}

// keepWriting numbers the documents in the field "written". finish gives the writes that failed.
func keepWriting(t testing.TB, collection *mongo.Collection, document func(i int) bson.D) (finish func() error) {
	t.Helper()
	collection = collection.Clone(options.Collection().SetWriteConcern(writeconcern.Majority()))
	var (
		writing      sync.WaitGroup
		acknowledged []int
		failures     error
	)
	ctx, stop := context.WithCancel(t.Context())
	writing.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			_, err := collection.InsertOne(context.WithoutCancel(ctx), append(document(i), bson.E{Key: "written", Value: i}))
			if failures = errors.Join(failures, err); err == nil {
				acknowledged = append(acknowledged, i)
			}
			time.Sleep(20 * time.Millisecond)
		}
	})
	return func() error {
		t.Helper()
		stop()
		writing.Wait()
		if len(acknowledged) == 0 {
			t.Fatalf("no write was acknowledged: %v", failures)
		}
		held, err := collection.CountDocuments(context.Background(), bson.D{{Key: "written", Value: bson.D{{Key: "$in", Value: acknowledged}}}})
		Must(t, err)
		Equal(t, int(held), len(acknowledged))
		return failures
	}
}
