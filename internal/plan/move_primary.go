package plan

func MovePrimary(database, to string) Step {
	step := Admin("move the database "+database+" to "+to, Field("movePrimary", database), Field("to", to))
	step.Lanes = []string{to}
	return step
}
