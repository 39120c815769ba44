package access

import (
	"cmp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const adminDatabase = "admin"

// name is a role's or a user's. Its BSON is a role's, as commands take it.
type name struct {
	Name     string `bson:"role"`
	Database string `bson:"db"`
}

func (n name) String() string { return n.Database + "." + n.Name }

// distinct is never nil, which BSON would write as null.
func distinct(names []name) []name {
	sorted := append([]name{}, names...)
	slices.SortFunc(sorted, func(a, b name) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(sorted)
}

// address is where a user or a role is. Shard is empty for the cluster's own.
type address struct {
	Shard string
	name
}

// The first dot of an ID ends its database, so a shard's own are escaped.
var (
	shardEscaper   = strings.NewReplacer("%", "%25", ".", "%2E")
	shardUnescaper = strings.NewReplacer("%25", "%", "%2E", ".")
)

func (a address) String() string {
	if a.Shard == "" {
		return a.name.String()
	}
	return shardEscaper.Replace(a.Shard) + "/" + a.name.String()
}

func roleExists(shard string, role name) plan.Fact {
	return plan.Fact("role " + address{shard, role}.String())
}

// realm is what was observed of the place that holds a user or a role: the cluster, or one shard.
type realm struct {
	// Missing is set, and nothing else, if the cluster has no such shard.
	Missing []*plan.Refusal
	Target  *plan.Target
	// Self is the provider's login there, with its own roles. It is zero if the provider has none.
	Self      name
	SelfRoles []name
	// Roles has those that the plan needs, and all that they inherit. A role that does not exist is absent.
	Roles roleGraph
}

func (r realm) step(reason string, subject name, command string, fields ...bson.E) plan.Step {
	return plan.Step{
		Database: subject.Database, Reason: reason + " " + subject.String(), Target: r.Target, Secrets: []string{"pwd"},
		Command: slices.Concat(bson.D{plan.Field(command, subject.Name)}, fields, bson.D{plan.MajorityWrite()}),
	}
}

func (r realm) missingRoles(shard string, roles []name) (missing []*plan.Refusal) {
	for _, role := range roles {
		if _, exists := r.Roles[role]; !exists {
			missing = append(missing, plan.Refuse("roles", "No role named "+address{shard, role}.String(),
				"Correct its name and database: roles such as clusterMonitor and readAnyDatabase are in admin. If this configuration creates it, write role = mongoshard_role.<name>.name so that it is created first.",
			).Until(roleExists(shard, role)))
		}
	}
	return missing
}

// providerRoles together allow all that the provider does.
func providerRoles() (roles []name) {
	for _, role := range catalog.ProviderRoles {
		roles = append(roles, name{Database: adminDatabase, Name: role})
	}
	return roles
}

// checkSelf refuses a change after which the provider's login, with these roles, would lack something that it has and uses.
func (r realm) checkSelf(attribute string, roles []name, after roleGraph) error {
	used, before, left := r.Roles.grantsOf(providerRoles()), r.Roles.grantsOf(r.SelfRoles), after.grantsOf(roles)
	// Either list may be the narrower one: a login may have root, or read on one database.
	for _, grant := range slices.Concat(before, used) {
		if used.allow(grant) && before.allow(grant) && !left.allow(grant) {
			return plan.Refuse(attribute, "The provider would shut itself out",
				"It logs in as %s, which would lose %s. Keep that or, if it is no longer needed, make this change with another login.", r.Self, grant)
		}
	}
	return nil
}
