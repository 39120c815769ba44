//go:build !unit

package collection_test

import (
	"context"
	"maps"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

const unique = "unique = true"

// keepDuplicating stores a document and keeps sending it again. The result stops that, and checks that each was refused.
func keepDuplicating(t *testing.T, c *acctest.Cluster, document string) (verify func()) {
	t.Helper()
	c.Add(Coll, document)
	var (
		writing sync.WaitGroup
		refused int
	)
	ctx, stop := context.WithCancel(t.Context())
	collection, duplicate := c.Collection(Coll), c.Document(document)
	writing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if _, err := collection.InsertOne(context.WithoutCancel(ctx), duplicate); mongo.IsDuplicateKeyError(err) {
				refused++
			}
		}
	})
	return func() {
		t.Helper()
		stop()
		writing.Wait()
		acctest.Equal(t, refused > 0, true)
		acctest.Equal(t, c.Count(Coll, document), 1)
	}
}

func TestUniqueIndexHasNoGapEvenIfApplyIsKilled(t *testing.T) {
	c := Parallel(t)
	sharded := Collection(Key("customer:hashed"))
	w := c.Workspace()
	w.Apply(sharded + Index("one", Key("customer", "ref")))
	c.Insert(Coll, 30, Order)
	acctest.Equal(t, StepByStep(t, w, sharded+Index("one", Key("customer", "ref"), unique)), Counts{"collMod": 2})

	verify := keepDuplicating(t, c, `{"customer":"x","ref":"y"}`)
	acctest.Equal(t, StepByStep(t, w, sharded+Index("one", Key("customer", "ref:descending"), unique, "sparse = true")), Counts{"createIndexes": 2, "dropIndexes": 2})

	// A change that is killed with only its stand-in left, and is then taken back.
	w.Write(sharded+Index("one", Key("customer"), unique)).Interrupt(syscall.SIGKILL, acctest.AfterWrites(2), "apply", "-auto-approve")
	acctest.Equal(t, countWith(copiesOf(t, c, "one"), "name:one~"), 3)
	w.Apply(sharded + Index("one", Key("customer", "ref"), unique))
	verify()
	acctest.Equal(t, len(copiesOf(t, c, "one")), 3)
}

func TestUniqueIndexOutlivesItsResource(t *testing.T) {
	c := Parallel(t)
	resource := func(label, name string, attributes ...string) string {
		return Named("index", label, append(attributes, `namespace = "TESTDB.c"`, `name = "`+name+`"`, unique)...)
	}
	const createFirst = "lifecycle { create_before_destroy = true }"
	byEmail := "key = " + Key("email")
	c.Run("TESTDB", `{"create":"c"}`)
	w := c.Workspace()
	w.Apply(resource("old", "one", byEmail))
	verify := keepDuplicating(t, c, `{"email":"a@x"}`)

	w.Writes()
	w.Apply(resource("new", "one", byEmail))
	acctest.Equal(t, w.Writes(), nil)
	w.Apply(resource("new", "renamed", byEmail))
	w.Apply(resource("new", "renamed", "key = "+Key("email", "site"), createFirst))
	w.Apply(resource("new", "again", "key = "+Key("email", "site")))
	w.Destroy().Has("Index again stays on TESTDB.c", `on_destroy = "drop"`)
	verify()
	acctest.Equal(t, slices.Sorted(maps.Keys(c.Indexes(Coll))), []string{"_id_", "again"})

	w.Apply(resource("new", "again", "key = "+Key("email", "site"), `on_destroy = "drop"`) + unmanaged("kept", Key("site"), `on_destroy = "keep"`))
	w.Destroy().Has("Duplicates can be written")
	acctest.Equal(t, slices.Sorted(maps.Keys(c.Indexes(Coll))), []string{"_id_", "kept"})
}

func TestUniqueOverADuplicateLeavesTheOldIndexWhole(t *testing.T) {
	c := Parallel(t)
	sharded, fields := Collection(Key("customer:hashed")), Key("customer", "email")
	w := c.Workspace()
	w.Apply(sharded + Index("one", fields))
	before := copiesOf(t, c, "one")
	c.Add(Coll, `{"customer":1,"email":"secret@x"}`, `{"customer":1,"email":"secret@x"}`)
	w.Write(sharded + Index("one", fields, unique)).Fail("plan").Has("Remove the duplicates first").Lacks("secret@x")

	empty := func() { c.Run("TESTDB", `{"delete":"c","deletes":[{"q":{},"limit":0}]}`) }
	empty()
	c.Add(Coll, `{"customer":1,"email":["secret@x","a","a"]}`, `{"customer":1,"email":["b"]}`)
	w.Run("plan")
	c.Add(Coll, `{"customer":1,"email":["secret@x","c"]}`)
	w.Fail("plan").Has("Remove the duplicates first").Lacks("secret@x")

	// Only the server finds a duplicate that comes after the last check.
	for _, change := range []string{unique, unique + "\nsparse = true"} {
		empty()
		var late sync.Once
		w.Tap.SetGate(func(r sandbox.Request) bool {
			if acctest.IsWrite(r) {
				late.Do(func() { c.Add(Coll, `{"customer":1,"email":"secret@x"}`, `{"customer":1,"email":"secret@x"}`) })
			}
			return true
		})
		output, err := w.Write(sharded+Index("one", fields, change)).Try("apply", "-auto-approve")
		acctest.Equal(t, err != nil, true)
		output.Has("Remove the duplicates first").Lacks("secret@x")
		acctest.Equal(t, len(w.Writes()) > 0, true)
		acctest.Equal(t, Tally(copiesOf(t, c, "one")), Tally(before))
	}
	w.Write(sharded + Index("one", fields)).Settled()
}

func TestCollationOutlivesARebuildAndARepair(t *testing.T) {
	c := Parallel(t)
	const caseBlind = `"collation":{"locale":"en","strength":2}`
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"email":1},"name":"one","unique":true,`+caseBlind+`}]}`)
	c.Add(Coll, `{"email":"a@x"}`)
	w := c.Workspace().Write(unmanaged("one", Key("email"), unique))
	w.Run("import", "mongoshard_index.it", Coll+"/one")
	w.Apply(unmanaged("one", Key("email"), unique, "sparse = true"))
	_, err := c.Collection(Coll).InsertOne(t.Context(), c.Document(`{"email":"A@x"}`))
	acctest.Equal(t, mongo.IsDuplicateKeyError(err), true)
	w.Write(Collection(Key("email"), NoZones)).Fail("plan").Has(`The unique index "one" has the collation en at strength 2`)

	c.Run("TESTDB", `{"drop":"c"}`)
	c.Admin(`{"shardCollection":"TESTDB.c","key":{"a":"hashed"}}`)
	c.Run("TESTDB", `{"createIndexes":"c","indexes":[{"key":{"email":1},"name":"one",`+caseBlind+`}]}`)
	dropOnShard(t, c, 0, "one")
	w.Apply(unmanaged("one", Key("email")))
	acctest.Equal(t, countWith(copiesOf(t, c, "one"), "strength:2"), 3)
}
