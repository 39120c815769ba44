package topology

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// maxDelaySeconds is the server's limit, 366 days.
const maxDelaySeconds = 31_622_400

var tagValidators = []validator.Map{mapvalidator.NoNullValues(), mapvalidator.KeysAre(
	stringvalidator.RegexMatches(regexp.MustCompile(`^[^\x00]+$`), "must not be empty or hold a NUL character"),
	stringvalidator.NoneOf(catalog.OriginTag),
)}

func newReportingMember() lifecycle.Definition {
	const anotherHost = "Another host is another resource; another spelling is not."
	return &lifecycle.Resource[memberModel, *memberModel]{
		Name:             "reporting_member",
		Description:      "A hidden or tagged member of a replica set or shard, which serves reports and never becomes the primary.",
		SubjectAttribute: "host",
		Timeout:          lifecycle.SlowTimeout,
		Upgraders:        []lifecycle.Upgrader{lifecycle.FromNested},
		NeededAtPlan:     []string{"hidden", "tags", "votes", "delay_seconds", "add", "step_down"},
		Roles:            []string{"clusterManager"},
		Importable:       listReportingMembers,
		Attributes: map[string]schema.Attribute{
			"shard": schema.StringAttribute{
				MarkdownDescription: "The member's shard. Omit it when the provider's `uri` leads to a replica set.",
				Optional:            true,
				PlanModifiers:       attrs.RequiresReplace,
				Validators:          []validator.String{stringvalidator.LengthAtLeast(1)},
			},
			"host": schema.StringAttribute{
				MarkdownDescription: "The member's address in the set's configuration. Case does not matter, and the port defaults to 27017.",
				Required:            true,
				PlanModifiers:       []planmodifier.String{stringplanmodifier.RequiresReplaceIf(hostDiffers, anotherHost, anotherHost)},
			},
			"hidden": attrs.Flag(false, "Hide the member from drivers and mongos, so that only a direct connection reaches it. Defaults to `false`."),
			"tags": schema.MapAttribute{
				MarkdownDescription: "All of the member's tags. Required unless it is hidden.",
				ElementType:         types.StringType,
				Optional:            true,
				Validators:          tagValidators,
			},
			"votes": schema.Int64Attribute{
				MarkdownDescription: "`0` or `1`. If omitted, an existing member keeps its vote, and one that the resource delays or adds has none.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(0, 1)},
			},
			"delay_seconds": schema.Int64Attribute{
				MarkdownDescription: "How far the member stays behind the primary. Only a direct connection reaches a delayed member.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(0, maxDelaySeconds)},
			},
			"add": schema.BoolAttribute{
				MarkdownDescription: "Join the host to the set if it is not a member, and wait until it is a secondary. Without it, an unknown host is an error.",
				Optional:            true,
			},
			"step_down": schema.BoolAttribute{MarkdownDescription: "Allow an election if the host is the primary.", Optional: true},
			"priority": schema.Float64Attribute{
				MarkdownDescription: "Always `0` after an apply. Any other value shows as drift.",
				Computed:            true,
				Default:             float64default.StaticFloat64(0),
			},
			"replica_set": schema.StringAttribute{
				MarkdownDescription: "The name of the member's replica set.",
				Computed:            true,
				PlanModifiers:       []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"connection_string": schema.StringAttribute{
				MarkdownDescription: "A connection string for reports, with no credentials: direct for a hidden or delayed member, otherwise the provider's hosts with a tagged `secondary` read preference.",
				Computed:            true,
			},
			"original": originAttribute,
		},
	}
}

func hostDiffers(_ context.Context, req planmodifier.StringRequest, resp *stringplanmodifier.RequiresReplaceIfFuncResponse) {
	resp.RequiresReplace = !catalog.SameHost(req.StateValue.ValueString(), req.PlanValue.ValueString())
}

type memberModel struct {
	lifecycle.Common
	Shard            types.String  `tfsdk:"shard"`
	Host             types.String  `tfsdk:"host"`
	Hidden           types.Bool    `tfsdk:"hidden"`
	Tags             types.Map     `tfsdk:"tags"`
	Votes            types.Int64   `tfsdk:"votes"`
	DelaySeconds     types.Int64   `tfsdk:"delay_seconds"`
	Add              types.Bool    `tfsdk:"add"`
	StepDown         types.Bool    `tfsdk:"step_down"`
	Priority         types.Float64 `tfsdk:"priority"`
	ReplicaSet       types.String  `tfsdk:"replica_set"`
	ConnectionString types.String  `tfsdk:"connection_string"`
	Original         types.Object  `tfsdk:"original"`

	// newlyDelayed means that this change is the one that delays the member.
	newlyDelayed bool `tfsdk:"-"`
	// begun means that a create has seen its own work on the server.
	begun bool `tfsdk:"-"`
}

func (m *memberModel) ImportID() string {
	if !attrs.Known(m.Shard, m.Host) {
		return ""
	}
	return m.spec().ImportID()
}

func (m *memberModel) LockKey() string { return "replica set " + m.Shard.ValueString() }

func (m *memberModel) ParseImportID(id string) error {
	slash := strings.LastIndex(id, "/")
	m.Shard, m.Host = attrs.TextOrNull(id[:max(slash, 0)]), types.StringValue(id[slash+1:])
	if _, err := catalog.CanonicalHost(m.Host.ValueString()); err != nil {
		return fmt.Errorf("the ID is host or shard/host: %w", err)
	}
	return nil
}

func (m *memberModel) Validate() error {
	var errs []error
	if _, err := catalog.CanonicalHost(m.Host.ValueString()); attrs.Given(m.Host) {
		errs = append(errs, plan.Invalid("host", err))
	}
	spec := m.spec()
	if spec.DelaySeconds > 0 && spec.Votes > 0 {
		errs = append(errs, plan.Refuse("votes", "A delayed member cannot vote",
			"Index builds would wait out its delay, and so would majority writes once another member fails. Remove votes, or delay_seconds."))
	}
	switch {
	case !attrs.Known(m.Hidden, m.Tags, m.DelaySeconds):
	case !spec.Hidden && len(spec.Tags) == 0:
		errs = append(errs, plan.Refuse("tags", "A reporting member must be hidden or tagged", `Set hidden = true, tags = { use = "reporting" }, or both.`))
	case spec.Discoverable() && len(ReadTags(spec.Tags)) == 0:
		errs = append(errs, plan.Refuse("tags", "No tag fits in a connection string",
			`A read preference cannot name a tag that is empty, starts with $, or has a comma or a colon. Add one such as use = "reporting".`))
	}
	return errors.Join(errs...)
}

func (m *memberModel) spec() *memberSpec {
	if m == nil {
		return nil
	}
	spec := memberSpec{Add: m.Add.ValueBool(), StepDown: m.StepDown.ValueBool(), Original: originOf(m.Original)}
	spec.Shard = m.Shard.ValueString()
	spec.Host, _ = catalog.CanonicalHost(m.Host.ValueString()) // Validate reports it.
	spec.MemberSettings = catalog.MemberSettings{
		Priority:     m.Priority.ValueFloat64(),
		Votes:        m.Votes.ValueInt64(),
		Hidden:       m.Hidden.ValueBool(),
		DelaySeconds: m.DelaySeconds.ValueInt64(),
		Tags:         attrs.TextsOf(m.Tags),
	}
	// A member that was delayed when it was imported may be a voter, and adopting it changes nothing.
	foundDelayed := m.Original.IsNull() && !m.newlyDelayed
	spec.KeepsVote = m.Votes.IsNull() && (spec.DelaySeconds == 0 || foundDelayed) && !spec.WasAdded()
	return &spec
}

func (m *memberModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	member, exists, err := m.locate(ctx, client)
	if !exists {
		return false, err
	}
	m.adoptOrigin(member)
	m.Hidden, m.Priority = types.BoolValue(member.Hidden), types.Float64Value(member.Priority)
	if !m.Tags.IsNull() || len(member.Tags) > 0 {
		m.Tags = attrs.TextMap(member.Tags)
	}
	if m.DelaySeconds.ValueInt64() != member.DelaySeconds {
		m.DelaySeconds = types.Int64Value(member.DelaySeconds)
	}
	if spec := m.spec(); !spec.KeepsVote && spec.Votes != member.Votes {
		m.Votes = types.Int64Value(member.Votes)
	}
	return true, nil
}

func (m *memberModel) Compute(ctx context.Context, client *mongo.Client) error {
	_, exists, err := m.locate(ctx, client)
	if err == nil && !exists {
		return errors.New("something else removed the member as soon as it was set up")
	}
	return err
}

// locate finds the member, and fills in the attributes that say how to reach it.
func (m *memberModel) locate(ctx context.Context, client *mongo.Client) (member catalog.SetMember, exists bool, err error) {
	spec := m.spec()
	now, err := observeMemberSet(ctx, client, spec.Shard)
	if err != nil || now.Set == nil {
		return member, false, err
	}
	entrance, err := client.Endpoint(ctx)
	if member, exists = now.Set.Member(spec.Host); err != nil || !exists {
		return member, false, err
	}
	m.ReplicaSet = types.StringValue(now.Set.Name)
	m.ConnectionString = types.StringValue(connectionString(entrance, spec.Shard, now.Set.Name, member))
	return member, true, nil
}

func (m *memberModel) Settings() plan.Settings { return m.spec().settings() }

func (m *memberModel) SettingsAfterDestroy() plan.Settings {
	if m.spec().WasAdded() {
		return nil
	}
	return m.spec().RestoreGoal().settings()
}

func (m *memberModel) PlanApply(prior *memberModel) (mongo.Planner, error) {
	if prior == nil {
		// The plan of a replacement still holds the origin of the member that it replaces.
		m.Original = types.ObjectUnknown(originAttribute.AttributeTypes)
	} else {
		m.newlyDelayed = prior.DelaySeconds.ValueInt64() == 0
	}
	observe := func(ctx context.Context, client *mongo.Client) (memberState, error) {
		return m.observe(ctx, client, m.spec().memberGoal, m.Add.ValueBool())
	}
	return lifecycle.PlanFrom(observe, func(now memberState) (plan.Plan, error) {
		if now.Set != nil {
			if m.Original.IsUnknown() {
				m.Original = originValue(m.spec().Found(*now.Set))
			}
			member, _ := now.Set.Member(m.spec().Host)
			m.begun = m.begun || member.Origin != ""
			m.ReplicaSet = types.StringValue(now.Set.Name)
		}
		return planReportingMember(*m.spec(), prior.spec(), now)
	}), nil
}

func (m *memberModel) PlanDestroy() (mongo.Planner, error) {
	observe := func(ctx context.Context, client *mongo.Client) (memberState, error) {
		return m.observe(ctx, client, m.spec().RestoreGoal(), false)
	}
	return lifecycle.PlanFrom(observe, func(now memberState) (plan.Plan, error) {
		return planReportingMemberDestroy(*m.spec(), now)
	}), nil
}

func (m *memberModel) Announce() error {
	return claimsOf(m.Run).claim(m.spec().Host, memberClaim{})
}

// observe also exchanges goals with the run's other members.
func (m *memberModel) observe(ctx context.Context, client *mongo.Client, goal memberGoal, join bool) (memberState, error) {
	goals := lifecycle.Shared(m.Run, "member goals", new(memberGoals))
	goals.announce(goal)
	now, err := observeMember(ctx, client, goal, join)
	// This comes last, so that it has the resources that are being planned side by side.
	now.Siblings = goals.besides(goal)
	return now, err
}

func listReportingMembers(_ context.Context, _ *mongo.Client, inventory catalog.Inventory) (listing lifecycle.Listing) {
	for _, set := range inventory.Sets {
		listing.Incomplete = errors.Join(listing.Incomplete, set.Err)
		for _, member := range set.Members {
			listing.Add(catalog.IsReporting(member), memberGoal{Shard: set.Shard, Host: member.Host}.ImportID())
		}
	}
	return listing
}
