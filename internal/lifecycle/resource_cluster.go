package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// reachable reports whether the resource's servers can be asked before apply.
func (l *Resource[M, P]) reachable(m P) bool {
	_, ownServers := any(m).(Identifier)
	return l.run.Client != nil && (ownServers || l.run.Pending() == Nothing)
}

// checkCluster refuses state that came from another cluster. It gives the present cluster in any case.
func (l *Resource[M, P]) checkCluster(ctx context.Context, m P, recorded string) (now catalog.Identity, err error) {
	if own, ok := any(m).(Identifier); ok {
		now, err = own.Identity(ctx, l.run.Client, recorded)
	} else {
		now, err = l.run.Client.Identity(ctx, recorded)
	}
	if err != nil {
		return catalog.Identity{}, err
	}
	if slices.Contains([]string{"", now.ID, l.run.PreviousClusterID}, recorded) {
		return now, nil
	}
	return now, plan.Refuse("", "The state is from another cluster",
		"The state of %s came from the cluster %s, and the provider is connected to %s. Check the provider's uri and the workspace. If the data has really moved, accept that in the provider block:\n\n  previous_cluster_id = %[2]q",
		l.subject(m), recorded, cmp.Or(now.ID, "servers that are not initiated"))
}
