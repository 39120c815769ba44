//go:build !unit

package collection_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

// invoice is a year old, and paid.
func invoice(i int) bson.D {
	return append(Customer(i), bson.E{Key: "at", Value: time.Now().AddDate(-1, 0, 0)}, bson.E{Key: "state", Value: "paid"})
}

const (
	onlyDrafts = `partial_filter = jsonencode({ state = "draft" })`
	aDay       = "expire_after_seconds = 86400"
	tenYears   = "expire_after_seconds = 315360000"
	nineYears  = "expire_after_seconds = 283824000"
)

func TestExpiryNeedsConsentForWhatItNewlyCovers(t *testing.T) {
	c := Parallel(t)
	sharded := Collection(Key("customer:hashed"))
	ttl := func(field string, attributes ...string) string {
		return sharded + Block("index", append(attributes, "namespace = mongoshard_collection.it.id", `name = "ttl"`, "key = "+Key(field))...)
	}
	w := c.Workspace()
	w.Apply(sharded)
	c.Insert(Coll, 1000, invoice)
	w.Apply(ttl("at", aDay, onlyDrafts))
	w.Write(ttl("at", aDay)).Fail("plan").Has("Documents would be deleted from TESTDB.c/ttl", "newly covers 1,000 documents, and 1,000 documents would go at once")
	w.Fail("plan", "-replace=mongoshard_index.it").Has(`confirm = ["expire-`)

	// Documents that are not due yet count too, and a token allows nothing else.
	consent := Consent(t, w.Write(ttl("at", tenYears)).Fail("plan").Has("0 documents would go at once"))
	w.Apply(ttl("at", tenYears, consent))
	w.Write(ttl("at", nineYears, consent)).Fail("plan").Has("Documents would be deleted")

	w.Write(ttl("at", tenYears)).Run("apply", "-auto-approve", "-replace=mongoshard_index.it")
	dropOnShard(t, c, 1, "ttl")
	w.Fail("plan").Has(consent)
	w.Apply(ttl("at", tenYears, consent))

	w.Apply(ttl("at"))
	acctest.Equal(t, countWith(copiesOf(t, c, "ttl"), "expireAfterSeconds"), 0)
	acctest.Equal(t, c.Count(Coll, `{}`), 1000)
}

func TestExpiryIsCheckedAgainAtApply(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c"}`)
	w := c.Workspace()
	w.Apply(unmanaged("ttl", Key("other"), aDay))
	w.Write(unmanaged("ttl", Key("at"), aDay)).Run("plan", "-out=saved")
	c.Insert(Coll, 5, invoice)
	w.Fail("apply", "saved").Has("newly covers 5 documents")
}

func TestExpiryThatIsUnknownAndThenNull(t *testing.T) {
	c := Parallel(t)
	c.Run("TESTDB", `{"create":"c"}`)
	w := c.Workspace()
	w.Apply(unmanaged("ttl", Key("at"), aDay))
	w.Apply(`resource "terraform_data" "late" { input = 0 }` + "\n" + unmanaged("ttl", Key("at"), "expire_after_seconds = terraform_data.late.output > 0 ? 60 : null"))
	acctest.Equal(t, c.Indexes(Coll)["ttl"], "key:{at:1}")
}

func TestInterruptStopsTheBuildOfAnExpiry(t *testing.T) {
	c := acctest.Shared(t)
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard1"}`)
	c.Insert(Coll, 20, invoice)
	w := c.Workspace()
	w.Write(unmanaged("ttl", Key("at"), aDay, Consent(t, w.Write(unmanaged("ttl", Key("at"), aDay)).Fail("plan"))))
	releaseBuilds := c.Set(c.Shards[1]).FailPoint("hangAfterInitializingIndexBuild", `"alwaysOn"`)

	var text strings.Builder
	apply := w.Command("apply", "-auto-approve")
	apply.Stdout, apply.Stderr = &text, &text
	acctest.Must(t, apply.Start())
	acctest.Eventually(t, "the build has begun", func() bool { return len(copiesOf(t, c, "ttl")) > 0 })
	acctest.Must(t, syscall.Kill(-apply.Process.Pid, syscall.SIGINT))
	acctest.Equal(t, apply.Wait() != nil, true)
	releaseBuilds()
	if !Wrapped("called off on the server").MatchString(text.String()) {
		t.Fatalf("the error does not say that the build was stopped:\n%s", &text)
	}
	acctest.Equal(t, copiesOf(t, c, "ttl"), nil)
	acctest.Equal(t, c.Count(Coll, `{}`), 20)
}
