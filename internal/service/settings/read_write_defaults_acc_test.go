//go:build !unit

package settings_test

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func TestReadWriteDefaultsLifecycle(t *testing.T) {
	c := Alone(t)
	w := c.Workspace()
	stored := func() []string {
		reply := c.Admin(`{"getDefaultRWConcern":1}`)
		return []string{c.Text(reply.Lookup("defaultWriteConcern")), c.Text(reply.Lookup("defaultReadConcern")), c.Text(reply.Lookup("defaultReadConcernSource"))}
	}
	w.Write(Block("read_write_defaults", "write_concern = 2")).Fail("plan").Has("cannot meet the write concern 2", "It has 1 member")
	w.Write(Block("read_write_defaults", `write_concern = "majorty"`)).Fail("plan").Has("no custom write concern of that name")

	config := Block("read_write_defaults", `write_concern = "Majority"`, "write_timeout_ms = 90000", `read_concern = "majority"`)
	w.Apply(config)
	acctest.Equal(t, stored(), []string{"{w:majority,wtimeout:90000}", "{level:majority}", "global"})

	c.Admin(`{"setDefaultRWConcern":1,"defaultWriteConcern":{"w":1,"j":true}}`)
	Imports(c.Workspace(), "read_write_defaults", "defaults").Has(`write_concern = "1"`, "journal = true")
	c.Workspace().Write(config).Fail("plan").Has("Unmanaged settings", "the default write concern 1")
	w.Apply(config).Has(`"1" -> "Majority"`)

	w.Destroy().Has("The default write concern stays majority")
	acctest.Equal(t, stored(), []string{"{w:majority,wtimeout:90000}", "{level:local}", "implicit"})
}
