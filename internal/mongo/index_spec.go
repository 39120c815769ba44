package mongo

import (
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// IndexSpec is an index as the server lists it.
type IndexSpec struct {
	Name               string                   `bson:"name"`
	Key                bson.Raw                 `bson:"key"`
	Unique             bool                     `bson:"unique"`
	PrepareUnique      bool                     `bson:"prepareUnique"`
	Sparse             bool                     `bson:"sparse"`
	Hidden             bool                     `bson:"hidden"`
	Filter             bson.Raw                 `bson:"partialFilterExpression"`
	Expiry             *int64                   `bson:"expireAfterSeconds,truncate"`
	Collation          catalog.Collation        `bson:"collation"`
	Weights            map[string]int64         `bson:"weights,truncate"`
	DefaultLanguage    string                   `bson:"default_language"`
	LanguageOverride   string                   `bson:"language_override"`
	WildcardProjection bson.Raw                 `bson:"wildcardProjection"`
	Others             map[string]bson.RawValue `bson:",inline"`

	whole bson.Raw
}

// UnmarshalBSON also keeps the spec as it came.
func (s *IndexSpec) UnmarshalBSON(data []byte) error {
	type fields IndexSpec
	s.whole = slices.Clone(data)
	return bson.Unmarshal(s.whole, (*fields)(s))
}

// Index is the spec in the catalog's terms.
func (s IndexSpec) Index() catalog.Index {
	key, _ := keyspace.KeyFromBSON(s.Key)
	index := catalog.Index{
		Name: s.Name, Key: key, Unique: s.Unique, PrepareUnique: s.PrepareUnique && !s.Unique, Sparse: s.Sparse, Hidden: s.Hidden,
		PartialFilter: s.Filter, ExpireAfterSeconds: s.Expiry, Collation: s.Collation.OrSimple(), WildcardProjection: s.WildcardProjection, Spec: s.whole,
	}
	if at := key.Index("_fts"); at >= 0 && key.Index("_ftsx") == at+1 {
		var text keyspace.Key
		for _, name := range slices.Sorted(maps.Keys(s.Weights)) {
			text = append(text, keyspace.Field{Name: name, Type: keyspace.Text})
		}
		index.Key = slices.Replace(key, at, at+2, text...)
		index.Text = catalog.TextOptions{Weights: s.Weights, DefaultLanguage: s.DefaultLanguage, LanguageOverride: s.LanguageOverride}.Normal()
	}
	if slices.ContainsFunc(index.Key, func(f keyspace.Field) bool { return f.Irregular }) {
		index.Unexpressed = append(index.Unexpressed, "a direction other than 1 or -1")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Others)) {
		if !isIncidental(name, s.Others[name]) {
			index.Unexpressed = append(index.Unexpressed, name)
		}
	}
	return index
}

// isIncidental reports whether an index that is built again without the option behaves the same.
func isIncidental(option string, value bson.RawValue) bool {
	const presentFormat = 3
	if option == "textIndexVersion" || option == "2dsphereIndexVersion" {
		format, _ := keyspace.WholeNumber(value)
		return format >= presentFormat
	}
	return slices.Contains([]string{"v", "ns", "background", "dropDups", "clustered"}, option)
}
