package catalog

// Access is how the provider gets into one server. The zero value is no way in.
type Access int

// The ways into a server.
const (
	// MainLogin is the login for mongos, which config servers and plain replica sets know too.
	MainLogin Access = iota + 1
	// ShardLogin is shard_auth, or else the login for mongos.
	ShardLogin
	// Keyfile is the login of the servers themselves.
	Keyfile
	// NoLogin serves where access control is off, and under the localhost exception.
	NoLogin
)
