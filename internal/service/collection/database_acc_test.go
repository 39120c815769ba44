//go:build !unit

package collection_test

import (
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestDatabaseLifecycle(t *testing.T) {
	c := Parallel(t)
	on := func(shard string) resource.TestCheckFunc {
		return Check(func() { acctest.Equal(t, c.Field("databases", "TESTDB", "primary"), shard) })
	}
	RunSteps(t, c, func() { acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard0": 1}) },
		resource.TestStep{Config: Database("shard1"), Check: on("shard1")},
		ImportStep("mongoshard_database.it"),
		resource.TestStep{Config: Database("shard2"), Check: on("shard2")},
		resource.TestStep{PreConfig: func() { c.Add(Coll, `{"a":1}`) }, Config: Database("shard0"), ExpectError: Wrapped(`move_from = "shard2"`)},
		resource.TestStep{Config: Database("shard0", `move_from = "shard1"`), ExpectError: Wrapped("would move")},
		resource.TestStep{Config: Database("shard0", `move_from = "shard2"`), Check: on("shard0")},
	)
}

func TestADatabaseMovesThroughAnElection(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	c.Insert(Coll, 100, Order)
	w := c.Workspace()
	// shard0 holds its election first as the donor, then as the recipient.
	for from, to := range []int{1, 0} {
		donor, recipient := c.Shards[from], c.Set(c.Shards[to])
		resume := recipient.FailPoint("movePrimaryFailPoint", `"alwaysOn"`)
		var election sync.WaitGroup
		election.Go(func() {
			defer resume()
			recipient.Admin(`{"waitForFailPoint":"movePrimaryFailPoint","timesEntered":1,"maxTimeMS":60000}`)
			c.Set(c.Shards[0]).Admin(`{"replSetStepDown":1,"force":true}`)
		})
		t.Cleanup(election.Wait)
		w.Apply(Database(recipient.Name, `move_from = "`+donor.Name+`"`))
		election.Wait()
		acctest.Equal(t, c.Field("databases", "TESTDB", "primary"), recipient.Name)
		acctest.Equal(t, c.Held(Coll, `{}`), Counts{recipient.Name: 100})
	}

	// MongoDB 6.0 may fail to take its copy back.
	_, err := c.Shards[1].Client.Database(c.DB).Collection("c").InsertOne(t.Context(), Order(0))
	acctest.Must(t, err)
	output, _ := w.Write(Database("shard1", `move_from = "shard0"`)).Try("apply", "-auto-approve")
	output.Has("Connect to that shard itself")
	acctest.Equal(t, c.Held(Coll, `{}`), Counts{"shard0": 100, "shard1": 1})
}
