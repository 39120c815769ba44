package access

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newUser() lifecycle.Definition {
	return &lifecycle.Resource[userModel, *userModel]{
		Name:             "user",
		Description:      "A user of the cluster, of one shard, or of a plain replica set.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.QuickTimeout,
		NeededAtPlan:     []string{"roles", "password_wo", "password_env"},
		Roles:            []string{"userAdminAnyDatabase"},
		Importable:       listUsers,
		Attributes: principalAttributes("user", map[string]schema.Attribute{
			"password_wo": schema.StringAttribute{
				MarkdownDescription: "The password, which is kept out of state and plans. It needs Terraform or OpenTofu 1.11.",
				Optional:            true,
				Sensitive:           true,
				WriteOnly:           true,
			},
			"password_env": schema.StringAttribute{
				MarkdownDescription: "The name of an environment variable that holds the password, at plan and at apply. With neither attribute, an existing user keeps its password.",
				Optional:            true,
			},
			"password_revision": schema.StringAttribute{
				MarkdownDescription: "Changes whenever the password is set, and is how a plan shows that it differs. It is made from the server's random salt, and says nothing of the password.",
				Computed:            true,
			},
		}),
	}
}

type userModel struct {
	lifecycle.Common
	Principal
	PasswordWO       types.String `tfsdk:"password_wo"`
	PasswordEnv      types.String `tfsdk:"password_env"`
	PasswordRevision types.String `tfsdk:"password_revision"`
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (m *userModel) Validate() error {
	errs := []error{m.validate()}
	external := m.Database.ValueString() == catalog.ExternalDatabase
	switch {
	case attrs.Given(m.PasswordWO) && attrs.Given(m.PasswordEnv):
		errs = append(errs, plan.Refuse("password_env", "Two passwords", "Give password_wo or password_env, not both."))
	case external && (attrs.Given(m.PasswordWO) || attrs.Given(m.PasswordEnv)):
		errs = append(errs, plan.Refuse("database", "A user of $external has no password", "Its certificate or its directory vouches for it. Remove the password."))
	case attrs.Given(m.PasswordWO):
		errs = append(errs, checkPassword("password_wo", m.PasswordWO.ValueString()))
	case attrs.Given(m.PasswordEnv) && !variableName.MatchString(m.PasswordEnv.ValueString()):
		errs = append(errs, plan.Refuse("password_env", "Invalid password_env", "Give the name of an environment variable, such as APP_PASSWORD, and not the password."))
	}
	if external && slices.ContainsFunc(m.roles(), func(role name) bool { return role.Database == catalog.ExternalDatabase }) {
		errs = append(errs, plan.Refuse("roles", "Missing database in roles", "$external has no roles, so name the database of each."))
	}
	return errors.Join(errs...)
}

// password is empty if the configuration leaves it alone.
func (m *userModel) password() (string, error) {
	if !attrs.Given(m.PasswordEnv) {
		return m.PasswordWO.ValueString(), nil
	}
	password := os.Getenv(m.PasswordEnv.ValueString())
	if password == "" {
		// The name is left out: it may be the password, put there by mistake.
		return "", plan.Refuse("password_env", "No password for "+m.ImportID(), "The environment variable that password_env names is empty or not set. Export it for both plan and apply.")
	}
	return password, checkPassword("password_env", password)
}

// stored is nil if there is no such user.
func (m *userModel) stored(ctx context.Context, client *mongo.Client) (*user, error) {
	r, err := locate(ctx, client, m.address().Shard)
	if err != nil || r.Missing != nil {
		return nil, err
	}
	return readUser(ctx, client, r.Target, m.address().name)
}

func (m *userModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	stored, err := m.stored(ctx, client)
	if stored == nil {
		return false, err
	}
	m.refreshRoles(stored.Roles)
	// Only a create has no revision yet. The password that it wants is nothing to guard.
	if password, _ := m.password(); !m.PasswordRevision.IsUnknown() || password != "" && !stored.hasPassword(password) {
		m.PasswordRevision = attrs.TextOrNull(stored.passwordRevision())
	}
	return true, nil
}

var _ lifecycle.Drifter = (*userModel)(nil)

func (m *userModel) DriftAttribute() (string, bool) {
	return "password_revision", !m.PasswordWO.IsNull() || !m.PasswordEnv.IsNull()
}

func (m *userModel) Drifted(ctx context.Context, client *mongo.Client) (bool, error) {
	password, err := m.password()
	if err != nil {
		return false, err
	}
	stored, err := m.stored(ctx, client)
	return stored != nil && !stored.hasPassword(password), err
}

func (m *userModel) Compute(ctx context.Context, client *mongo.Client) error {
	stored, err := m.stored(ctx, client)
	if stored == nil {
		return cmp.Or(err, errors.New("something else dropped the user as soon as it was set up"))
	}
	m.PasswordRevision = attrs.TextOrNull(stored.passwordRevision())
	return nil
}

func (m *userModel) Settings() plan.Settings {
	s := m.roleSettings()
	if attrs.Given(m.PasswordRevision) {
		s = append(s, plan.Setting{Attribute: "name", Value: m.PasswordRevision.ValueString(), Text: "another password for this user"})
	}
	return s
}

func (m *userModel) PlanApply(*userModel) (mongo.Planner, error) {
	password, err := m.password()
	wanted := userSpec{address: m.address(), Roles: m.roles(), Password: password}
	return lifecycle.PlanFrom(wanted.observe, func(now userState) (plan.Plan, error) { return planUser(wanted, now) }), err
}

func (m *userModel) PlanDestroy() (mongo.Planner, error) {
	seen := userSpec{address: m.address()}
	return lifecycle.PlanFrom(seen.observe, func(now userState) (plan.Plan, error) { return planDropUser(seen.address, now) }), nil
}

func (m *userModel) DestroyEffect() string {
	return "The user will be dropped, and its clients logged out."
}

func listUsers(ctx context.Context, client *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	listing.IDs, listing.Incomplete = listEverywhere(ctx, client, inventory, func(target *plan.Target) ([]name, error) { return readUserNames(ctx, client, target) })
	return listing
}
