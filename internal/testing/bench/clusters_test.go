package bench

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// fresh is a cluster that no other benchmark has left background work on.
func fresh(b *testing.B) *acctest.Cluster {
	b.Helper()
	c := acctest.Start(b, sandbox.Options{Shards: 3})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`)
	return c
}

// commandsInPlan counts what a plan with no changes sends.
func commandsInPlan(w *acctest.Workspace) int {
	w.Tap.Take()
	w.Settled()
	requests, _ := w.Tap.Take()
	return len(requests)
}

// idleCLI has a provider with the same schemas, which does nothing.
func idleCLI(b *testing.B) *sandbox.CLI {
	b.Helper()
	idle, err := sandbox.NewCLI(b.Context(), b.TempDir(), "./internal/testing/idle")
	acctest.Must(b, err)
	return idle
}
