package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Model is implemented by each resource's Terraform data.
type Model[M any] interface {
	*M
	Base() *Common
	// ImportID is empty while an attribute that it needs is unknown.
	ImportID() string
	// ParseImportID is the reverse of ImportID. It also sets the defaults that Refresh does not.
	ParseImportID(id string) error
	// LockKey names what the resource works on. Resources with the same key run one at a time.
	LockKey() string
	// Validate refuses what the known part of the configuration proves wrong.
	Validate() error
	// Refresh reads the cluster into the model, keeping the spelling of whatever is unchanged.
	Refresh(ctx context.Context, client *mongo.Client) (exists bool, err error)
	// PlanApply plans the way to the model from prior, which is nil on create.
	PlanApply(prior *M) (mongo.Planner, error)
	PlanDestroy() (mongo.Planner, error)
}

// computer is a model with attributes that only a finished apply can fill in.
type computer interface {
	Compute(ctx context.Context, client *mongo.Client) error
}

// Common holds the attributes that every resource has.
type Common struct {
	ID       types.String   `tfsdk:"id"`
	Timeouts timeouts.Value `tfsdk:"timeouts"`
	// Run is what the resources of one plan or apply share.
	Run *Run `tfsdk:"-"`
}

func (c *Common) Base() *Common { return c }

// PlanFrom joins an observation to the pure function that plans from it.
func PlanFrom[S any](observe func(context.Context, *mongo.Client) (S, error), planner func(now S) (plan.Plan, error)) mongo.Planner {
	return func(ctx context.Context, client *mongo.Client) (plan.Plan, error) {
		now, err := observe(ctx, client)
		if err != nil {
			return plan.Plan{}, err
		}
		return planner(now)
	}
}
