package access

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var (
	nameValidators     = []validator.String{stringvalidator.RegexMatches(regexp.MustCompile(`^[^\x00]+$`), "must not be empty or hold a NUL character")}
	databaseValidators = []validator.String{stringvalidator.RegexMatches(
		regexp.MustCompile(`^([^/\\. "$\x00]{1,63}|\$external)$`), `must be a database's name: up to 63 characters, with no space and none of / \ . " $`)}
)

var heldRole = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"role":     schema.StringAttribute{MarkdownDescription: "A built-in or a custom role.", Required: true, Validators: nameValidators},
	"database": schema.StringAttribute{MarkdownDescription: "The role's database. Defaults to this resource's `database`.", Optional: true, Validators: databaseValidators},
}}

// principalAttributes adds to its own the attributes that users and roles share.
func principalAttributes(noun string, own map[string]schema.Attribute) map[string]schema.Attribute {
	maps.Copy(own, map[string]schema.Attribute{
		"name": schema.StringAttribute{MarkdownDescription: "The " + noun + "'s name.", Required: true, PlanModifiers: attrs.RequiresReplace, Validators: nameValidators},
		"database": schema.StringAttribute{
			MarkdownDescription: "The database that the " + noun + " is defined in. Defaults to `admin`.",
			Optional:            true,
			Computed:            true,
			Default:             stringdefault.StaticString(adminDatabase),
			PlanModifiers:       attrs.RequiresReplace,
			Validators:          append([]validator.String{stringvalidator.NoneOf("local")}, databaseValidators...),
		},
		"shard": schema.StringAttribute{
			MarkdownDescription: "The shard of a shard-local " + noun + ". Omit it for one that mongos knows, and on a plain replica set.",
			Optional:            true,
			PlanModifiers:       attrs.RequiresReplace,
			Validators:          attrs.NotEmpty,
		},
		"roles": schema.ListNestedAttribute{MarkdownDescription: "Every role that the " + noun + " has, in any order.", Optional: true, NestedObject: heldRole},
	})
	return own
}

// Principal is the part of a model that users and roles share.
type Principal struct {
	Name     types.String `tfsdk:"name"`
	Database types.String `tfsdk:"database"`
	Shard    types.String `tfsdk:"shard"`
	Roles    types.List   `tfsdk:"roles"`
}

func (p *Principal) address() address {
	return address{Shard: p.Shard.ValueString(), name: name{Database: p.Database.ValueString(), Name: p.Name.ValueString()}}
}

// ImportID is "database.name" or "shard/database.name".
func (p *Principal) ImportID() string {
	if !attrs.Known(p.Name, p.Database, p.Shard) {
		return ""
	}
	return p.address().String()
}

// ParseImportID is the reverse of ImportID.
func (p *Principal) ParseImportID(id string) error {
	place, name, _ := strings.Cut(id, ".")
	slash := strings.LastIndex(place, "/")
	shard, database := shardUnescaper.Replace(place[:max(slash, 0)]), place[slash+1:]
	if database == "" || name == "" {
		return errors.New("the ID is database.name or shard/database.name, such as admin.app")
	}
	p.Shard, p.Database, p.Name = attrs.TextOrNull(shard), types.StringValue(database), types.StringValue(name)
	return nil
}

// LockKey is one for all users and roles of a place, since together they decide what the provider may do.
func (p *Principal) LockKey() string { return "access " + p.Shard.ValueString() }

func (p *Principal) validate() error {
	if p.Shard.ValueString() == catalog.ConfigServers {
		return plan.Refuse("shard", "The config servers have no local users or roles", "Theirs are those of mongos. Omit shard.")
	}
	return nil
}

// roles leaves out those that are not known yet.
func (p *Principal) roles() (roles []name) {
	for _, element := range p.Roles.Elements() {
		if fields := attrs.FieldsOf(element); attrs.Known(element) {
			roles = append(roles, name{Database: cmp.Or(fields.Text("database"), p.Database.ValueString()), Name: fields.Text("role")})
		}
	}
	return distinct(roles)
}

func (p *Principal) refreshRoles(held []name) {
	if held = distinct(held); slices.Equal(p.roles(), held) {
		return
	}
	p.Roles = types.ListValueMust(heldRole.Type(), attrs.Mapped(held, func(role name) attr.Value {
		return types.ObjectValueMust(heldRole.Type().(types.ObjectType).AttrTypes, attrs.Fields{"role": types.StringValue(role.Name), "database": types.StringValue(role.Database)})
	}))
}

func (p *Principal) roleSettings() (s plan.Settings) {
	for _, role := range p.roles() {
		s.AddElement("roles", role.String(), "the role %s", role)
	}
	return s
}
