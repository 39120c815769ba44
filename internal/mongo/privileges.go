package mongo

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// These list the commands and aggregation stages that clusterManager does not allow.
var (
	needClusterMonitor = []string{
		"$collStats", "$currentOp", "$indexStats", "$shardedDataDistribution", "collStats", "connPoolStats", "dbStats",
		"getLog", "getParameter", "getShardMap", "listDatabases", "serverStatus",
	}
	needHostManager = []string{"setParameter"}
	needUserAdmin   = []string{"createRole", "createUser", "dropRole", "dropUser", "rolesInfo", "updateRole", "updateUser", "usersInfo"}
	needDBAdmin     = []string{"collMod", "compact", "create", "createIndexes", "drop", "dropIndexes", "listCollections", "listIndexes"}
	needRead        = []string{"aggregate", "count", "dataSize", "distinct", "find"}
)

// explainDenial adds the missing role to an authorization error. target is nil for mongos.
func (c *Client) explainDenial(err error, target *plan.Target, database string, request bson.D) error {
	if !HasCode(err, CodeUnauthorized) {
		return err
	}
	access, user := catalog.MainLogin, "the provider's user"
	switch {
	case target == nil:
	case target.Access != 0:
		access, user = target.Access, "the provider's user on "+target.Host
	case hasOwnUsers(target.Shard):
		access, user = catalog.ShardLogin, "the user on shard "+target.Shard
	}
	if c.credential(access) == nil {
		return fmt.Errorf("%w: %w", errNoLogin, err)
	}
	role, on := roleFor(database, request)
	// The server gives this refusal no code of its own.
	if strings.Contains(err.Error(), "directly to a shard") {
		role, on = catalog.DirectShardRole, "admin"
	}
	return fmt.Errorf("%s lacks the role { role: %q, db: %q }: %w", user, role, on, err)
}

var errNoLogin = errors.New("the server needs a login, and the provider has none: set username and password or, to log in with the tls certificate, put authMechanism=MONGODB-X509 in the uri")

// roleFor is the built-in role that allows a request, and that role's database.
func roleFor(database string, request bson.D) (role, on string) {
	name := request[0].Key
	subject, _ := request[0].Value.(string)
	role, on = "clusterManager", "admin"
	switch {
	case slices.Contains(needClusterMonitor, name) || slices.Contains(needClusterMonitor, firstStage(request)):
		role = "clusterMonitor"
	case slices.Contains(needHostManager, name):
		role = "hostManager"
	case slices.Contains(needUserAdmin, name) || subject == "system.roles" || subject == "system.version":
		role = "userAdminAnyDatabase"
	case database == "admin" || database == "config":
	case slices.Contains(needDBAdmin, name):
		role, on = "dbAdmin", database
	case slices.Contains(needRead, name):
		role, on = "read", database
	}
	if on == database && strings.Contains(subject, "system.buckets.") {
		// No role of a single database reaches the buckets of its time series.
		role, on = role+"AnyDatabase", "admin"
	}
	return role, on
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
