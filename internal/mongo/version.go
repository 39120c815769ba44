package mongo

import (
	"context"
	"fmt"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Version is a MongoDB release.
type Version struct{ Major, Minor, Patch int }

// Feature is something that only some releases have.
type Feature struct {
	name  string
	since Version
}

// The version table.
var (
	Sharding           = Feature{"this provider", Version{6, 0, 0}}
	AutoMerger         = Feature{"the auto-merger", Version{7, 0, 0}}
	QueryAnalyzer      = Feature{"analyzeShardKey", Version{7, 0, 0}}
	Unsharding         = Feature{"unsharding", Version{8, 0, 0}}
	TimeSeriesReshard  = Feature{"resharding a time series", Version{8, 0, 10}}
	UserKeyRefine      = Feature{"refining a time series by its own field names", Version{8, 3, 0}}
	BalancerDayWindows = Feature{"a window for one day of the week", Version{8, 3, 0}}
)

func versionOf(parts []int) Version {
	parts = append(parts, 0, 0, 0)
	return Version{parts[0], parts[1], parts[2]}
}

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

// Has reports whether the release has the feature.
func (v Version) Has(feature Feature) bool {
	since := feature.since
	if v.Major != since.Major {
		return v.Major > since.Major
	}
	return v.Minor > since.Minor || v.Minor == since.Minor && v.Patch >= since.Patch
}

func (v Version) require(feature Feature) error {
	if v.Has(feature) {
		return nil
	}
	return fmt.Errorf("%s needs MongoDB %s or later, and the cluster runs %s", feature.name, feature.since, v)
}

// Version is the release of the server that the URI leads to.
func (c *Client) Version(ctx context.Context) (Version, error) {
	_, err := c.open(ctx)
	return c.server.Version, err
}

// Require refuses an attribute that asks for a feature which the server lacks.
func (c *Client) Require(ctx context.Context, feature Feature, attribute string) error {
	version, err := c.Version(ctx)
	if err != nil {
		return err
	}
	if err := version.require(feature); err != nil {
		return plan.Refuse(attribute, "MongoDB "+version.String()+" is too old for this "+attribute, "Change it, or upgrade the cluster: %s.", err)
	}
	return nil
}
