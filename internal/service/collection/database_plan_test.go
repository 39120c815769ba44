package collection

import (
	"testing"
)

func TestPlanDatabase(t *testing.T) {
	on := func(primary string, withDocuments ...string) databaseState {
		return databaseState{Topology: filled("").Topology, Primary: primary, Filled: withDocuments}
	}
	for name, test := range map[string]struct {
		now            databaseState
		to, from, want string
	}{
		"new":           {on(""), "s1", "", "make the database db"},
		"in place":      {on("s1", "c"), "s1", "", "nothing"},
		"empty":         {on("s0"), "s1", "", "move the database db to s1"},
		"no consent":    {on("s0", "c"), "s1", "", "refused at primary_shard"},
		"stale consent": {on("s0", "c"), "s1", "old", "refused at primary_shard"},
		"consent":       {on("s0", "c"), "s1", "s0", "move the database db to s1"},
		"draining":      {on("s0"), "old", "", "refused at primary_shard"},
		"unknown shard": {on(""), "s9", "", "needs primary_shard; make the database db"},
	} {
		expectOutcome(t, name, outcome(planDatabase(databaseSpec{Name: "db", Primary: test.to, MoveFrom: test.from}, test.now)), test.want)
	}
}
