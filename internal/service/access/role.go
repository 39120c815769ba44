package access

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var privilegeObject = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"actions": schema.ListAttribute{
		MarkdownDescription: "What is allowed, such as `find`.",
		ElementType:         types.StringType,
		Required:            true,
		Validators:          []validator.List{listvalidator.SizeAtLeast(1), listvalidator.NoNullValues()},
	},
	"database":       schema.StringAttribute{MarkdownDescription: "The database, or `\"\"` for any.", Optional: true},
	"collection":     schema.StringAttribute{MarkdownDescription: "With `database`: the collection, or `\"\"` for any but the system's.", Optional: true},
	"system_buckets": schema.StringAttribute{MarkdownDescription: "With `database`, in place of `collection`: the time series whose buckets are meant, or `\"\"` for any.", Optional: true},
	"cluster":        schema.BoolAttribute{MarkdownDescription: "The actions are on the cluster itself.", Optional: true},
	"any_resource":   schema.BoolAttribute{MarkdownDescription: "The actions are on everything, system collections too.", Optional: true},
}}

func newRole() lifecycle.Definition {
	return &lifecycle.Resource[roleModel, *roleModel]{
		Name:             "role",
		Description:      "A custom role of the cluster, of one shard, or of a plain replica set.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.QuickTimeout,
		NeededAtPlan:     []string{"roles", "privileges"},
		Roles:            []string{"userAdminAnyDatabase"},
		Importable:       listRoles,
		Attributes: principalAttributes("role", map[string]schema.Attribute{
			"privileges": schema.ListNestedAttribute{MarkdownDescription: "Every privilege that the role has of its own, in any order.", Optional: true, NestedObject: privilegeObject},
		}),
	}
}

type roleModel struct {
	lifecycle.Common
	Principal
	Privileges types.List `tfsdk:"privileges"`
}

func (m *roleModel) Validate() error {
	errs := []error{m.validate()}
	for _, element := range m.Privileges.Elements() {
		if attrs.Known(element) {
			_, err := privilegeOf(element)
			errs = append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil || !attrs.Given(m.Database) {
		return err
	}
	return checkReach(m.spec())
}

func privilegeOf(element attr.Value) (privilege, error) {
	fields := attrs.FieldsOf(element)
	has := func(field string) bool { return !attrs.Get[types.String](fields, field).IsNull() }
	var scopes []scope
	for kind, isMeant := range map[scopeKind]bool{onCluster: fields.Flag("cluster"), onEverything: fields.Flag("any_resource")} {
		if isMeant {
			scopes = append(scopes, scope{Kind: kind})
		}
	}
	for field, kind := range map[string]scopeKind{"collection": onCollections, "system_buckets": onBuckets} {
		if has(field) {
			scopes = append(scopes, scope{kind, fields.Text("database"), fields.Text(field)})
		}
	}
	// An omitted name is not taken for "any", which would grant more than may be meant.
	if len(scopes) != 1 || has("database") != (has("collection") || has("system_buckets")) {
		return privilege{}, plan.Refuse("privileges", "A privilege needs exactly one resource",
			`Give database and collection ("" means any), database and system_buckets, cluster = true, or any_resource = true.`)
	}
	if strings.ContainsAny(scopes[0].Database, `/\. "$*`) || scopes[0].Collection == "*" || strings.ContainsAny(scopes[0].Database+scopes[0].Collection, "\x00") {
		return privilege{}, plan.Refuse("privileges", "Invalid resource in privileges", `%q and %q are not a database and a collection. There are no patterns: "" means any.`, scopes[0].Database, scopes[0].Collection)
	}
	return privilege{Scope: scopes[0], Actions: attrs.StringsOf(attrs.Get[types.List](fields, "actions").Elements())}, nil
}

// privilegeValue is the reverse of privilegeOf.
func privilegeValue(p privilege) attr.Value {
	fields := attrs.Fields{
		"actions":  types.ListValueMust(types.StringType, attrs.StringValues(p.Actions)),
		"database": types.StringNull(), "collection": types.StringNull(), "system_buckets": types.StringNull(),
		"cluster": types.BoolNull(), "any_resource": types.BoolNull(),
	}
	database, collection := types.StringValue(p.Scope.Database), types.StringValue(p.Scope.Collection)
	switch p.Scope.Kind {
	case onCollections:
		fields["database"], fields["collection"] = database, collection
	case onBuckets:
		fields["database"], fields["system_buckets"] = database, collection
	case onCluster:
		fields["cluster"] = types.BoolValue(true)
	case onEverything:
		fields["any_resource"] = types.BoolValue(true)
	}
	return types.ObjectValueMust(privilegeObject.Type().(types.ObjectType).AttrTypes, fields)
}

// spec leaves out the privileges that are not known yet.
func (m *roleModel) spec() roleSpec {
	spec := roleSpec{address: m.address(), Roles: m.roles(), Privileges: []privilege{}}
	for _, element := range m.Privileges.Elements() {
		if privilege, err := privilegeOf(element); err == nil && attrs.Known(element) {
			spec.Privileges = append(spec.Privileges, privilege)
		}
	}
	return spec
}

func (m *roleModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	stored, err := readRole(ctx, client, m.address())
	if stored == nil || stored.BuiltIn {
		return false, err
	}
	m.refreshRoles(stored.Roles)
	if !slices.Equal(grantsIn(m.spec().Privileges), grantsIn(stored.Privileges)) {
		m.Privileges = types.ListValueMust(privilegeObject.Type(), attrs.Mapped(stored.Privileges, privilegeValue))
	}
	return true, nil
}

func (m *roleModel) Settings() plan.Settings {
	s := m.roleSettings()
	for _, grant := range grantsIn(m.spec().Privileges) {
		s.AddElement("privileges", grant.String(), "%s", grant)
	}
	return s
}

func (m *roleModel) Announce() error {
	m.Run.Bring(roleExists(m.address().Shard, m.address().name))
	return nil
}

func (m *roleModel) PlanApply(*roleModel) (mongo.Planner, error) {
	wanted := m.spec()
	return lifecycle.PlanFrom(wanted.observe, func(now roleState) (plan.Plan, error) { return planRole(wanted, now) }), nil
}

func (m *roleModel) PlanDestroy() (mongo.Planner, error) {
	seen := roleSpec{address: m.address()}
	return lifecycle.PlanFrom(seen.observe, func(now roleState) (plan.Plan, error) { return planDropRole(seen.address, now) }), nil
}

func (m *roleModel) DestroyEffect() string {
	return "The role will be dropped, and every user and role that has it loses it."
}

func listRoles(ctx context.Context, client *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	listing.IDs, listing.Incomplete = listEverywhere(ctx, client, inventory, func(target *plan.Target) ([]name, error) { return readRoleNames(ctx, client, target) })
	return listing
}
