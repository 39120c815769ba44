//go:build !unit

package settings_test

import (
	"fmt"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func parameter(on, name, value string, attributes ...string) string {
	return Named("parameter", on, append(attributes, fmt.Sprintf("on = %q\nname = %q\nvalue = jsonencode(%s)", on, name, value))...)
}

// valuesOn reads a parameter from each server itself.
func valuesOn(t *testing.T, name string, servers ...*sandbox.Process) (values []int64) {
	t.Helper()
	for _, server := range servers {
		admin := acctest.Connect(t, options.Client().ApplyURI(server.URI())).Database("admin")
		reply, err := admin.RunCommand(t.Context(), bson.D{{Key: "getParameter", Value: 1}, {Key: name, Value: 1}}).Raw()
		acctest.Must(t, err)
		values = append(values, reply.Lookup(name).AsInt64())
	}
	return values
}

func TestParameterOnEveryKindOfServer(t *testing.T) {
	c := Parallel(t)
	const name, usual = "cursorTimeoutMillis", 600000
	w, servers := c.Workspace(), []*sandbox.Process{c.Shards[1].Members[0], c.Shards[2].Members[0], c.Router}
	images := func() string {
		return c.Text(c.Admin(`{"getClusterParameter":"changeStreamOptions"}`).Lookup("clusterParameters", "0", "preAndPostImages"))
	}
	c.Set(c.Shards[2]).Admin(`{"setParameter":1,"cursorTimeoutMillis":650000}`)
	config := func(value string) string {
		return parameter("shards", name, value) + parameter("routers", name, "800000") + parameter("config", "logLevel", "1") +
			parameter("cluster", "changeStreamOptions", "{ preAndPostImages = { expireAfterSeconds = 100 } }")
	}

	w.Apply(config("700000"))
	w.Apply(config("7.5e5"))
	acctest.Equal(t, valuesOn(t, name, servers...), []int64{750000, 750000, 800000})
	acctest.Equal(t, valuesOn(t, "logLevel", c.Config.Members[0], servers[0]), []int64{1, 0})
	acctest.Equal(t, images(), "{expireAfterSeconds:100}")
	listed := acctest.Read[[]string](c.Workspace(), `data "mongoshard_cluster" "it" {}`, "data.mongoshard_cluster.it.import_ids.mongoshard_parameter")
	acctest.Equal(t, listed, []string{"cluster/changeStreamOptions"})

	imported := c.Workspace()
	Imports(imported, "parameter", "shards/"+name).Has("750000")
	imported.Write("").Destroy().Has("keeps its value")

	for refused, says := range map[string]string{
		parameter("shards", "cursorTimeoutMilis", "1"):      `Did you mean "cursorTimeoutMillis"?`,
		parameter("cluster", "changeStreamOption", "{}"):    `Did you mean "changeStreamOptions"?`,
		parameter("shards", name, `"60"`):                   "Wrong kind of value",
		parameter("shards", name, "1.5"):                    "Wrong kind of value",
		parameter("routers", "enableTestCommands", "false"): "cannot be changed on a running server",
	} {
		imported.Write(refused).Fail("plan").Has(says)
	}

	w.Destroy()
	acctest.Equal(t, valuesOn(t, name, servers...), []int64{usual, 650000, usual})
	acctest.Equal(t, images(), "{expireAfterSeconds:off}")
}

func TestParameterLostInARestart(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 3)
	_, others := s.Roles()
	const name = "cursorTimeoutMillis"
	w, restarted := s.Workspace(), others[0]
	w.Apply(parameter("shards", name, "700000"))

	restarted.Kill()
	acctest.Eventually(t, "the primary misses the member", func() bool { return s.State(restarted.Host) != "SECONDARY" })
	w.Settled()
	acctest.Must(t, restarted.Start(t.Context()))
	acctest.Eventually(t, "the member is back", func() bool { return s.State(restarted.Host) == "SECONDARY" })

	w.Apply(parameter("shards", name, "800000")).Has(fmt.Sprintf(`%q = "600000"`, restarted.Host))
	acctest.Equal(t, valuesOn(t, name, s.Members...), []int64{800000, 800000, 800000})

	spare := s.Spare()
	w.Apply(Member("it", spare.Host, HiddenMember, "add = true") + parameter("shards", name, "800000", "depends_on = [mongoshard_reporting_member.it]"))
	acctest.Equal(t, valuesOn(t, name, spare), []int64{800000})
	w.Destroy()
	acctest.Equal(t, valuesOn(t, name, s.Members...), []int64{600000, 600000, 600000})
}

func TestSettingsRefusedAtValidate(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"secret":         Refused(parameter("shards", "ldapQueryPassword", `"x"`), "It holds a secret"),
		"lock-out":       Refused(parameter("routers", "requireApiVersion", "true"), "could shut itself out"),
		"not json":       Refused(Block("parameter", `on = "shards"`, `name = "a"`, `value = "sixty"`), "not one JSON value"),
		"bare cluster":   Refused(parameter("cluster", "changeStreamOptions", "1"), "is a document"),
		"unacknowledged": Refused(Block("read_write_defaults", "write_concern = 0"), "from 1 to 50"),
		"timeout alone":  Refused(Block("read_write_defaults", "write_timeout_ms = 5"), "Missing write_concern"),
		"unquoted":       Refused(Block("feature_compatibility", "version = 8.0"), "in quotes"),
	})
}
