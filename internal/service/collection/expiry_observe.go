package collection

import (
	"context"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
)

// observeExposure counts what an expiry, if any, would cover beyond those in force and the earlier ones.
func observeExposure(ctx context.Context, c *mongo.Client, expiry *catalog.Expiry, now catalog.CollectionState, earlier []catalog.Expiry) (exposed exposure, err error) {
	none := exposure{Covered: catalog.Count{Known: true}}
	if expiry == nil || !now.Contents.HasDocuments() {
		return none, nil
	}
	query := expiry.NewlyCovered(append(now.Expiries(), earlier...))
	if query == nil {
		return none, nil
	}
	covered := mongo.Doc("$match", query)
	if exposed.Covered, err = c.Count(ctx, now.Namespace, expiry.Collation, covered); err != nil || exposed.Covered.Documents == 0 {
		return exposed, err
	}
	due := mongo.Doc(expiry.Field, mongo.Doc("$lt", time.Now().Add(-time.Duration(expiry.Seconds)*time.Second)))
	exposed.Due, err = c.Count(ctx, now.Namespace, expiry.Collation, covered, mongo.Doc("$match", due))
	return exposed, err
}
