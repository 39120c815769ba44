package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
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
	// Settings is what the model says of the cluster, for the guard to compare.
	Settings() plan.Settings
	// PlanApply plans the way to the model from prior, which is nil on create.
	PlanApply(prior *M) (mongo.Planner, error)
	PlanDestroy() (mongo.Planner, error)
}

// A model may also implement these.
type (
	// Computer has attributes that only a finished apply can fill in.
	Computer interface {
		Compute(ctx context.Context, client *mongo.Client) error
	}
	// Confirmer has a confirm attribute.
	Confirmer interface{ Confirmed() []string }
	// Replacer has changes that cannot be made in place. Its PlanApply must
	// foretell the whole replacement when it is given such a prior.
	Replacer[M any] interface {
		// Replacing lists the attributes to blame, if the change from prior is one of those.
		Replacing(prior *M) []string
	}
	// Announcer tells its siblings about itself in every plan, also one with no changes.
	Announcer interface{ Announce() error }
	// Destructive does more at destroy than to undo a setting. Terraform drops a provider's warnings
	// under -replace, so the effect is kept in state, and such a plan shows it as a change.
	Destructive interface {
		// DestroyEffect is empty if the destroy leaves the data as it is. It must not depend on the cluster.
		DestroyEffect() string
	}
	// Restorer puts settings other than the defaults back when it is destroyed.
	Restorer interface{ SettingsAfterDestroy() plan.Settings }
	// Predecessor has something to pass on when it is destroyed after another
	// resource has taken over its subject, as under create_before_destroy.
	Predecessor interface{ PlanHandOver() mongo.Planner }
	// Partial has something that destroy needs to know even if its create fails.
	// Its state is then saved, and Terraform replaces it at the next apply.
	Partial interface {
		// KeepPartial reports whether that is so, and if it is, leaves no attribute unknown.
		KeepPartial() bool
	}
	// Identifier belongs to servers other than those that the provider's URI leads to.
	Identifier interface {
		// Identity has no ID if the servers have none yet. It may skip Vacant if the ID is the expected one.
		Identity(ctx context.Context, client *mongo.Client, expected string) (catalog.Identity, error)
	}
)

// Common holds the attributes that every resource has.
type Common struct {
	ID       types.String   `tfsdk:"id"`
	Effect   types.String   `tfsdk:"destroy_effect"`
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

func destroyEffect(model any) types.String {
	if destructive, ok := model.(Destructive); ok {
		return attrs.TextOrNull(destructive.DestroyEffect())
	}
	return types.StringNull()
}
