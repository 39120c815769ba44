package keycheck

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// hotShare is a whole shard's worth once the cluster has five.
	hotShare = 0.2
	// minSightings makes a value's share good to about a fifth of itself.
	minSightings = 30
	// evenEnough is how far above an even share a value may be and still owe its size to there being few values.
	evenEnough = 1.5
)

// hotValue finds one whole-key value that holds too much of the collection.
func (j *judge) hotValue(key keyspace.Key) []Finding {
	share, source, claim := j.topValue(key)
	size := share * float64(j.Now.Contents.Size.Bytes)
	switch {
	case share >= hotShare:
		return found(HotValue, Error, source, "%s. They could never be split, so they would stay on one shard as a chunk too big to move.", claim)
	case j.ChunkSizeBytes > 0 && 2*size >= float64(j.ChunkSizeBytes):
		return found(HotValue, Warning, source, "%s, about %s. They can never be split, and past the chunk size of %s they become hard to move.",
			claim, humanize.IBytes(uint64(size)), humanize.IBytes(uint64(j.ChunkSizeBytes)))
	}
	return nil
}

// topValue is the share of the most common value, or zero if it is of no note.
func (j *judge) topValue(key keyspace.Key) (share float64, source Source, claim string) {
	t := j.tally(key)
	switch {
	case t == nil:
		// The least that the fields' most common values must overlap.
		share = j.Declared.Fields[key[0].Name].TopValueShare
		for _, field := range key[1:] {
			share -= 1 - j.Declared.Fields[field.Name].TopValueShare
		}
		return share, FromDeclaration, fmt.Sprintf("One value of %s is declared to hold %s of the documents", describe(key), percent(share))
	case t.top < minSightings:
		return 0, FromSample, ""
	case t.topMissing:
		return t.topShare, FromSample, fmt.Sprintf("%s is missing or null, which counts as one value, in %s of %s", describe(key), percent(t.topShare), j.Sample)
	case t.distinct < minValues && t.exhaustive && t.topShare*float64(t.distinct) <= evenEnough:
		// That is low_cardinality's to report, so that one fault needs one waiver.
		return 0, FromSample, ""
	}
	return t.topShare, FromSample, fmt.Sprintf("One value of %s holds %s of %s", describe(key), percent(t.topShare), j.Sample)
}
