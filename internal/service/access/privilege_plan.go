package access

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// scope is what a privilege applies to. It is the server's resource document, made comparable.
type scope struct {
	Kind scopeKind
	// Database and Collection are empty for any.
	Database, Collection string
}

type scopeKind int

const (
	onCollections scopeKind = iota
	// onBuckets is the collections that hold the data of time series.
	onBuckets
	onCluster
	onEverything
)

// UnmarshalBSON reads a resource document.
func (s *scope) UnmarshalBSON(data []byte) error {
	var stored struct {
		Database   string  `bson:"db"`
		Collection string  `bson:"collection"`
		Buckets    *string `bson:"system_buckets"`
		Cluster    bool    `bson:"cluster"`
		Everything bool    `bson:"anyResource"`
	}
	err := bson.Unmarshal(data, &stored)
	switch {
	case stored.Cluster:
		*s = scope{Kind: onCluster}
	case stored.Everything:
		*s = scope{Kind: onEverything}
	case stored.Buckets != nil:
		*s = scope{onBuckets, stored.Database, *stored.Buckets}
	default:
		*s = scope{onCollections, stored.Database, stored.Collection}
	}
	return err
}

// MarshalBSON writes a resource document.
func (s scope) MarshalBSON() ([]byte, error) {
	return bson.Marshal(map[scopeKind]bson.D{
		onCollections: {plan.Field("db", s.Database), plan.Field("collection", s.Collection)},
		onBuckets:     {plan.Field("db", s.Database), plan.Field("system_buckets", s.Collection)},
		onCluster:     {plan.Field("cluster", true)},
		onEverything:  {plan.Field("anyResource", true)},
	}[s.Kind])
}

func (s scope) String() string {
	database, collection := cmp.Or(s.Database, "*"), cmp.Or(s.Collection, "*")
	return map[scopeKind]string{
		onCollections: database + "." + collection, onBuckets: database + ".system.buckets." + collection, onCluster: "the cluster", onEverything: "any resource",
	}[s.Kind]
}

// covers follows the server: "any" leaves out system collections, and the databases local and config unless a collection is named.
func (s scope) covers(other scope) bool {
	if s.Kind == onEverything || s.Kind != other.Kind {
		return s.Kind == onEverything
	}
	isInternal := s.Collection == "" && (other.Database == "local" || other.Database == "config")
	return (s.Database == other.Database || s.Database == "" && !isInternal) &&
		(s.Collection == other.Collection || s.Collection == "" && !strings.HasPrefix(other.Collection, "system."))
}

type privilege struct {
	Scope   scope    `bson:"resource"`
	Actions []string `bson:"actions"`
}

// grant is one action of a privilege.
type grant struct {
	Scope  scope
	Action string
}

func (g grant) String() string { return fmt.Sprintf("the action %s on %s", g.Action, g.Scope) }

type grants []grant

// grantsIn is the same for any two ways to write the same privileges.
func grantsIn(privileges []privilege) (all grants) {
	for _, privilege := range privileges {
		for _, action := range privilege.Actions {
			all = append(all, grant{privilege.Scope, action})
		}
	}
	slices.SortFunc(all, func(a, b grant) int {
		return cmp.Or(cmp.Compare(a.Scope.Kind, b.Scope.Kind), cmp.Compare(a.Scope.Database, b.Scope.Database), cmp.Compare(a.Scope.Collection, b.Scope.Collection), cmp.Compare(a.Action, b.Action))
	})
	return slices.Compact(all)
}

func (held grants) allow(wanted grant) bool {
	return slices.ContainsFunc(held, func(g grant) bool {
		return (g.Action == wanted.Action || g.Action == "anyAction") && g.Scope.covers(wanted.Scope)
	})
}

// role is an entry of rolesInfo.
type role struct {
	Name       name        `bson:",inline"`
	BuiltIn    bool        `bson:"isBuiltin"`
	Roles      []name      `bson:"roles"`
	Privileges []privilege `bson:"privileges"`
}

type roleGraph map[name]role

// reach is the roles and all that they inherit.
func (g roleGraph) reach(roles []name) []name {
	reached := slices.Clone(roles)
	for i := 0; i < len(reached); i++ {
		for _, inherited := range g[reached[i]].Roles {
			if !slices.Contains(reached, inherited) {
				reached = append(reached, inherited)
			}
		}
	}
	return reached
}

func (g roleGraph) grantsOf(roles []name) grants {
	var privileges []privilege
	for _, role := range g.reach(roles) {
		privileges = append(privileges, g[role].Privileges...)
	}
	return grantsIn(privileges)
}
