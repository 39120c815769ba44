package mongo

import (
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// These list the commands and aggregation stages that clusterManager does not allow.
var (
	needClusterMonitor = []string{
		"$collStats", "$currentOp", "$indexStats", "$shardedDataDistribution", "collStats", "dbStats", "getLog", "getShardMap", "listDatabases", "serverStatus",
	}
	needDBAdmin = []string{"collMod", "compact", "create", "createIndexes", "drop", "dropIndexes", "listCollections", "listIndexes"}
	needRead    = []string{"aggregate", "count", "dataSize", "distinct", "find"}
)

// explainDenial adds the missing role to an authorization error. target is nil for mongos.
func (c *Client) explainDenial(err error, target *plan.Target, database string, request bson.D) error {
	if !HasCode(err, CodeUnauthorized) {
		return err
	}
	shard, user := "", "the provider's user"
	if target != nil && hasOwnUsers(target.Shard) {
		shard, user = target.Shard, "the user on shard "+target.Shard
	}
	if c.credentialFor(shard) == nil {
		return fmt.Errorf("the server needs a login, and the provider has none: set username and password or, to log in with the tls certificate, put authMechanism=MONGODB-X509 in the uri: %w", err)
	}
	return fmt.Errorf("%s lacks the role %s: %w", user, roleFor(database, request), err)
}

// roleFor is the built-in role that allows a request, in the form that grantRolesToUser takes.
func roleFor(database string, request bson.D) string {
	name := request[0].Key
	role, on := "clusterManager", "admin"
	switch {
	case slices.Contains(needClusterMonitor, name) || slices.Contains(needClusterMonitor, firstStage(request)):
		role = "clusterMonitor"
	case database == "admin" || database == "config":
	case slices.Contains(needDBAdmin, name):
		role, on = "dbAdmin", database
	case slices.Contains(needRead, name):
		role, on = "read", database
	}
	return fmt.Sprintf("{ role: %q, db: %q }", role, on)
}

// firstStage is empty unless the request is an aggregation.
func firstStage(request bson.D) string {
	encoded, _ := bson.Marshal(request) // The driver has sent it, so it encodes.
	stage, _ := bson.Raw(encoded).Lookup("pipeline", "0").DocumentOK()
	if operator, err := stage.IndexErr(0); err == nil {
		return operator.Key()
	}
	return ""
}
