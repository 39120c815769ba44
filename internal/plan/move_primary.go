package plan

// MovePrimary moves a database's unsharded collections to another shard.
func MovePrimary(database, to string) Step {
	step := Admin("move the database "+database+" to "+to, Field("movePrimary", database), Field("to", to))
	step.Lanes = []string{to}
	return step
}
