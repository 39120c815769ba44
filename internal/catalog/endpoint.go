package catalog

// Endpoint is the part of the provider's connection that other clients may share.
type Endpoint struct {
	// Hosts are the routers, or the seeds of a replica set.
	Hosts []string
	TLS   bool
}
