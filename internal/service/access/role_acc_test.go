//go:build !unit

package access_test

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func role(attributes ...string) string {
	return Block("role", append(attributes, `name = "TESTDB"`)...)
}

func TestRoleLifecycle(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	info := func() string { return c.Text(c.Admin(`{"rolesInfo":"TESTDB","showPrivileges":true}`).Lookup("roles")) }
	// The server merges the first two, and sorts their actions.
	config := role(`roles = [{ role = "read", database = "TESTDB" }]`, `privileges = [
		{ database = "TESTDB", collection = "c", actions = ["update", "insert"] },
		{ database = "TESTDB", collection = "c", actions = ["insert", "remove"] },
		{ database = "TESTDB", system_buckets = "", actions = ["find"] },
		{ cluster = true, actions = ["serverStatus"] },
		{ any_resource = true, actions = ["collStats"] },
	]`)
	w.Apply(config)
	made := info()
	c.Said(made).Has("{resource:{db:TESTDB,collection:c},actions:[insert,remove,update]}", "system_buckets:", "{cluster:true}", "{anyResource:true}", "{role:read,db:TESTDB}")

	c.Admin(`{"grantPrivilegesToRole":"TESTDB","privileges":[{"resource":{"db":"","collection":""},"actions":["dropDatabase"]}]}`)
	c.Workspace().Write(config).Fail("plan").Has("Unmanaged settings", "the action dropDatabase on *.*")
	w.Apply(config).Has("dropDatabase")
	c.Said(info()).Lacks("dropDatabase")
	Imports(c.Workspace(), "role", "admin.TESTDB").Has("any_resource = true", `system_buckets = ""`)

	w.Write(role(`privileges = [{ cluster = true, actions = ["serverstatus"] }]`)).Fail("plan").Has(`Did you mean "serverStatus"?`)
	w.Write(role(`roles = [{ role = "TESTDB" }]`)).Fail("plan").Has("would inherit itself")
	c.Workspace().Write(Block("role", `name = "read"`)).Fail("plan").Has("is a built-in role")
	w.Write(config).Destroy().Has("will be dropped")
	acctest.Equal(t, info(), "[]")
}

func TestRoleRefusedAtValidate(t *testing.T) {
	privilege := func(fields string) string { return `privileges = [{ actions = ["find"], ` + fields + ` }]` }
	RefusedAtValidate(t, map[string]Refusal{
		"no collection":  Refused(role(privilege(`database = "shop"`)), "exactly one resource"),
		"two resources":  Refused(role(privilege(`database = "shop", collection = "", cluster = true`)), "exactly one resource"),
		"pattern":        Refused(role(privilege(`database = "shop", collection = "*"`)), "There are no patterns"),
		"beyond its own": Refused(role(`database = "shop"`, privilege("cluster = true")), "cannot have a privilege on the cluster"),
		"foreign role":   Refused(role(`database = "shop"`, `roles = [{ role = "read", database = "logs" }]`), "cannot inherit logs.read"),
	})
}
