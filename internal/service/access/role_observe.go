package access

import (
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

func (s roleSpec) observe(ctx context.Context, c *mongo.Client) (now roleState, err error) {
	if now.realm, err = observeRealm(ctx, c, s.Shard, append([]name{s.name}, s.Roles...)); err != nil || now.Missing != nil {
		return now, err
	}
	if len(s.Privileges) > 0 {
		now.Actions, err = readActions(ctx, c, now.Target)
	}
	return now, err
}

// readRole is nil if there is no such role.
func readRole(ctx context.Context, c *mongo.Client, at address) (*role, error) {
	r, err := locate(ctx, c, at.Shard)
	if err != nil || r.Missing != nil {
		return nil, err
	}
	found, err := askRoles(ctx, c, r.Target, adminDatabase, mongo.Doc("rolesInfo", at.name))
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}
