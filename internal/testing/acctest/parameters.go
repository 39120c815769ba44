package acctest

import (
	"context"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// FailPoint switches one on at the set's primary, until off is called or the test ends. mode is Extended JSON.
func (s *Set) FailPoint(name, mode string) (off func()) {
	s.cluster.t.Helper()
	configure := func(mode string) { s.Admin(fmt.Sprintf(`{"configureFailPoint":%q,"mode":%s}`, name, mode)) }
	configure(mode)
	off = func() { configure(`"off"`) }
	s.cluster.t.Cleanup(off)
	return off
}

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
