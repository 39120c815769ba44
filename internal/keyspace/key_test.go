package keyspace_test

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

func TestKeyCheck(t *testing.T) {
	for _, tc := range []struct {
		key  keyspace.Key
		want string
	}{
		{keyspace.RangedKey("meta.site", "first name", "price$"), ""},
		{nil, "1 to 32 fields"},
		{keyspace.RangedKey("a", "a"), "twice"},
		{keyspace.RangedKey("a..b"), "not a field name"},
		{keyspace.RangedKey("a.$b"), "not a field name"},
		{keyspace.RangedKey("a "), "not a field name"},
		{keyspace.Key{{Name: "a", Hashed: true}, {Name: "b", Hashed: true}}, "two hashed fields"},
	} {
		says(t, tc.key.String(), tc.key.Check(), tc.want)
	}
}

var namespaces = map[string]string{
	"media.fs.chunks":               "",
	"café.my orders":                "",
	"shop":                          "database.collection",
	"shop.":                         "database.collection",
	"my shop.orders":                "not a database name",
	"shop.a$b":                      "not a collection name",
	"admin.x":                       "belongs to the server",
	"shop.system.buckets.x":         "give its own name",
	"a." + strings.Repeat("x", 234): "236 bytes",
}

func TestParseNamespace(t *testing.T) {
	for text, want := range namespaces {
		_, err := keyspace.ParseNamespace(text)
		says(t, text, err, want)
	}
}

func FuzzParseNamespace(f *testing.F) {
	for text := range namespaces {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := keyspace.ParseNamespace(text)
		if err == nil && (parsed.String() != text || strings.Contains(parsed.Database, ".") || keyspace.UserNamespace(parsed.Buckets().String()) != parsed) {
			t.Fatalf("%q was read as %#v", text, parsed)
		}
	})
}

func TestTimeSeriesKeyTranslatesBothWays(t *testing.T) {
	series := &keyspace.TimeSeries{TimeField: "meta", MetaField: "m"}
	key := keyspace.RangedKey("m.site", "meta")
	stored := series.BucketKey(key)
	if stored.String() != "{ meta.site: 1, control.min.meta: 1 }" || !series.UserKey(stored).Equal(key) {
		t.Fatalf("got %s, and back %s", stored, series.UserKey(stored))
	}
	says(t, "mx", series.CheckKey(keyspace.RangedKey("mx")), "none of those")
}
