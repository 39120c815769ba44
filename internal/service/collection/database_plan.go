package collection

import (
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// databaseSpec is where a database's unsharded collections should be.
type databaseSpec struct {
	Name    string
	Primary string
	// MoveFrom is the one shard that documents may be moved from.
	MoveFrom string
}

// databaseState is what was observed of a database.
type databaseState struct {
	Topology catalog.Topology
	// Primary is empty if the database does not exist.
	Primary string
	// Carried lists the collections that would move with the primary, and Filled those of them that have documents.
	Carried []keyspace.Namespace
	Filled  []string
	Size    catalog.Size
}

// checkCase refuses a database's name that differs from one of the others only in case.
func checkCase(attribute, name string, others ...string) error {
	for _, other := range others {
		if other != name && strings.EqualFold(other, name) {
			return plan.Refuse(attribute, "Invalid database name "+name, "There is also a database named %q, and the server allows no two names that differ only in case. Spell it the same.", other)
		}
	}
	return nil
}

// planDatabase plans a database's primary shard.
func planDatabase(wanted databaseSpec, now databaseState) (plan.Plan, error) {
	var p plan.Plan
	if now.Primary == wanted.Primary {
		return p, nil
	}
	if shard, _ := now.Topology.Shard(wanted.Primary); shard.Draining {
		return p, plan.Refuse("primary_shard", wanted.Primary+" is draining", "It cannot take the database %s. Choose another shard.", wanted.Name)
	}
	p.Needs(plan.MissingShards(now.Topology, "primary_shard", wanted.Primary)...)
	switch {
	case now.Primary == "":
		p.Then(plan.Admin("make the database "+wanted.Name, plan.Field("enableSharding", wanted.Name), plan.Field("primaryShard", wanted.Primary)))
	case len(now.Filled) == 0:
		p.Then(plan.MovePrimary(wanted.Name, wanted.Primary))
	case wanted.MoveFrom != now.Primary:
		return p, plan.Refuse("primary_shard", "Data of the database "+wanted.Name+" would move",
			"It is on %s, with documents in the unsharded collections %s (%s).\n\nTo leave it there:\n  primary_shard = %[1]q\n\nTo move it:\n  move_from = %[1]q",
			now.Primary, wording.List(now.Filled), now.Size)
	default:
		p.Then(plan.MovePrimary(wanted.Name, wanted.Primary).WithWarning("The database "+wanted.Name+" will move to "+wanted.Primary,
			"Its unsharded collections %s (%s) are copied from %s. Writes to them fail until the move ends.", wording.List(now.Filled), now.Size, now.Primary))
	}
	return p, nil
}

// planDatabaseDestroy plans nothing: a database is never dropped.
func planDatabaseDestroy(name string, now databaseState) (plan.Plan, error) {
	var p plan.Plan
	if now.Primary != "" {
		p.Warn("The database "+name+" stays", "Terraform stops managing it. It stays on %s, with all its collections.", now.Primary)
	}
	return p, nil
}
