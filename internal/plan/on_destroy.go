package plan

// What destroying a resource does to the thing that it manages.
const (
	Keep    = "keep"
	Drop    = "drop"
	Unshard = "unshard"
	Remove  = "remove"
	Drain   = "drain"
)
