package acctest

import (
	"context"
	"fmt"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"
)

// KeepWriting inserts documents with majority write concern, each marked with
// its number in the field "written". The result stops it, and checks that the
// collection holds every acknowledged document exactly once.
func (c *Cluster) KeepWriting(namespace string, document func(i int) bson.D) (verify func()) {
	collection := c.Collection(namespace).Clone(options.Collection().SetWriteConcern(writeconcern.Majority()))
	ctx, stop := context.WithCancel(c.t.Context())
	done := make(chan bson.A, 1)
	go func() {
		acknowledged := bson.A{}
		for i := 0; ctx.Err() == nil; i++ {
			if _, err := collection.InsertOne(ctx, append(document(i), bson.E{Key: "written", Value: i})); err == nil {
				acknowledged = append(acknowledged, i)
			}
			time.Sleep(20 * time.Millisecond)
		}
		done <- acknowledged
	}()
	return func() {
		c.t.Helper()
		stop()
		acknowledged := <-done
		if len(acknowledged) == 0 {
			c.t.Fatal("no write was acknowledged")
		}
		numbers, err := bson.MarshalExtJSON(bson.D{{Key: "$in", Value: acknowledged}}, false, false)
		Must(c.t, err)
		Equal(c.t, c.Count(namespace, fmt.Sprintf(`{"written":%s}`, numbers)), len(acknowledged))
	}
}
