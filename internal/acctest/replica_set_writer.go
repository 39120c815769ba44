package acctest

import (
	"context"
	"sync"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"
)

// KeepWriting inserts documents with a majority write concern until the test
// ends. It then fails the test if any write failed, or if any is missing.
func (s *Set) KeepWriting() {
	t := s.cluster.t
	t.Helper()
	client := Connect(t, options.Client().ApplyURI(s.URI()).SetWriteConcern(writeconcern.Majority()))
	collection := client.Database(s.cluster.DB).Collection("writes")
	var (
		writing sync.WaitGroup
		written int64
		failure error
	)
	writing.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			if _, failure = collection.InsertOne(context.Background(), bson.D{{Key: "_id", Value: written}}); failure != nil {
				return
			}
			written++
		}
	})
	t.Cleanup(func() {
		writing.Wait()
		Must(t, failure)
		held, err := collection.CountDocuments(context.Background(), bson.D{})
		Must(t, err)
		if written == 0 || held != written {
			t.Errorf("%d writes were acknowledged, and the set holds %d", written, held)
		}
	})
}
