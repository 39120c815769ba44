package acctest

// Said gives any text the checks of a CLI's output.
func (c *Cluster) Said(text string) Output { return Output{c.Expand(text), c} }
