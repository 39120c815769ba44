package settings

import (
	"context"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

const compatibilityID = "feature_compatibility"

var seriesValidators = []validator.String{stringvalidator.RegexMatches(regexp.MustCompile(`^[1-9][0-9]?\.[0-9]$`), `must be a release series in quotes, such as "8.0"`)}

func newFeatureCompatibility() lifecycle.Definition {
	return &lifecycle.Resource[compatibilityModel, *compatibilityModel]{
		Name:             "feature_compatibility",
		Description:      "The feature compatibility version of a cluster or a plain replica set.",
		SubjectAttribute: "version",
		Timeout:          lifecycle.SlowTimeout,
		NeededAtPlan:     []string{"version", "change_from"},
		Roles:            []string{"clusterManager", "clusterMonitor"},
		Importable:       listCompatibility,
		Attributes: map[string]schema.Attribute{
			"version": schema.StringAttribute{MarkdownDescription: "A release series, such as `\"8.0\"`.", Required: true, Validators: seriesValidators},
			"change_from": schema.StringAttribute{
				MarkdownDescription: "The present version, as consent to change it. Without it, a difference is an error.",
				Optional:            true,
				Validators:          seriesValidators,
			},
			"complete": attrs.Health("Always `true` after an apply. `false` shows a change that was begun and not finished."),
		},
	}
}

type compatibilityModel struct {
	lifecycle.Common
	Version    types.String `tfsdk:"version"`
	ChangeFrom types.String `tfsdk:"change_from"`
	Complete   types.Bool   `tfsdk:"complete"`
}

func (m *compatibilityModel) ImportID() string { return compatibilityID }

func (m *compatibilityModel) LockKey() string { return compatibilityID }

func (m *compatibilityModel) ParseImportID(id string) error {
	if id != compatibilityID {
		return fmt.Errorf("the ID is %q", compatibilityID)
	}
	return nil
}

func (m *compatibilityModel) Validate() error { return nil }

func (m *compatibilityModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now, err := readCompatibility(ctx, client)
	m.Version, m.Complete = types.StringValue(now.settled()), types.BoolValue(now.Target == "")
	return true, err
}

// Settings lets a create adopt the version: change_from is what shows it.
func (m *compatibilityModel) Settings() (s plan.Settings) {
	s.AddAdoptable(true, "version", "the feature compatibility version %s", m.Version.ValueString())
	return s
}

func (m *compatibilityModel) PlanApply(*compatibilityModel) (mongo.Planner, error) {
	return lifecycle.PlanFrom(observeCompatibility, func(now compatibilityState) (plan.Plan, error) {
		return planCompatibility(m.Version.ValueString(), m.ChangeFrom.ValueString(), now)
	}), nil
}

// PlanDestroy leaves the version as it is: a cluster always has one.
func (m *compatibilityModel) PlanDestroy() (mongo.Planner, error) {
	return func(context.Context, *mongo.Client) (plan.Plan, error) { return plan.Plan{}, nil }, nil
}

func listCompatibility(context.Context, *mongo.Client, catalog.Inventory) lifecycle.Listing {
	return lifecycle.Listing{IDs: []string{compatibilityID}}
}
