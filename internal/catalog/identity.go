package catalog

// Identity tells one cluster from another.
type Identity struct {
	ID string
	// Vacant means that it has no databases yet, as after a rebuild.
	Vacant bool
}
