package catalog

import "strings"

// StandInInfix is between an index's name and a digest, in the name of the index that serves while it is rebuilt.
const StandInInfix = "~mongoshard~"

// StandsInFor names the index that i replaces for a while, if it does.
func (i Index) StandsInFor() (name string, ok bool) {
	name, _, ok = strings.Cut(i.Name, StandInInfix)
	return name, ok
}
