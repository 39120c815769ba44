package acctest

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// SetOnConfigServers changes a server parameter until the test ends.
func (c *Cluster) SetOnConfigServers(name string, value int) {
	c.t.Helper()
	admin := c.Config.Client.Database("admin")
	reply, err := admin.RunCommand(context.Background(), bson.D{{Key: "setParameter", Value: 1}, {Key: name, Value: value}}).Raw()
	Must(c.t, err)
	c.t.Cleanup(func() {
		Must(c.t, admin.RunCommand(context.Background(), bson.D{{Key: "setParameter", Value: 1}, {Key: name, Value: reply.Lookup("was")}}).Err())
	})
}
