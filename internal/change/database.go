package change

// DatabaseSpec is where a database's unsharded collections should be.
type DatabaseSpec struct {
	Name    string
	Primary string
	// MoveFrom is the one shard that documents may be moved from.
	MoveFrom string
}

// DatabaseState is what was observed of a database.
type DatabaseState struct {
	Topology Topology
	// Primary is empty if the database does not exist.
	Primary string
	// Filled lists the collections with documents that would move with the primary.
	Filled []string
	Size   Size
}

// Database plans a database's primary shard.
func Database(wanted DatabaseSpec, now DatabaseState) (Plan, error) {
	var plan Plan
	if now.Primary == wanted.Primary {
		return plan, nil
	}
	if shard, _ := now.Topology.Shard(wanted.Primary); shard.Draining {
		return plan, Refuse("primary_shard", wanted.Primary+" is draining", "It cannot take the database %s. Choose another shard.", wanted.Name)
	}
	plan.Needs(now.Topology.lacks("primary_shard", wanted.Primary))
	switch {
	case now.Primary == "":
		plan.Then(admin("make the database "+wanted.Name, field("enableSharding", wanted.Name), field("primaryShard", wanted.Primary)))
	case len(now.Filled) == 0:
		plan.Then(movePrimary(wanted.Name, wanted.Primary))
	case wanted.MoveFrom != now.Primary:
		return plan, Refuse("primary_shard", "Data of the database "+wanted.Name+" would move",
			"It is on %s, with documents in the unsharded collections %s (%s).\n\nTo leave it there:\n  primary_shard = %[1]q\n\nTo move it:\n  move_from = %[1]q",
			now.Primary, list(now.Filled), now.Size)
	default:
		plan.Then(movePrimary(wanted.Name, wanted.Primary).warning("The database "+wanted.Name+" will move to "+wanted.Primary,
			"Its unsharded collections %s (%s) are copied from %s. Writes to them fail until the move ends.", list(now.Filled), now.Size, now.Primary))
	}
	return plan, nil
}

// DestroyDatabase plans nothing: a database is never dropped.
func DestroyDatabase(name string, now DatabaseState) (Plan, error) {
	var plan Plan
	if now.Primary != "" {
		plan.Warn("The database "+name+" stays", "Terraform stops managing it. It stays on %s, with all its collections.", now.Primary)
	}
	return plan, nil
}

func movePrimary(database, to string) Step {
	step := admin("move the database "+database+" to "+to, field("movePrimary", database), field("to", to))
	step.Lanes = []string{to}
	return step
}
