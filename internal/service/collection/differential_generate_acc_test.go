//go:build !unit

package collection_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

// generator draws collections and configurations over the same few fields, so that they often collide.
type generator struct {
	*rand.Rand
	series bool
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) percent(n int) bool { return g.IntN(100) < n }

// maybe is one of the choices so many times in a hundred, and otherwise nothing.
func (g generator) maybe(percent int, choices ...string) []string {
	if g.percent(percent) {
		return []string{pick(g, choices...)}
	}
	return nil
}

// pattern is a key: fields such as "a", "a:-1" and "a:hashed".
type pattern []string

func (p pattern) format(each func(name, kind string) string, separator string) string {
	parts := make([]string, len(p))
	for i, field := range p {
		name, kind, _ := strings.Cut(field, ":")
		parts[i] = each(name, cmp.Or(kind, "1"))
	}
	return strings.Join(parts, separator)
}

func (p pattern) name() string {
	return p.format(func(name, kind string) string { return name + "_" + kind }, "_")
}

func (p pattern) json() string {
	return "{" + p.format(func(name, kind string) string {
		if _, err := strconv.Atoi(kind); err != nil {
			kind = strconv.Quote(kind)
		}
		return fmt.Sprintf("%q:%s", name, kind)
	}, ",") + "}"
}

func (p pattern) hcl() string {
	options := map[string]string{"1": "", "2": "", "-1": ", descending = true", "hashed": ", hashed = true"}
	return "[" + p.format(func(name, kind string) string {
		option, known := options[kind]
		if !known {
			option = fmt.Sprintf(", type = %q", kind)
		}
		return fmt.Sprintf("{ field = %q%s }", name, option)
	}, ", ") + "]"
}

func (g generator) shardKey() pattern {
	if g.series {
		return strings.Fields(pick(g, "m", "m.s", "m.s", "m.s:hashed", "m t", "m.s t", "m.s m.n", "t"))
	}
	return strings.Fields(pick(g, "a", "a", "a", "a b", "a b", "a:hashed", "a b:hashed", "b", "b a", "_id", "_id:hashed", "t", "a tags"))
}

func (g generator) indexKey() pattern {
	switch {
	case g.percent(35):
		return g.shardKey()
	case g.series:
		return strings.Fields(pick(g, "t", "t", "t:-1", "m.s t:-1", "m.s:-1", "m.s:2", "m.s a", "a", "a:hashed", "loc:2dsphere", "m.$**", "b:text", "m.s m.n t"))
	}
	return strings.Fields(pick(g, "t", "t", "t:-1", "a:-1", "a:2", "a b:-1", "a tags", "a b tags", "tags more", "tags:hashed", "a:hashed b", "a b t", "tags",
		"b:text", "a b:text c:text", "$**:text", "loc:2dsphere", "a loc:2dsphere", "xy:2d", "m.$**", "$**", "a m.$**"))
}

func (g generator) indexName(key pattern) string {
	return pick(g, key.name(), key.name(), g.shardKey().name(), "i", "j")
}

func (g generator) filter() string {
	return pick(g, `{"b":{"$type":"string"}}`, `{"a":{"$gt":3}}`, `{"m.s":{"$in":["s1","s2"]}}`, `{"m.n":2}`, `{"m.n":{"$eq":2}}`)
}

// byHand is commands that make a collection, each with its database. The server refuses some, which leaves less.
func (g generator) byHand() (commands [][2]string) {
	run := func(database string, parts ...[]string) {
		commands = append(commands, [2]string{database, "{" + strings.Join(slices.Concat(parts...), ",") + "}"})
	}
	collation := g.maybe(20, `"collation":{"locale":"en","strength":2}`, `"collation":{"locale":"fr_CA"}`)
	kind := g.maybe(25, `"clusteredIndex":{"key":{"_id":1},"unique":true}`, `"capped":true,"size":1000000`, `"validator":{"a":{"$gt":2}},"validationAction":"warn"`)
	if g.series {
		kind = append(g.maybe(30, `"expireAfterSeconds":86400`), `"timeseries":{"timeField":"t","metaField":"m"}`)
	}
	run("TESTDB", []string{`"create":"c"`}, kind, collation)
	if g.percent(50) {
		run("admin", []string{`"shardCollection":"TESTDB.c","key":` + g.shardKey().json(), `"collation":{"locale":"simple"}`}, g.maybe(10, `"unique":true`))
	}
	if g.percent(65) {
		run("TESTDB", []string{`"insert":"c","ordered":false,"documents":[` + strings.Join(g.documents(), ",") + `]`})
	}
	for range g.IntN(4) {
		key := g.indexKey()
		options := slices.Concat([]string{`"key":` + key.json(), `"name":"` + g.indexName(key) + `"`},
			g.maybe(25, `"unique":true`, `"unique":true`, `"prepareUnique":true`), g.maybe(25, `"sparse":true`, `"partialFilterExpression":`+g.filter()),
			g.maybe(12, `"hidden":true`), g.maybe(15, `"collation":{"locale":"en","strength":2}`, `"collation":{"locale":"simple"}`),
			g.maybe(8, `"background":true`, `"storageEngine":{"wiredTiger":{"configString":"prefix_compression=false"}}`))
		if len(key) == 1 {
			options = append(options, g.maybe(20, `"expireAfterSeconds":3600`)...)
		}
		run("TESTDB", []string{`"createIndexes":"c","indexes":[{` + strings.Join(options, ",") + `}]`})
	}
	return commands
}

// documents have dates that no expiry reaches, so none may ever go.
func (g generator) documents() (documents []string) {
	distinct, text, secondTag := pick(g, 12, 12, 5), pick(g, "b%d", "B%d"), pick(g, 200, 100, 101)
	for i := range 12 {
		documents = append(documents, fmt.Sprintf(
			`{"a":%d,"b":"`+pick(g, "b%d", text)+`","t":{"$date":"2100-01-%02dT00:00:00Z"},"m":{"s":"s%d","n":%d},"tags":[%d,%d],"more":[1],"xy":[1,2],"loc":{"type":"Point","coordinates":[1,2]}}`,
			i%distinct, i%distinct, i+1, i, i%3, 100+i, secondTag+i))
	}
	return documents
}

const lenientKeyCheck = `key_check = { accept = { low_cardinality = "a test", monotonic = "a test", hot_value = "a test", absent_field = "a test" } }`

// collection is the attributes of a collection that is now sharded on present, if that is not empty.
func (g generator) collection(present string) []string {
	attributes := []string{`namespace = "TESTDB.c"`, NoZones}
	switch {
	case present != "" && g.percent(65):
		attributes = append(attributes, "key = "+present, lenientKeyCheck)
	case g.percent(70):
		attributes = append(append(attributes, "key = "+g.shardKey().hcl(), lenientKeyCheck), g.maybe(6, unique, "balancing = false")...)
	default:
		attributes = append(attributes, g.maybe(15, `shard = "shard1"`+"\n"+`move_from = "shard0"`, `shard = "shard0"`)...)
	}
	if present != "" {
		attributes = append(attributes, "change_key_from = "+present)
	}
	attributes = append(attributes, g.maybe(8, `collation = { locale = "en", strength = 2 }`, `collation = { locale = "fr_CA" }`, `collation = { locale = "simple" }`)...)
	if g.series {
		return slices.Concat(attributes, g.maybe(40, "expire_after_seconds = 60", "expire_after_seconds = 999999", "expire_after_seconds = -1"),
			g.maybe(100, `timeseries = { time_field = "t", meta_field = "m" }`, series("seconds"), series("hours")))
	}
	return slices.Concat(attributes,
		g.maybe(25, `validator = "{}"`, `validator = jsonencode({ a = { "$gt" = 5 } })`, `validator = jsonencode({ "$jsonSchema" = { required = ["b"] } })`),
		g.maybe(15, `validation_level = "moderate"`, `validation_action = "warn"`, `validation_action = "errorAndLog"`),
		g.maybe(15, "change_stream_images = true", "change_stream_images = false"),
		g.maybe(7, "clustered = true", "clustered = true\nexpire_after_seconds = 60", "expire_after_seconds = -1"))
}

// index is the attributes of an index on key, but for its name.
func (g generator) index(key pattern) []string {
	attributes := slices.Concat([]string{`namespace = "TESTDB.c"`, "key = " + key.hcl()},
		g.maybe(25, "sparse = true", fmt.Sprintf("partial_filter = %q", g.filter())), g.maybe(10, "hidden = true"),
		g.maybe(12, `collation = { locale = "en", strength = 2 }`, `collation = { locale = "simple" }`, `collation = { locale = "fr_CA" }`))
	// Only a build can tell whether two documents share a word or a cell, so no plan does.
	if text := key.name(); !strings.Contains(text, "text") && !strings.Contains(text, "2d") {
		attributes = append(attributes, g.maybe(20, unique)...)
	}
	switch text := key.name(); {
	case strings.Contains(text, "text"):
		return append(attributes, g.maybe(50, "weights = { b = 3 }", "weights = { c = 1 }", `default_language = "none"`, `language_override = "tongue"`)...)
	case text == "$**_1":
		return append(attributes, g.maybe(50, `wildcard_projection = jsonencode({ m = 1 })`, `wildcard_projection = jsonencode({ a = 0 })`)...)
	case len(key) == 1:
		return append(attributes, g.maybe(25, "expire_after_seconds = 60", "expire_after_seconds = 7200")...)
	}
	return attributes
}
