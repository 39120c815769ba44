package mongo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Version is a MongoDB release.
type Version struct {
	Major, Minor, Patch int
	// FCV is the cluster's feature compatibility version. It is zero if that was not read.
	FCV Series
}

// Series is a release without its patch number.
type Series struct{ Major, Minor int }

// Feature is something that only some releases have.
type Feature struct {
	name  string
	since Version
	// gated means that the server holds it back until the FCV has reached its series.
	gated bool
}

func inBinaries(name string, since ...int) Feature { return Feature{name, versionOf(since), false} }

func gatedByFCV(name string, since ...int) Feature { return Feature{name, versionOf(since), true} }

// The version table.
var (
	Sharding             = inBinaries("this provider", 6, 0)
	AutoMerger           = gatedByFCV("the auto-merger", 7, 0)
	QueryAnalyzer        = gatedByFCV("analyzeShardKey", 7, 0)
	MetadataCheck        = gatedByFCV("checkMetadataConsistency", 7, 0)
	CompoundWildcard     = gatedByFCV("a compound or descending wildcard index", 7, 0)
	TimeSeriesTTLIndex   = gatedByFCV("a TTL index on a time series", 7, 0)
	CappedTTLIndex       = gatedByFCV("a TTL index on a capped collection", 8, 0)
	Unsharding           = gatedByFCV("unsharding", 8, 0)
	MovingCollections    = gatedByFCV("choosing the shard of a collection", 8, 0)
	Redistribution       = gatedByFCV("a reshard on the same key", 8, 0)
	TimeSeriesReshard    = gatedByFCV("resharding or moving a time series", 8, 0, 10)
	ErrorAndLogAction    = gatedByFCV("the validation action errorAndLog", 8, 1)
	IndexMatchingByOrder = inBinaries("matching indexes by the order of their options", 8, 1)
	UserKeyRefine        = inBinaries("refining a time series by its own field names", 8, 3)
	MetaOnlyZoneRanges   = inBinaries("a new zone range on a sharded time series whose key lacks the time field", 8, 3)
	StopDraining         = inBinaries("calling a drain off", 8, 3)
	hourlyCleanup        = inBinaries("a delay of an hour before orphans are deleted", 8, 3)
	BalancerDayWindows   = gatedByFCV("a window for one day of the week", 8, 3)
	ConstraintValidation = gatedByFCV("the validation level constraint", 9, 0)
)

func versionOf(parts []int) Version {
	parts = append(parts, 0, 0, 0)
	return Version{Major: parts[0], Minor: parts[1], Patch: parts[2]}
}

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

func (v Version) series() Series { return Series{v.Major, v.Minor} }

// String is empty for the zero value.
func (s Series) String() string {
	if s == (Series{}) {
		return ""
	}
	return fmt.Sprintf("%d.%d", s.Major, s.Minor)
}

func (s Series) before(other Series) bool {
	return s.Major < other.Major || s.Major == other.Major && s.Minor < other.Minor
}

// Has reports whether the binaries have the feature, and the FCV allows it.
func (v Version) Has(feature Feature) bool { return v.require(feature) == nil }

func (v Version) require(feature Feature) error {
	switch since := feature.since; {
	case v.series().before(since.series()) || v.series() == since.series() && v.Patch < since.Patch:
		return fmt.Errorf("%s needs MongoDB %s or later, and the cluster runs %s", feature.name, since, v)
	case feature.gated && v.FCV != Series{} && v.FCV.before(since.series()):
		return fmt.Errorf("%s needs the feature compatibility version %s or later, and the cluster's is %s; raise that first, in an apply of its own", feature.name, since.series(), v.FCV)
	}
	return nil
}

// Version is the release of the server that the URI leads to. The FCV is read each time, as an apply can change it.
func (c *Client) Version(ctx context.Context) (Version, error) {
	if _, err := c.open(ctx); err != nil || !c.server.isRouter() {
		return c.server.Version, err
	}
	version := c.server.Version
	fcv, err := share(ctx, "feature compatibility version", c.FeatureCompatibility)
	if HasCode(err, CodeUnauthorized) {
		return version, nil
	}
	version.FCV = fcv.series()
	return version, err
}

func (f FeatureCompatibility) series() (s Series) {
	_, _ = fmt.Sscanf(f.Version, "%d.%d", &s.Major, &s.Minor) // What does not parse was not read.
	return s
}

// fcvAsParameter is for a user who may not read admin.system.version. Not every mongos has the
// parameter, and the config servers may be out of reach, so the result can be zero.
func (c *Client) fcvAsParameter(ctx context.Context) Series {
	const limit = 5 * time.Second
	type reply struct{ FeatureCompatibilityVersion FeatureCompatibility }
	ctx, cancel := CancelAfter(ctx, limit)
	defer cancel()
	request := Command("getParameter", plan.Field("featureCompatibilityVersion", 1))
	found, err := Ask[reply](ctx, c, "admin", request)
	if err != nil {
		found, _ = AskSet[reply](ctx, c, catalog.ConfigServers, request)
	}
	return found.FeatureCompatibilityVersion.series()
}

// FeatureCompatibility is the cluster's FCV document.
type FeatureCompatibility struct {
	// Version is the lower of the two, while a change is unfinished.
	Version string `bson:"version"`
	// Target is empty unless a change is unfinished.
	Target string `bson:"targetVersion"`
}

// FeatureCompatibility reads the FCV from the config servers.
func (c *Client) FeatureCompatibility(ctx context.Context) (FeatureCompatibility, error) {
	found, err := AskAll[FeatureCompatibility](ctx, c, "admin", append(Doc("find", "system.version"), plan.Field("filter", Doc("_id", "featureCompatibilityVersion"))))
	if len(found) == 0 {
		return FeatureCompatibility{}, cmp.Or(err, errors.New("the cluster has no feature compatibility version"))
	}
	return found[0], nil
}

// Require refuses an attribute that asks for a feature which the cluster lacks.
func (c *Client) Require(ctx context.Context, feature Feature, attribute string) error {
	version, err := c.Version(ctx)
	if err != nil {
		return err
	}
	if feature.gated && version.FCV == (Series{}) && version.Has(feature) {
		version.FCV = c.fcvAsParameter(ctx)
	}
	if err := version.require(feature); err != nil {
		return plan.Refuse(attribute, "The cluster is too old for this "+attribute, "Change it, or upgrade the cluster: %s.", err)
	}
	return nil
}
