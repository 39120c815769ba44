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

// ExternalDatabase has the users whom a certificate or a directory vouches for.
const ExternalDatabase = "$external"

// Login is a user as the provider logs in. Password is empty in ExternalDatabase.
type Login struct{ Database, Name, Password string }

// ProviderRoles are the built-in roles of admin that together allow all that the provider does.
// None of them can write documents to users' databases.
var ProviderRoles = []string{"clusterManager", "clusterMonitor", "hostManager", "dbAdminAnyDatabase", "readAnyDatabase", "userAdminAnyDatabase"}

// DirectShardRole lets a user reach a shard's collections without mongos, as compaction does. 8.0 began to demand it.
const DirectShardRole = "directShardOperations"
