package acctest

import (
	"context"
	"fmt"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// Find reads documents through mongos. filter and sort are Extended JSON.
func (c *Cluster) Find(namespace, filter, sort string) []bson.Raw {
	c.t.Helper()
	cursor, err := c.Collection(namespace).Find(context.Background(), c.Document(filter), options.Find().SetSort(c.Document(sort)))
	Must(c.t, err)
	var documents []bson.Raw
	Must(c.t, cursor.All(context.Background(), &documents))
	return documents
}

// Field is one value of a config document as short text, or "" if there is none.
func (c *Cluster) Field(collection, id string, path ...string) string {
	c.t.Helper()
	for _, document := range c.Find("config."+collection, fmt.Sprintf(`{"_id":%q}`, id), `{}`) {
		if value := document.Lookup(path...); !value.IsZero() {
			return c.Text(value)
		}
	}
	return ""
}

var shorter = strings.NewReplacer(`{"$minKey":1}`, "MinKey", `{"$maxKey":1}`, "MaxKey", `"`, "")

// Text is relaxed Extended JSON without its quotes, and with TESTDB put back.
func (c *Cluster) Text(value bson.RawValue) string {
	c.t.Helper()
	text, err := bson.MarshalExtJSON(bson.D{{Key: "v", Value: value}}, false, false)
	Must(c.t, err)
	return c.contract(shorter.Replace(string(text[len(`{"v":`) : len(text)-1])))
}

// Key is a collection's shard key, such as {region:1,_id:hashed}, or "" if it is not sharded.
func (c *Cluster) Key(namespace string) string {
	c.t.Helper()
	if c.Field("collections", namespace, "unsplittable") == "true" {
		return ""
	}
	return c.Field("collections", namespace, "key")
}

// Buckets is where the sharding catalog has a time series, which from MongoDB 9.0 is its own name.
func (c *Cluster) Buckets(namespace string) string {
	c.t.Helper()
	if c.Key(namespace) != "" {
		return namespace
	}
	return strings.Replace(namespace, ".", ".system.buckets.", 1)
}

// Zones maps the test's own zone labels, those with TESTDB in them, to their shards.
func (c *Cluster) Zones() map[string][]string {
	c.t.Helper()
	zones := make(map[string][]string)
	for _, document := range c.Find("config.shards", `{}`, `{"_id":1}`) {
		var shard struct {
			Name string `bson:"_id"`
			Tags []string
		}
		Must(c.t, bson.Unmarshal(document, &shard))
		for _, zone := range shard.Tags {
			if strings.Contains(zone, c.DB) {
				zones[c.contract(zone)] = append(zones[c.contract(zone)], c.contract(shard.Name))
			}
		}
	}
	return zones
}

// Ranges lists a collection's zone ranges in order, each as "min max zone".
func (c *Cluster) Ranges(namespace string) []string {
	c.t.Helper()
	return c.spans(c.Find("config.tags", fmt.Sprintf(`{"ns":%q}`, namespace), `{"min":1}`), "tag")
}

// Chunks lists a collection's chunks in order, each as "min max shard".
func (c *Cluster) Chunks(namespace string) []string {
	c.t.Helper()
	entries := c.Find("config.collections", fmt.Sprintf(`{"_id":%q}`, namespace), `{}`)
	if len(entries) == 0 {
		return nil
	}
	return c.spans(c.Find("config.chunks", fmt.Sprintf(`{"uuid":%s}`, entries[0].Lookup("uuid")), `{"min":1}`), "shard")
}

func (c *Cluster) spans(documents []bson.Raw, last string) []string {
	c.t.Helper()
	spans := make([]string, len(documents))
	for i, document := range documents {
		spans[i] = c.Text(document.Lookup("min")) + " " + c.Text(document.Lookup("max")) + " " + c.Text(document.Lookup(last))
	}
	return spans
}

// Owners lists the shard of each chunk, in key order.
func (c *Cluster) Owners(namespace string) []string {
	c.t.Helper()
	owners := c.Chunks(namespace)
	for i, chunk := range owners {
		owners[i] = chunk[strings.LastIndex(chunk, " ")+1:]
	}
	return owners
}

// Held counts the matching documents on each shard that has any, orphans included.
func (c *Cluster) Held(namespace, filter string) map[string]int {
	c.t.Helper()
	held := make(map[string]int)
	for _, shard := range c.Shards {
		n, err := c.collectionOn(shard.Client, namespace).CountDocuments(context.Background(), c.Document(filter))
		Must(c.t, err)
		if n > 0 {
			held[c.contract(shard.Name)] = int(n)
		}
	}
	return held
}

// Owned is Held without the orphans, which stay on a shard for a while after a migration.
func (c *Cluster) Owned(namespace, filter string) map[string]int {
	c.t.Helper()
	database, collection, _ := strings.Cut(namespace, ".")
	var reply struct {
		ExecutionStats struct {
			ExecutionStages struct {
				Shards []struct {
					ShardName string
					NReturned int
				}
			}
		}
	}
	Must(c.t, bson.Unmarshal(c.Run(database, fmt.Sprintf(`{"explain":{"find":%q,"filter":%s},"verbosity":"executionStats"}`, collection, filter)), &reply))
	owned := make(map[string]int)
	for _, shard := range reply.ExecutionStats.ExecutionStages.Shards {
		if shard.NReturned > 0 {
			owned[c.contract(shard.ShardName)] = shard.NReturned
		}
	}
	return owned
}

// Count counts the matching documents through mongos.
func (c *Cluster) Count(namespace, filter string) int {
	c.t.Helper()
	n, err := c.Collection(namespace).CountDocuments(context.Background(), c.Document(filter))
	Must(c.t, err)
	return int(n)
}

// Indexes maps a collection's index names to their specifications, less the name and version.
func (c *Cluster) Indexes(namespace string) map[string]string {
	c.t.Helper()
	cursor, err := c.Collection(namespace).Indexes().List(context.Background())
	Must(c.t, err)
	indexes := make(map[string]string)
	for cursor.Next(context.Background()) {
		elements, err := cursor.Current.Elements()
		Must(c.t, err)
		var parts []string
		for _, element := range elements {
			if element.Key() != "v" && element.Key() != "name" && !strings.Contains(c.Text(element.Value()), "locale:simple") {
				parts = append(parts, element.Key()+":"+c.Text(element.Value()))
			}
		}
		indexes[cursor.Current.Lookup("name").StringValue()] = strings.Join(parts, " ")
	}
	Must(c.t, cursor.Err())
	return indexes
}
