package keyspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	bucketsPrefix    = "system.buckets."
	bucketMetaField  = "meta"
	bucketTimePrefix = "control.min."
)

// TimeSeries is a time series collection's options. The server shards its
// buckets, whose namespace and fields have other names than the user's.
type TimeSeries struct {
	TimeField   string `bson:"timeField"`
	MetaField   string `bson:"metaField,omitempty"`
	Granularity string `bson:"granularity,omitempty"`
}

// Buckets is the namespace that holds a time series' documents.
func (n Namespace) Buckets() Namespace { return Namespace{n.Database, bucketsPrefix + n.Collection} }

// UserNamespace is the user's name for a namespace in the server's catalog.
func UserNamespace(stored string) Namespace {
	database, collection, _ := strings.Cut(stored, ".")
	return Namespace{database, strings.TrimPrefix(collection, bucketsPrefix)}
}

// BucketKey translates the user's key. With no time series it is the key itself.
func (t *TimeSeries) BucketKey(key Key) Key {
	if t == nil {
		return key
	}
	translated := slices.Clone(key)
	for i, field := range key {
		if field.Name == t.TimeField {
			translated[i].Name = bucketTimePrefix + field.Name
		} else if rest, ok := cutPath(field.Name, t.MetaField); ok {
			translated[i].Name = bucketMetaField + rest
		}
	}
	return translated
}

// UserKey is the reverse of BucketKey.
func (t *TimeSeries) UserKey(key Key) Key {
	if t == nil {
		return key
	}
	translated := slices.Clone(key)
	for i, field := range key {
		if field.Name == bucketTimePrefix+t.TimeField {
			translated[i].Name = t.TimeField
		} else if rest, ok := cutPath(field.Name, bucketMetaField); ok {
			translated[i].Name = t.MetaField + rest
		}
	}
	return translated
}

// CheckKey refuses a shard key that the time series cannot have.
func (t *TimeSeries) CheckKey(key Key) error {
	if t == nil {
		return nil
	}
	for i, field := range key {
		switch {
		case field.Name == t.TimeField && (field.Hashed || i != len(key)-1):
			return fmt.Errorf("the time field %q can only be the key's last field, and cannot be hashed", field.Name)
		case field.Name != t.TimeField && !t.IsMeta(field.Name):
			return fmt.Errorf("a time series is sharded on its meta field, parts of it, or its time field, and %q is none of those", field.Name)
		}
	}
	return nil
}

// OwnIndexKey is that of the index which a new time series with a meta field gets, from MongoDB 7.0.
func (t *TimeSeries) OwnIndexKey() Key { return RangedKey(t.MetaField, t.TimeField) }

// IsMeta reports whether a field is the meta field, or a part of it.
func (t *TimeSeries) IsMeta(field string) bool {
	_, isMeta := cutPath(field, t.MetaField)
	return isMeta
}

// Timeless is b with MinKey for the time field, the only value that the server takes in a zone's bound.
func (t *TimeSeries) Timeless(key Key, b Bound) Bound {
	if t == nil || key.Index(t.TimeField) < 0 {
		return b
	}
	return b[:key.Index(t.TimeField)].Pad(key, MinKey)
}

// CheckZoneRange refuses a range that Timeless would change the meaning of.
func (t *TimeSeries) CheckZoneRange(key Key, r Range) error {
	if r.CompareMeaning(Range{t.Timeless(key, r.Min), t.Timeless(key, r.Max)}) != 0 {
		return errors.New("a time series cannot be zoned by time, not even by a prefix that ends just before it: give min and max for the meta fields only")
	}
	return nil
}

// cutPath is what follows root in path, if path is root or lies under it.
func cutPath(path, root string) (string, bool) {
	rest, ok := strings.CutPrefix(path, root)
	return rest, ok && root != "" && (rest == "" || rest[0] == '.')
}
