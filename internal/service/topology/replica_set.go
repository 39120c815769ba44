package topology

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func newReplicaSet() lifecycle.Definition {
	return &lifecycle.Resource[setModel, *setModel]{
		Name:             "replica_set",
		Description:      "A replica set and its members: a shard, the config servers, or a set on its own. It is initiated if need be, and gets the provider's first login.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.SlowTimeout,
		NeededAtPlan:     []string{"members", "settings", "step_down"},
		Roles:            []string{"clusterManager"},
		Importable:       listReplicaSets,
		Attributes: map[string]schema.Attribute{
			"name":      setNameAttribute,
			"members":   membersAttribute,
			"settings":  setSettingsAttribute,
			"step_down": schema.BoolAttribute{MarkdownDescription: "Allow an election if the primary is to leave, or to get priority 0.", Optional: true},
			"hosts": schema.StringAttribute{
				MarkdownDescription: "The set and the members that clients can discover, as `set/host:port,host:port`, for `mongoshard_shard`.",
				Computed:            true,
				PlanModifiers:       []planmodifier.String{hostsFromMembers{}},
			},
			"has_login": attrs.Health("Always `true` after an apply. `false` shows that the set has no user, and that apply will create the provider's."),
		},
	}
}

type setModel struct {
	lifecycle.Common
	Name        types.String `tfsdk:"name"`
	Members     types.Map    `tfsdk:"members"`
	SetSettings types.Object `tfsdk:"settings"`
	StepDown    types.Bool   `tfsdk:"step_down"`
	Hosts       types.String `tfsdk:"hosts"`
	HasLogin    types.Bool   `tfsdk:"has_login"`
}

func (m *setModel) ImportID() string { return m.Name.ValueString() }

func (m *setModel) LockKey() string { return "replica set " + m.ImportID() }

// ParseImportID also takes hosts after the name, for a set that the cluster does not know.
func (m *setModel) ParseImportID(id string) error {
	name, hosts, seeded := strings.Cut(id, "/")
	m.Name, m.HasLogin = types.StringValue(name), types.BoolValue(true)
	if !seeded {
		return nil
	}
	for host := range strings.SplitSeq(hosts, ",") {
		if _, err := catalog.CanonicalHost(host); err != nil {
			return fmt.Errorf("the ID is name or name/host,host: %w", err)
		}
	}
	m.Hosts = types.StringValue(id)
	return nil
}

func (m *setModel) Validate() error { return validateMembers(m.Members) }

func (m *setModel) spec() setSpec {
	return setSpec{Name: m.ImportID(), Members: membersOf(m.Members), Settings: setSettingsOf(m.SetSettings), StepDown: m.StepDown.ValueBool()}
}

// seeds are where to look for the set. An import has them in hosts alone.
func (m *setModel) seeds() []string {
	if m.Members.IsNull() {
		seed, _ := ParseSeed(m.Hosts.ValueString())
		return catalog.Without(seed.Hosts, []string{""})
	}
	return m.spec().hosts()
}

func (m *setModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	found, err := client.FindSet(ctx, m.ImportID(), m.seeds())
	if err != nil || found.Entry == nil {
		return false, err
	}
	m.HasLogin = types.BoolValue(!found.NeedsLogin())
	if found.Set == nil {
		if m.Members.IsNull() {
			return false, errors.New("the set has no user yet, and the localhost exception does not show its members. Write its resource and apply that, which takes the set over")
		}
		return true, nil
	}
	m.Members = refreshedMembers(m.Members, *found.Set)
	if stored := found.Set.Settings.SetSettings; !setSettingsOf(m.SetSettings).Equal(stored) {
		m.SetSettings = setSettingsValue(stored)
	}
	m.Hosts = types.StringValue(m.spec().seed().String())
	return true, nil
}

func (m *setModel) Identity(ctx context.Context, client *mongo.Client, expected string) (identity catalog.Identity, err error) {
	found, err := client.FindSet(ctx, m.ImportID(), m.seeds())
	switch {
	case err != nil:
		return identity, err
	case found.Entry == nil:
		return catalog.Identity{Vacant: true}, nil
	case found.Set == nil:
		return catalog.Identity{ID: expected}, nil // It cannot be read until the first login is there.
	}
	if identity.ID = found.Set.Settings.ID.Hex(); expected != "" && expected != identity.ID {
		identity.Vacant, err = client.IsVacant(ctx, *found.Entry)
	}
	return identity, err
}

func (m *setModel) Settings() plan.Settings { return m.spec().settings() }

func (m *setModel) Announce() error {
	m.Run.Bring(plan.SetInitiated(m.ImportID()))
	return m.claim(m.spec().hosts(), false)
}

func (m *setModel) claim(hosts []string, removes bool) (err error) {
	for _, host := range hosts {
		err = errors.Join(err, claimsOf(m.Run).claim(host, memberClaim{Set: m.ImportID(), Removes: removes}))
	}
	return err
}

func (m *setModel) PlanApply(prior *setModel) (mongo.Planner, error) {
	wanted := m.spec()
	if prior != nil {
		wanted.Earlier = prior.spec().hosts()
	}
	observe := func(ctx context.Context, client *mongo.Client) (setState, error) {
		now, err := observeSet(ctx, client, wanted)
		if err == nil && now.ServesProvider {
			m.holdBackCluster(ctx, client, now.FoundSet)
		}
		return now, err
	}
	return lifecycle.PlanFrom(observe, func(now setState) (plan.Plan, error) { return planReplicaSet(wanted, now) }), m.claim(wanted.leaving(), true)
}

// holdBackCluster has the other resources wait while mongos cannot serve the provider for want of this set.
func (m *setModel) holdBackCluster(ctx context.Context, client *mongo.Client, found catalog.FoundSet) {
	switch {
	case found.Entry == nil || found.NeverElected:
		m.Run.SetPending(lifecycle.Initiation)
	case found.NeedsLogin():
		m.Run.SetPending(lifecycle.FirstLogin)
	case m.Run.Pending() != lifecycle.Nothing:
		client.ExpectStart(ctx)
		m.Run.SetPending(lifecycle.Nothing)
	}
}

// PlanDestroy asks nothing of the servers.
func (m *setModel) PlanDestroy() (mongo.Planner, error) {
	return func(context.Context, *mongo.Client) (p plan.Plan, _ error) {
		p.Warn("The replica set "+m.ImportID()+" keeps running", "Terraform stops managing it. Its members, users and data stay as they are.")
		return p, nil
	}, nil
}

func listReplicaSets(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	for _, set := range inventory.Sets {
		listing.Incomplete = errors.Join(listing.Incomplete, set.Err)
		listing.Add(set.Err == nil, set.Name)
	}
	return listing
}
