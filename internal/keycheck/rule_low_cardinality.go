package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// minValues is what the server's own analyzeShardKey needs. It is also the
	// number for each shard below which one chunk is over 1% of the shard.
	minValues = 100
	// minFixedValues is for a set that will never grow. It is above the number of countries.
	minFixedValues = 300
	// minGuessedValues is for sizes taken from names, which are upper limits: real
	// data crowds into a few countries, and into a few of all the combinations.
	minGuessedValues = 1500
)

// lowCardinality finds keys with too few values to keep splitting.
func (j *judge) lowCardinality(key keyspace.Key) []Finding {
	const consequence = "Documents with the same key value can never be split, so chunks would outgrow the balancer and more shards would not help."
	v := j.variety(key)
	switch {
	case v.values < minValues && !v.doubtful:
		return found(LowCardinality, Error, v.source, "%s has too few values (%s). %s", describe(key), v.evidence, consequence)
	case v.values < j.minValuesByName(key, v) && !v.doubtful:
		return found(LowCardinality, Error, FromName, "%s has too few values (%s), and is unlikely to gain more. %s", describe(key), v.evidence, consequence)
	case v.doubtful && v.values < minGuessedValues:
		return found(LowCardinality, Warning, v.source, "%s may have too few values (%s). %s", describe(key), v.evidence, consequence)
	case v.values < float64(minValues*j.shards()):
		return found(LowCardinality, Warning, v.source, "%s has few values for %s (%s). Each value stays in one chunk, so the shards would fill unevenly.",
			describe(key), count(j.shards(), "shard"), v.evidence)
	}
	return nil
}

// minValuesByName is higher for a key whose fields are all named as fixed sets.
func (j *judge) minValuesByName(key keyspace.Key, v variety) float64 {
	mayGrow := func(field keyspace.Field) bool {
		p := j.profile(field.Name)
		return !p.kind.is(typeBool) && (p.hint.meaning != meansChoice || p.hint.doubtful)
	}
	switch {
	case slices.ContainsFunc(key, mayGrow):
		return minValues
	case v.source == FromName:
		return minGuessedValues
	}
	return minFixedValues
}
