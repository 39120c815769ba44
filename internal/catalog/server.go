package catalog

import (
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Candidate is how a host answers hello, which needs no login.
type Candidate struct {
	// Err is why it did not answer.
	Err error `bson:"-"`
	// AwaitsSet means a mongod that runs with --replSet and is in no set.
	AwaitsSet bool `bson:"isreplicaset"`
	// SetName and Me are the set that it is in, and its name there.
	SetName string `bson:"setName"`
	Me      string `bson:"me"`
	// Primary is the member that it takes for the primary, if any.
	Primary     string `bson:"primary"`
	IsWritable  bool   `bson:"isWritablePrimary"`
	IsSecondary bool   `bson:"secondary"`
	IsPassive   bool   `bson:"passive"`
	IsArbiter   bool   `bson:"arbiterOnly"`

	Msg          string `bson:"msg"`
	WireVersion  int    `bson:"maxWireVersion"`
	ConfigServer int    `bson:"configsvr"`
	// ImpliesMajority is given by shard servers alone, whether or not they are in a cluster.
	ImpliesMajority *bool `bson:"isImplicitDefaultMajorityWC"`
}

// ClusterRole is what a mongod was started as, in the words of a message.
type ClusterRole string

// The roles of a mongod.
const (
	ConfigServer ClusterRole = "with --configsvr"
	ShardServer  ClusterRole = "with --shardsvr"
	PlainServer  ClusterRole = "with neither --configsvr nor --shardsvr"
)

// Role is what the server was started as.
func (c Candidate) Role() ClusterRole {
	switch {
	case c.ConfigServer != 0:
		return ConfigServer
	case c.ImpliesMajority != nil:
		return ShardServer
	}
	return PlainServer
}

// Login is the provider's login that such a server knows.
func (c Candidate) Login() Access {
	if c.Role() == ShardServer {
		return ShardLogin
	}
	return MainLogin
}

// LoginRoles are the roles that the provider's first login gets on such a server.
func (c Candidate) LoginRoles() []string {
	const wireVersionOf8 = 25
	if c.Role() != PlainServer && c.WireVersion >= wireVersionOf8 {
		return append(slices.Clone(ProviderRoles), DirectShardRole)
	}
	return ProviderRoles
}

// Server is what could be learnt of one mongod.
type Server struct {
	Host string
	Candidate
	// Access is the way in that worked. It is zero if none did.
	Access Access
	// Denied is why the provider's own login did not work.
	Denied error
	// Limited means the localhost exception, which shows no configuration and calls no election.
	Limited bool
	// Blank means that it has never been in a set. A removed member answers hello in the same way.
	Blank bool
	// Config is its own copy of a set's configuration, with no statuses.
	Config *ReplicaSet
	// StartedFor is its --replSet, and Collections counts those of users. Both are read only if it is blank.
	StartedFor  string
	Collections int
}

// FoundSet is a replica set as its servers show it, with or without a cluster around them.
type FoundSet struct {
	// Entry is the member that was asked: the primary, if there is one. It is nil if there is no such set.
	Entry *Server
	// Set is nil if there is none, and while only the localhost exception leads in.
	Set *ReplicaSet
	// Committed means that a majority holds the configuration.
	Committed bool
	// NeverElected means that the set has held no election since it was initiated.
	NeverElected bool
	// Servers are the hosts that were given, in their order.
	Servers []Server
	// InCluster are the hosts under which the provider's cluster knows a set of this name. It is read only if there is no Entry.
	InCluster []string
}

// NeedsLogin reports whether the provider's own login is yet to be created.
func (f FoundSet) NeedsLogin() bool { return f.Entry != nil && f.Entry.Denied != nil }

// Server finds one of the hosts that were given.
func (f FoundSet) Server(host string) Server {
	for _, server := range f.Servers {
		if SameHost(server.Host, host) {
			return server
		}
	}
	return Server{Host: host}
}

// ConcernDefaults are what reads and writes get when they ask for nothing.
type ConcernDefaults struct {
	Read struct {
		Level string `bson:"level"`
	} `bson:"defaultReadConcern"`
	Write struct {
		// W is a number of members, or the name of a write concern.
		W         bson.RawValue `bson:"w"`
		TimeoutMS int64         `bson:"wtimeout"`
		Journal   *bool         `bson:"j"`
	} `bson:"defaultWriteConcern"`
	ReadSource  string `bson:"defaultReadConcernSource"`
	WriteSource string `bson:"defaultWriteConcernSource"`
}

// ReadIsSet reports whether setDefaultRWConcern chose the read concern.
func (d ConcernDefaults) ReadIsSet() bool { return d.ReadSource == "global" }

// WriteIsSet reports whether setDefaultRWConcern chose the write concern.
func (d ConcernDefaults) WriteIsSet() bool { return d.WriteSource == "global" }
