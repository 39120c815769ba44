package settings

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

var parameterName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.]*$`)

func newParameter() lifecycle.Definition {
	return &lifecycle.Resource[parameterModel, *parameterModel]{
		Name:             "parameter",
		Description:      "A server parameter on every shard member, config server or router, or a cluster parameter.",
		SubjectAttribute: "name",
		Timeout:          lifecycle.QuickTimeout,
		NeededAtPlan:     []string{"value"},
		Roles:            []string{"clusterManager", "clusterMonitor", "hostManager"},
		Importable:       listParameters,
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				MarkdownDescription: "The parameter's name.",
				Required:            true,
				PlanModifiers:       attrs.RequiresReplace,
				Validators:          []validator.String{stringvalidator.RegexMatches(parameterName, "must be a parameter's name")},
			},
			"on": schema.StringAttribute{
				MarkdownDescription: "`shards` (which, on a plain replica set, is its members), `config`, `routers` (those in the provider's `uri`), or `cluster` for a cluster parameter.",
				Required:            true,
				PlanModifiers:       attrs.RequiresReplace,
				Validators:          []validator.String{stringvalidator.OneOf(places...)},
			},
			"value": schema.StringAttribute{MarkdownDescription: "The value in Extended JSON, such as `jsonencode(60)`. Of a document, only the fields that are given are compared.", Required: true},
			"differing": schema.MapAttribute{
				MarkdownDescription: "Always empty after an apply. It shows the servers that have another value than the rest, as after a restart.",
				ElementType:         types.StringType,
				Computed:            true,
				Default:             mapdefault.StaticValue(attrs.TextMap(nil)),
			},
			"original": schema.MapAttribute{
				MarkdownDescription: "What each server had before the resource first changed it, which destroy restores.",
				ElementType:         types.StringType,
				Computed:            true,
			},
		},
	}
}

type parameterModel struct {
	lifecycle.Common
	Name      types.String `tfsdk:"name"`
	On        types.String `tfsdk:"on"`
	Value     types.String `tfsdk:"value"`
	Differing types.Map    `tfsdk:"differing"`
	Original  types.Map    `tfsdk:"original"`

	// begun means that a create has changed some server.
	begun bool `tfsdk:"-"`
}

func (m *parameterModel) ImportID() string {
	if !attrs.Known(m.On, m.Name) {
		return ""
	}
	return m.parameter().String()
}

func (m *parameterModel) LockKey() string { return "parameter " + m.Name.ValueString() }

func (m *parameterModel) ParseImportID(id string) error {
	on, name, _ := strings.Cut(id, "/")
	if !slices.Contains(places, on) || !parameterName.MatchString(name) {
		return errors.New("the ID is on/name, such as shards/orphanCleanupDelaySecs")
	}
	m.On, m.Name, m.Original = types.StringValue(on), types.StringValue(name), attrs.TextMap(nil)
	return checkManageable(name)
}

func (m *parameterModel) Validate() error {
	if err := checkManageable(m.Name.ValueString()); err != nil || !attrs.Given(m.Value) {
		return err
	}
	value, err := parseValue(m.Value.ValueString())
	if err == nil && m.On.ValueString() == onCluster && value.Type != bson.TypeEmbeddedDocument {
		err = errors.New("a cluster parameter's value is a document, such as jsonencode({ readOperations = 5000 })")
	}
	return plan.Invalid("value", err)
}

func (m *parameterModel) parameter() parameter {
	return parameter{On: m.On.ValueString(), Name: m.Name.ValueString()}
}

// value is zero after an import.
func (m *parameterModel) value() bson.RawValue {
	value, _ := parseValue(m.Value.ValueString()) // Validate reports it.
	return value
}

func (m *parameterModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := m.parameter().observe(ctx, client)
	holders := slices.DeleteFunc(now.Holders, func(h holder) bool { return h.Value.IsZero() })
	if err != nil || len(holders) == 0 && m.Value.IsNull() {
		return false, err
	}
	if len(holders) > 0 && !slices.ContainsFunc(holders, func(h holder) bool { return matches(m.value(), h.Value) }) {
		m.Value = types.StringValue(valueText(holders[0].Value))
	}
	differing := make(map[string]string)
	for _, holder := range holders {
		if !matches(m.value(), holder.Value) {
			differing[holder.Name] = valueText(holder.Value)
		}
	}
	m.Differing = attrs.TextMap(differing)
	return true, nil
}

// Settings are the values that some server has. An original one is left out, since any restart brings it back.
func (m *parameterModel) Settings() (s plan.Settings) {
	originals := slices.Collect(maps.Values(attrs.TextsOf(m.Original)))
	for _, text := range append(slices.Sorted(maps.Values(attrs.TextsOf(m.Differing))), m.Value.ValueString()) {
		if value, err := parseValue(text); err == nil && !slices.Contains(originals, valueText(value)) {
			s = append(s, plan.Setting{Attribute: "value", Element: valueText(value), Text: "the value " + valueText(value), Adoptable: true})
		}
	}
	return s
}

func (m *parameterModel) PlanApply(prior *parameterModel) (mongo.Planner, error) {
	originals := make(map[string]string)
	if prior != nil {
		originals = attrs.TextsOf(prior.Original)
	}
	return lifecycle.PlanFrom(m.parameter().observe, func(now parameterState) (plan.Plan, error) {
		for _, holder := range now.Holders {
			_, recorded := originals[holder.Name]
			if isSet := matches(m.value(), holder.Value); !recorded && !isSet && !holder.Value.IsZero() {
				originals[holder.Name] = valueText(holder.Value)
			} else if recorded && isSet {
				m.begun = true
			}
		}
		m.Original = attrs.TextMap(originals)
		return planParameter(m.parameter(), m.value(), now)
	}), nil
}

var _ lifecycle.Drifter = (*parameterModel)(nil)

func (m *parameterModel) DriftAttribute() (string, bool) {
	return "original", slices.Contains([]string{onShards, onConfig}, m.On.ValueString())
}

// Drifted has the same apply reach the servers that a sibling brings.
func (m *parameterModel) Drifted(context.Context, *mongo.Client) (bool, error) {
	return m.Run.Brings(plan.ServersJoin), nil
}

// KeepPartial lets a destroy undo a create that reached only some of the servers.
func (m *parameterModel) KeepPartial() bool { return m.begun }

func (m *parameterModel) PlanDestroy() (mongo.Planner, error) {
	return lifecycle.PlanFrom(m.parameter().observe, func(now parameterState) (plan.Plan, error) {
		return planParameterDestroy(m.parameter(), attrs.TextsOf(m.Original), now), nil
	}), nil
}

// listParameters has the cluster parameters that were set. A server does not say which of its own were.
func listParameters(ctx context.Context, client *mongo.Client, _ catalog.Inventory) (listing lifecycle.Listing) {
	var names []string
	names, listing.Incomplete = readClusterParameterNames(ctx, client)
	for _, name := range names {
		listing.Add(checkManageable(name) == nil, parameter{On: onCluster, Name: name}.String())
	}
	return listing
}
