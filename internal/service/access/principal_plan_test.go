package access

import (
	"strings"
	"testing"
)

func TestImportIDs(t *testing.T) {
	for id, want := range map[string]address{
		"admin.app":                     {"", name{"app", "admin"}},
		"eu1/shop.first.last":           {"eu1", name{"first.last", "shop"}},
		"$external.CN=a/b,O=example.io": {"", name{"CN=a/b,O=example.io", "$external"}},
		"eu%2E1/a%25/admin.app":         {"eu.1/a%", name{"app", "admin"}},
		"app":                           {},
		"eu1/.app":                      {},
	} {
		var p Principal
		if err := p.ParseImportID(id); p.address() != want || (err == nil) != (want.String() == id) {
			t.Errorf("%s: got %#v, %v", id, p.address(), err)
		}
	}
}

func TestWhatTheProviderMayLose(t *testing.T) {
	find := func(kind scopeKind, database, collection string) role {
		return role{Privileges: []privilege{{scope{kind, database, collection}, []string{"find"}}}}
	}
	named := func(text string) (roles []name) {
		for _, role := range strings.Fields(text) {
			roles = append(roles, name{role, adminDatabase})
		}
		return roles
	}
	graph := roleGraph{
		{"readAnyDatabase", adminDatabase}: find(onCollections, "", ""),
		{"shop", adminDatabase}:            find(onCollections, "shop", ""),
		{"orders", adminDatabase}:          find(onCollections, "shop", "orders"),
		{"oplog", adminDatabase}:           find(onCollections, "local", "oplog.rs"),
		{"views", adminDatabase}:           find(onCollections, "shop", "system.views"),
		{"everything", adminDatabase}:      {Privileges: []privilege{{scope{Kind: onEverything}, []string{"anyAction"}}}},
		{"heir", adminDatabase}:            {Roles: named("shop")},
	}
	for _, test := range []struct {
		before, after string
		allowed       bool
	}{
		{"shop", "heir", true},
		{"shop", "readAnyDatabase", true},
		{"everything", "readAnyDatabase", true},
		{"shop oplog views", "shop", true},
		{"heir", "orders", false},
		{"everything", "shop", false},
		{"orders", "", false},
	} {
		err := realm{SelfRoles: named(test.before), Roles: graph}.checkSelf("roles", named(test.after), graph)
		if (err == nil) != test.allowed {
			t.Errorf("from %q to %q: %v", test.before, test.after, err)
		}
	}
}

func TestPasswordsThatTheServerWouldRefuse(t *testing.T) {
	for password, valid := range map[string]bool{"pässword Ⅸ": true, " ": true, "": false, "xyzzy\n": false, "\u00ad": false} {
		if err := checkPassword("password_wo", password); (err == nil) != valid || err != nil && strings.Contains(err.Error(), "xyzzy") {
			t.Errorf("%q: %v", password, err)
		}
	}
}
