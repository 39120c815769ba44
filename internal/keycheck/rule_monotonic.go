package keycheck

import (
	"fmt"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// monotonic finds keys that send all new documents to one shard, or to a few.
func (j *judge) monotonic(key keyspace.Key) []Finding {
	first := j.profile(key[0].Name)
	t := first.trend
	warn := func(format string, args ...any) []Finding {
		return found(Monotonic, Warning, t.source, format, args...)
	}
	claim := fmt.Sprintf("%s %s with time (%s)", first.name, t.verb(), t.evidence)
	switch {
	case key[0].Hashed && t.course == ordered && t.coarse && !j.spreads(key[1:]):
		return warn("%s, and keeps each value for a while. Equal values have equal hashes, so one shard at a time would take all the writes.", claim)
	case key[0].Hashed || t.course == scattered:
		return j.coarsePrefix(key)
	case j.isGridFS(key):
		return warn("This is the key that GridFS prescribes, but %s, so one shard would take all the uploads.", claim)
	case t.course == grouped && (len(key) > 1 || first.hint.meaning == meansOwner):
		return warn("%s, one group of documents after another. That is harmless if it comes from a bulk load. "+
			"If new documents keep going to the newest value, one shard at a time would take all the writes.", claim)
	case t.course == perhapsOrdered && first.kind.is(typeObjectID) && first.column == nil:
		return warn("%s is an ObjectId (%s). That is harmless if it names a tenant or parent that keeps getting documents. "+
			"If each document has a new one, one shard would take all the writes.", first.name, t.evidence)
	case t.course == perhapsOrdered:
		return warn("%s may go up or down with time (%s). If it does, one shard would take most of the writes.", first.name, t.evidence)
	case t.coarse && j.spreads(key[1:]):
		return warn("%s, and the fields after it spread writes only among chunks that exist. "+
			"Pre-split each new %s with mongoshard_presplit, or one shard would take all its writes.", claim, first.name)
	}
	return found(Monotonic, Error, t.source, "%s %s with every insert (%s), so one shard would take all the writes.", first.name, t.verb(), t.evidence)
}

// spreads reports whether fields scatter the writes of one moment.
func (j *judge) spreads(fields keyspace.Key) bool {
	for i, field := range fields {
		switch t := j.profile(field.Name).trend; {
		case t.course == ordered && t.coarse:
		case t.course == ordered && !field.Hashed:
			return false
		case j.variety(fields[i:i+1]).values >= float64(j.minWritePoints()):
			return true
		}
	}
	return false
}

// minWritePoints leaves the balancer some choice in giving each shard its part of the writes.
func (j *judge) minWritePoints() int { return 2 * j.shards() }

// coarsePrefix finds a rising field behind so few values that it still decides where writes go.
func (j *judge) coarsePrefix(key keyspace.Key) []Finding {
	for i := 1; i < len(key); i++ {
		prefix, next := j.variety(key[:i]), j.profile(key[i].Name)
		if prefix.values >= float64(j.minWritePoints()) {
			return nil
		}
		if next.trend.course == ordered && !key[i].Hashed {
			return found(Monotonic, Warning, min(prefix.source, next.trend.source),
				"%s has few values (%s), and within each %s %s with time (%s). Writes would go to one chunk for each value, too few to keep %s evenly busy.",
				describe(key[:i]), prefix.evidence, next.name, next.trend.verb(), next.trend.evidence, count(j.shards(), "shard"))
		}
	}
	return nil
}

func (j *judge) isGridFS(key keyspace.Key) bool {
	collection := j.Spec.Namespace.Collection
	if strings.HasSuffix(collection, ".files") {
		return key.Equal(keyspace.RangedKey(idField))
	}
	return (collection == "" || strings.HasSuffix(collection, ".chunks")) && keyspace.RangedKey("files_id", "n").HasPrefix(key)
}

// describe names one field, or several as a unit.
func describe(key keyspace.Key) string {
	if len(key) == 1 {
		return key[0].Name
	}
	return "(" + strings.Join(key.Names(), ", ") + ")"
}
