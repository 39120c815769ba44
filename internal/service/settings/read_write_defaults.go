package settings

import (
	"context"
	"fmt"
	"math"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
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

const defaultsID = "defaults"

func newReadWriteDefaults() lifecycle.Definition {
	return &lifecycle.Resource[defaultsModel, *defaultsModel]{
		Name:             "read_write_defaults",
		Description:      "The read and write concerns of operations that ask for none, on a cluster or a plain replica set.",
		SubjectAttribute: "write_concern",
		Timeout:          lifecycle.QuickTimeout,
		NeededAtPlan:     []string{"write_concern", "read_concern"},
		Roles:            []string{"clusterManager"},
		Importable:       listDefaults,
		Attributes: map[string]schema.Attribute{
			"write_concern": schema.StringAttribute{
				MarkdownDescription: "`majority`, a number of members, or the name of a custom write concern. If omitted, it is left as it is: the server cannot unset it.",
				Optional:            true,
			},
			"write_timeout_ms": schema.Int64Attribute{
				MarkdownDescription: "How long a write waits for its write concern. If omitted, there is no limit.",
				Optional:            true,
				Validators:          []validator.Int64{int64validator.Between(0, math.MaxInt32)},
			},
			"journal": schema.BoolAttribute{MarkdownDescription: "Whether a write waits for the journal. If omitted, the server decides.", Optional: true},
			"read_concern": schema.StringAttribute{
				MarkdownDescription: "`local`, `available` or `majority`. If omitted, the server's own default applies.",
				Optional:            true,
				Validators:          []validator.String{stringvalidator.OneOf("local", "available", "majority")},
			},
		},
	}
}

type defaultsModel struct {
	lifecycle.Common
	WriteConcern   types.String `tfsdk:"write_concern"`
	WriteTimeoutMS types.Int64  `tfsdk:"write_timeout_ms"`
	Journal        types.Bool   `tfsdk:"journal"`
	ReadConcern    types.String `tfsdk:"read_concern"`
}

func (m *defaultsModel) ImportID() string { return defaultsID }

func (m *defaultsModel) LockKey() string { return defaultsID }

func (m *defaultsModel) ParseImportID(id string) error {
	if id != defaultsID {
		return fmt.Errorf("the ID is %q", defaultsID)
	}
	// Refresh reads the write concern only where it is managed.
	m.WriteConcern = types.StringValue("")
	return nil
}

func (m *defaultsModel) Validate() error {
	switch {
	case attrs.Given(m.WriteConcern):
		return checkWriteConcern(m.spec().Write.W)
	case m.WriteConcern.IsNull() && (attrs.Given(m.WriteTimeoutMS) || attrs.Given(m.Journal)):
		return plan.Refuse("write_concern", "Missing write_concern", "write_timeout_ms and journal are parts of it.")
	}
	return nil
}

func (m *defaultsModel) spec() defaultsSpec {
	spec := defaultsSpec{Read: m.ReadConcern.ValueString(), Write: writeConcern{W: canonicalW(m.WriteConcern.ValueString()), TimeoutMS: m.WriteTimeoutMS.ValueInt64()}}
	if attrs.Given(m.Journal) {
		spec.Write.Journal = m.Journal.String()
	}
	return spec
}

func (m *defaultsModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	stored, err := client.ConcernDefaults(ctx)
	now, seen := defaultsOf(stored), m.spec()
	m.ReadConcern = attrs.TextOrNull(now.Read)
	if m.WriteConcern.IsNull() {
		return true, err
	}
	if now.Write.W != seen.Write.W || now.Write.W == "" {
		m.WriteConcern = attrs.TextOrNull(now.Write.W)
	}
	if now.Write.TimeoutMS != seen.Write.TimeoutMS {
		m.WriteTimeoutMS = types.Int64Value(now.Write.TimeoutMS)
	}
	if now.Write.Journal != seen.Write.Journal {
		m.Journal = types.BoolPointerValue(stored.Write.Journal)
	}
	return true, err
}

func (m *defaultsModel) Settings() (s plan.Settings) {
	spec := m.spec()
	s.Add(spec.Read != "", "read_concern", "the default read concern %s", spec.Read)
	s.Add(spec.Write.W != "", "write_concern", "the default write concern %s", spec.Write.W)
	s.Add(spec.Write.TimeoutMS != 0, "write_timeout_ms", "write_timeout_ms = %d", spec.Write.TimeoutMS)
	s.Add(spec.Write.Journal != "", "journal", "journal = %s", spec.Write.Journal)
	return s
}

func (m *defaultsModel) PlanApply(*defaultsModel) (mongo.Planner, error) {
	wanted := m.spec()
	return lifecycle.PlanFrom(wanted.observe, func(now defaultsState) (plan.Plan, error) { return planDefaults(wanted, now, m.Run.Brings) }), nil
}

func (m *defaultsModel) PlanDestroy() (mongo.Planner, error) {
	return lifecycle.PlanFrom(defaultsSpec{}.observe, func(now defaultsState) (plan.Plan, error) { return planDefaultsDestroy(m.spec(), now), nil }), nil
}

func listDefaults(ctx context.Context, client *mongo.Client, _ catalog.Inventory) (listing lifecycle.Listing) {
	stored, err := client.ConcernDefaults(ctx)
	listing.Incomplete = err
	listing.Add(stored.ReadIsSet() || stored.WriteIsSet(), defaultsID)
	return listing
}
