package access

import (
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// roleSpec is a role as the configuration has it.
type roleSpec struct {
	address
	Roles      []name
	Privileges []privilege
}

type roleState struct {
	realm
	// Actions are those that the server's built-in roles have.
	Actions []string
}

// actionsOfNoRole are valid on every release, though no built-in role lists them.
var actionsOfNoRole = []string{"anyAction", "applyOps", "forceUUID", "impersonate", "internal", "useUUID"}

// checkReach refuses what the server would: only a role of admin reaches beyond its own database.
func checkReach(wanted roleSpec) error {
	const remedy = `Only a role of admin reaches beyond its own database. Write database = "admin", or keep to %s.`
	switch wanted.Database {
	case adminDatabase:
		return nil
	case catalog.ExternalDatabase:
		return plan.Refuse("database", "$external has no roles", "Define the role in admin, and give it to the user there.")
	}
	for _, privilege := range wanted.Privileges {
		if privilege.Scope.Database != wanted.Database {
			return plan.Refuse("privileges", wanted.String()+" cannot have a privilege on "+privilege.Scope.String(), remedy, wanted.Database)
		}
	}
	for _, role := range wanted.Roles {
		if role.Database != wanted.Database {
			return plan.Refuse("roles", wanted.String()+" cannot inherit "+role.String(), remedy, wanted.Database)
		}
	}
	return nil
}

func planRole(wanted roleSpec, now roleState) (p plan.Plan, err error) {
	if p.Needs(now.Missing...); now.Missing != nil {
		return p, nil
	}
	stored, exists := now.Roles[wanted.name]
	switch {
	case stored.BuiltIn:
		return p, plan.Refuse("name", wanted.Name+" is a built-in role", "Choose another name, and inherit that one through roles.")
	case slices.Contains(now.Roles.reach(wanted.Roles), wanted.name):
		return p, plan.Refuse("roles", wanted.String()+" would inherit itself", "One of its roles is this role, or has it. Take that one out.")
	case exists && slices.Equal(distinct(stored.Roles), wanted.Roles) && slices.Equal(grantsIn(stored.Privileges), grantsIn(wanted.Privileges)):
		return p, nil
	}
	known := slices.Concat(now.Actions, actionsOfNoRole)
	for _, grant := range grantsIn(wanted.Privileges) {
		if !slices.Contains(known, grant.Action) {
			return p, plan.Refuse("privileges", "Unknown action "+grant.Action, "The server has none of that name. Did you mean %q?", wording.Nearest(grant.Action, known))
		}
	}
	p.Needs(now.missingRoles(wanted.Shard, wanted.Roles)...)
	fields := []bson.E{plan.Field("privileges", wanted.Privileges), plan.Field("roles", wanted.Roles)}
	if !exists {
		p.Then(now.step("create the role", wanted.name, "createRole", fields...))
		return p, nil
	}
	p.Then(now.step("update the role", wanted.name, "updateRole", fields...))
	if p.Missing != nil {
		return p, nil
	}
	after := maps.Clone(now.Roles)
	after[wanted.name] = role{Roles: wanted.Roles, Privileges: wanted.Privileges}
	return p, now.checkSelf("privileges", now.SelfRoles, after)
}

func planDropRole(seen address, now roleState) (p plan.Plan, _ error) {
	if _, exists := now.Roles[seen.name]; !exists {
		return p, nil
	}
	p.Then(now.step("drop the role", seen.name, "dropRole").WithWarning("The role "+seen.String()+" will be dropped", "Every user and role that has it loses it, and does not get it back if it is created again."))
	after := maps.Clone(now.Roles)
	delete(after, seen.name)
	return p, now.checkSelf("name", now.SelfRoles, after)
}
