package access

import (
	"context"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

func (s userSpec) observe(ctx context.Context, c *mongo.Client) (now userState, err error) {
	if now.realm, err = observeRealm(ctx, c, s.Shard, s.Roles); err != nil || now.Missing != nil {
		return now, err
	}
	now.User, err = readUser(ctx, c, now.Target, s.name)
	return now, err
}
