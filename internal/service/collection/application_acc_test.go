//go:build !unit

package collection_test

import (
	"bytes"
	"testing"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestApplicationExample(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace().Example("application", `"app.`, `"TESTDB.`)
	w.Run("apply", "-auto-approve").Has("33 added").Lacks("Warning:")
	w.Settled()
	acctest.Equal(t, len(c.Find("config.collections", `{"_id":{"$regex":"^TESTDB\\."},"unsplittable":{"$ne":true}}`, `{}`)), 13)

	_, err := c.Client.Database(c.DB).GridFSBucket().UploadFromStream(t.Context(), "file", bytes.NewReader(make([]byte, 1<<20)))
	acctest.Must(t, err)
	c.Add("TESTDB.users", `{"email":"a@x"}`)
	_, err = c.Collection("TESTDB.users").InsertOne(t.Context(), c.Document(`{"email":"A@x"}`))
	acctest.Equal(t, mongo.IsDuplicateKeyError(err), true)
	_, err = c.Collection("TESTDB.payments").InsertOne(t.Context(), c.Document(`{"account_id":1}`))
	acctest.Equal(t, err != nil, true)
	c.Add("TESTDB.articles", `{"title":"Sharding"}`)
	acctest.Equal(t, c.Count("TESTDB.articles", `{"$text":{"$search":"shards"}}`), 1)
	w.Settled()
}
