package keycheck

import (
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const (
	// maxKnownKeys is how many indexes and queries give compound candidates.
	maxKnownKeys = 64
	// maxCompound is how many fields of an index or a query a candidate takes.
	maxCompound = 3
	// maxPaired is how many fields of a time series are tried in pairs.
	maxPaired = 6
)

// candidateKeys lists, once each, the present key and then those that the server would accept.
func (j *judge) candidateKeys(prefix []string) (keys []keyspace.Key) {
	if j.Now.Sharding != nil {
		keys = append(keys, j.Now.Sharding.Key)
	}
	front := keyspace.RangedKey(prefix...)
	for _, stem := range j.stems() {
		stem = slices.Concat(front, keyspace.RangedKey(catalog.Without(stem.Names(), prefix)...))
		for _, key := range j.formsOf(stem, len(prefix)) {
			if len(j.refusals(key)) == 0 && !slices.ContainsFunc(keys, key.Equal) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// stems are the lists of fields that candidates are made of.
func (j *judge) stems() (stems []keyspace.Key) {
	known := j.knownKeys()
	for _, key := range known[:min(len(known), maxKnownKeys)] {
		for n := 1; n <= min(len(key), maxCompound); n++ {
			stems = append(stems, key[:n])
		}
	}
	// A unique index allows only its own leading fields, however many it takes.
	for _, index := range j.Now.Contents.Indexes {
		if index.Unique {
			stems = append(stems, index.Key.Ranged())
		}
	}
	fields := j.FieldsToExplore()
	if len(j.Sample.Rows) > 0 {
		fields = j.Sample.Fields
	}
	for i, field := range fields {
		stems = append(stems, keyspace.RangedKey(field))
		// A time series has no _id to tell the documents of one value apart.
		if j.Spec.TimeSeries != nil {
			for _, other := range fields[:min(i, maxPaired)] {
				if !gives([]string{other}, field) {
					stems = append(stems, keyspace.RangedKey(other, field), keyspace.RangedKey(field, other))
				}
			}
		}
	}
	// The name of a rare field may itself be data.
	isRare := func(name string) bool { return !slices.Contains(fields, name) || j.missingShare(name) > 0.5 }
	return slices.DeleteFunc(stems, func(stem keyspace.Key) bool { return slices.ContainsFunc(stem.Names(), isRare) })
}

func (j *judge) missingShare(name string) float64 {
	return float64(j.profile(name).census.nulls) / float64(max(len(j.Sample.Rows), 1))
}

// formsOf gives a stem as it is, hashed, and with a field that lets its values be split.
func (j *judge) formsOf(stem keyspace.Key, prefix int) []keyspace.Key {
	forms := []keyspace.Key{stem}
	// Zones need their fields unhashed.
	for i := prefix; i < len(stem); i++ {
		form := slices.Clone(stem)
		form[i].Hashed = true
		forms = append(forms, form)
	}
	if series := j.Spec.TimeSeries; series != nil {
		for _, form := range forms {
			forms = append(forms, slices.Concat(form, keyspace.RangedKey(series.TimeField)))
		}
		return forms
	}
	return append(forms, slices.Concat(stem, keyspace.RangedKey(idField)), slices.Concat(stem, hashed(idField)))
}
