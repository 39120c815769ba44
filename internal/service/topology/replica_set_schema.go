package topology

import (
	"context"
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/strict"
)

const maxPriority = 1000

var setNameAttribute = schema.StringAttribute{
	MarkdownDescription: "The set's name, as its servers have it in `--replSet`.",
	Required:            true,
	PlanModifiers:       attrs.RequiresReplace,
	Validators:          []validator.String{stringvalidator.RegexMatches(regexp.MustCompile(`^[^/\x00]+$`), "must be the name alone, with no slash")},
}

var memberObject = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"priority": schema.Float64Attribute{
		MarkdownDescription: "The highest becomes the primary, and `0` never does. Defaults to `1`, or to `0` for a member that is hidden, delayed, an arbiter or has no vote.",
		Optional:            true,
		Validators:          []validator.Float64{float64validator.Between(0, maxPriority)},
	},
	"votes": schema.Int64Attribute{
		MarkdownDescription: "`0` or `1`. Defaults to `1`, or to `0` for a delayed member.",
		Optional:            true,
		Validators:          []validator.Int64{int64validator.Between(0, 1)},
	},
	"hidden": schema.BoolAttribute{MarkdownDescription: "Hide the member from drivers and mongos.", Optional: true},
	"delay_seconds": schema.Int64Attribute{
		MarkdownDescription: "How far the member stays behind the primary.",
		Optional:            true,
		Validators:          []validator.Int64{int64validator.Between(0, maxDelaySeconds)},
	},
	"arbiter": schema.BoolAttribute{MarkdownDescription: "The member votes and holds no data. It cannot change in place.", Optional: true},
	"tags":    schema.MapAttribute{MarkdownDescription: "All of the member's tags.", ElementType: types.StringType, Optional: true, Validators: tagValidators},
}}

var membersAttribute = schema.MapNestedAttribute{
	MarkdownDescription: "The members, by `host:port`. Case does not matter, and the port defaults to 27017.",
	Required:            true,
	NestedObject:        memberObject,
	Validators:          []validator.Map{mapvalidator.SizeBetween(1, maxMembers)},
}

var setSettingsAttribute = schema.SingleNestedAttribute{
	MarkdownDescription: "Settings of the whole set. What is omitted has the server's default.",
	Optional:            true,
	Attributes: map[string]schema.Attribute{
		"election_timeout_ms": schema.Int64Attribute{
			MarkdownDescription: "How long the members go without their primary before they elect another. Defaults to `10000`.",
			Optional:            true,
			Validators:          []validator.Int64{int64validator.Between(500, math.MaxInt32)},
		},
		"chaining": schema.BoolAttribute{MarkdownDescription: "Let secondaries replicate from each other. Defaults to `true`.", Optional: true},
		"write_concern_modes": schema.MapAttribute{
			MarkdownDescription: "Custom write concerns by name, each with the number of different values that it needs of each tag: `{ two_sites = { dc = 2 } }`.",
			ElementType:         types.MapType{ElemType: types.Int64Type},
			Optional:            true,
			Validators: []validator.Map{
				mapvalidator.NoNullValues(),
				mapvalidator.KeysAre(stringvalidator.NoneOf("majority"), stringvalidator.RegexMatches(regexp.MustCompile(`^[^$\x00][^\x00]*$`), "must not be empty or start with $")),
				mapvalidator.ValueMapsAre(mapvalidator.SizeAtLeast(1), mapvalidator.NoNullValues(), mapvalidator.ValueInt64sAre(int64validator.Between(1, maxMembers))),
			},
		},
	},
}

// validateMembers judges each member that is known, and the set once all are.
func validateMembers(members types.Map) error {
	elements, spellings := members.Elements(), make(map[string]string)
	var errs []error
	for _, written := range slices.Sorted(maps.Keys(elements)) {
		host, err := catalog.CanonicalHost(written)
		switch {
		case err != nil:
			// The text is left out: it may be a URI with a password.
			errs = append(errs, plan.Refuse("members", "Invalid host in members", "For each key, %s.", err))
		case spellings[host] != "":
			errs = append(errs, plan.Refuse("members", host+" is listed twice", "%q and %q are one member. Keep one.", spellings[host], written))
		case attrs.Known(elements[written]):
			errs = append(errs, checkMember(memberOf(host, elements[written])))
		}
		spellings[host] = written
	}
	if err := errors.Join(errs...); err != nil || len(elements) == 0 || !attrs.Known(members) {
		return err
	}
	return checkMembers(membersOf(members))
}

// hostsFromMembers makes hosts known at plan, so that a shard which refers to it is checked then.
type hostsFromMembers struct{}

func (hostsFromMembers) Description(context.Context) string { return "Follows name and members." }

func (h hostsFromMembers) MarkdownDescription(ctx context.Context) string { return h.Description(ctx) }

func (hostsFromMembers) PlanModifyString(ctx context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	var set struct {
		Name    types.String `tfsdk:"name"`
		Members types.Map    `tfsdk:"members"`
	}
	declared := strict.New(map[string]schema.Attribute{"name": setNameAttribute, "members": membersAttribute})
	config := declared.Read(req.Config.Raw, &resp.Diagnostics)
	if config == nil {
		return
	}
	resp.Diagnostics.Append(declared.Decode(ctx, strict.Value{"name": config["name"], "members": config["members"]}, &set)...)
	if attrs.Known(set.Name, set.Members) {
		resp.PlanValue = types.StringValue(setSpec{Name: set.Name.ValueString(), Members: membersOf(set.Members)}.seed().String())
	}
}
