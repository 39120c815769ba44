package mongo

import (
	"cmp"
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// Identity is that of the cluster or, if the URI leads to one, of the replica set.
// It looks for databases only if the ID is not the expected one.
func (c *Client) Identity(ctx context.Context, expected string) (identity catalog.Identity, err error) {
	if identity.ID, err = c.clusterID(ctx); err != nil || expected == "" || expected == identity.ID || !c.server.isRouter() {
		return identity, err
	}
	databases, err := FindConfig[struct{}](ctx, c, "databases", nil, bson.E{Key: "limit", Value: 1})
	identity.Vacant = len(databases) == 0
	return identity, err
}

func (c *Client) clusterID(ctx context.Context) (_ string, err error) {
	if _, err := c.open(ctx); err != nil {
		return "", err
	}
	c.identifying.Lock()
	defer c.identifying.Unlock()
	if c.id == "" {
		c.id, err = c.readClusterID(ctx)
	}
	return c.id, err
}

func (c *Client) readClusterID(ctx context.Context) (string, error) {
	if !c.server.isRouter() {
		reply, err := AskSet[struct {
			Config struct {
				Settings struct {
					ID bson.ObjectID `bson:"replicaSetId"`
				}
			}
		}](ctx, c, "", Command("replSetGetConfig"), anyMember)
		if err != nil {
			return "", err
		}
		return reply.Config.Settings.ID.Hex(), nil
	}
	versions, err := FindConfig[struct {
		ID bson.ObjectID `bson:"clusterId"`
	}](ctx, c, "version", nil)
	if len(versions) == 0 {
		return "", cmp.Or(err, errors.New("config.version is empty, so the cluster has no identity"))
	}
	return versions[0].ID.Hex(), nil
}
