package catalog

// Endpoint is the part of the provider's connection that other clients may share.
type Endpoint struct {
	// Hosts are the routers, or the seeds of a replica set.
	Hosts []string
	TLS   bool
}

// Candidate is how a host that is not a member answers hello.
type Candidate struct {
	// Err is why it did not answer.
	Err error `bson:"-"`
	// AwaitsSet means a mongod that runs with --replSet and is in no set.
	AwaitsSet bool `bson:"isreplicaset"`
	// SetName and Me are the set that it is in, and its name there.
	SetName string `bson:"setName"`
	Me      string `bson:"me"`
}
