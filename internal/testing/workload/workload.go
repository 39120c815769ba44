// Package workload generates collections whose right shard key is known. Their
// fields' names mean nothing, so only the data can show it. The keys are model-labelled.
package workload

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"
)

// Workload is a stream of documents with the fields _id, a, b and c.
type Workload struct {
	Name string
	// Queries and Prefix are what the application's owner would declare.
	Queries [][]string
	Prefix  []string
	// Best is the right key, as keyspace.Key prints it.
	Best string

	id      field
	a, b, c field
}

// field gives the value in document i.
type field func(i int, random *rand.Rand) any

// Document is the same for the same i, and can go on for ever.
func (w Workload) Document(i int) bson.D {
	random := rand.New(rand.NewPCG(uint64(i)*0x9E3779B97F4A7C15, 1))
	return bson.D{
		{Key: "_id", Value: w.id(i, random)}, {Key: "a", Value: w.a(i, random)}, {Key: "b", Value: w.b(i, random)}, {Key: "c", Value: w.c(i, random)},
	}
}

// All are the workloads.
var All = []Workload{
	{Name: "skewed_tenants", Queries: on("b"), Best: "{ b: 1, _id: 1 }", id: objectID, a: instant, b: skewed(3000), c: oneOf(4)},
	{Name: "one_hot_tenant", Queries: on("a"), Best: "{ a: 1, _id: hashed }", id: objectID, a: hot(0.6, oneOf(2000)), b: instant, c: fraction},
	{Name: "counter", Queries: on("c"), Best: "{ c: hashed }", id: randomID, a: oneOf(3), b: fraction, c: counter},
	{Name: "counter_id", Best: "{ _id: hashed }", id: counter, a: oneOf(5), b: instant, c: fraction},
	{Name: "time_buckets", Queries: [][]string{{"a", "b"}}, Best: "{ b: 1 }", id: objectID, a: day, b: oneOf(2000), c: fraction},
	{Name: "devices", Best: "{ c: hashed }", id: objectID, a: instant, b: fraction, c: inTurn(1024)},
	{Name: "customers", Best: "{ b: 1 }", id: randomID, a: counter, b: oneOf(5000), c: oneOf(6)},
	{Name: "regions", Queries: [][]string{{"a", "c"}}, Prefix: []string{"a"}, Best: "{ a: 1, c: 1 }", id: objectID, a: oneOf(3), b: instant, c: oneOf(4000)},
	{Name: "order_lines", Queries: on("a"), Best: "{ a: hashed }", id: objectID, a: inGroups(4), b: inTurn(4), c: oneOf(40)},
	{Name: "new_hot_value", Queries: on("b"), Best: "{ b: 1, _id: hashed }", id: objectID, a: fraction, b: after(16_000, hot(0.7, oneOf(2000)), oneOf(2000)), c: oneOf(2)},
	{Name: "two_queries", Queries: [][]string{{"a"}, {"a"}, {"c"}}, Best: "{ c: 1 }", id: randomID, a: oneOf(3), b: counter, c: oneOf(5000)},
	{Name: "logs", Best: "{ _id: hashed }", id: objectID, a: instant, b: hot(0.9, oneOf(4)), c: day},
}

func on(name string) [][]string { return [][]string{{name}} }

var start = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

func timeOf(i int) time.Time { return start.Add(time.Duration(i) * 97 * time.Second) }

func counter(i int, _ *rand.Rand) any { return int64(i) }

func instant(i int, _ *rand.Rand) any { return timeOf(i) }

func day(i int, _ *rand.Rand) any { return timeOf(i).Truncate(24 * time.Hour) }

func fraction(_ int, random *rand.Rand) any { return 100 * random.Float64() }

func objectID(i int, _ *rand.Rand) any {
	var id bson.ObjectID
	binary.BigEndian.PutUint32(id[:], uint32(timeOf(i).Unix()))
	binary.BigEndian.PutUint32(id[8:], uint32(i))
	return id
}

func randomID(i int, _ *rand.Rand) any { return label(-i - 1) }

// label is text that has no order in n.
func label(n int) string { return uuid.NewMD5(uuid.Nil, fmt.Append(nil, n)).String() }

func oneOf(values int) field {
	return func(_ int, random *rand.Rand) any { return label(random.IntN(values)) }
}

// skewed follows Zipf's law.
func skewed(values float64) field {
	return func(_ int, random *rand.Rand) any { return label(int(math.Pow(values, random.Float64()))) }
}

func inTurn(values int) field { return func(i int, _ *rand.Rand) any { return int64(i % values) } }

func inGroups(size int) field { return func(i int, _ *rand.Rand) any { return int64(i / size) } }

func hot(share float64, rest field) field {
	return func(i int, random *rand.Rand) any {
		if random.Float64() < share {
			return label(0)
		}
		return rest(i, random)
	}
}

func after(documents int, then, before field) field {
	return func(i int, random *rand.Rand) any {
		if i < documents {
			return before(i, random)
		}
		return then(i, random)
	}
}
