package catalog

import (
	"slices"
	"strings"
)

// Set is the name of the shard's replica set.
func (s Shard) Set() string {
	set, _, _ := strings.Cut(s.Host, "/")
	return set
}

// Shard is an entry of config.shards.
type Shard struct {
	Name string `bson:"_id"`
	// Host is "set/host:port,host:port".
	Host string `bson:"host"`
	// Labels are its zones, and any mark of an unfinished swap.
	Labels   []string `bson:"tags"`
	Draining bool     `bson:"draining"`
}

// Zones lists the shard's zones in order.
func (s Shard) Zones() []string {
	zones := slices.DeleteFunc(slices.Clone(s.Labels), func(label string) bool {
		return strings.HasPrefix(label, ReservedZonePrefix)
	})
	slices.Sort(zones)
	return zones
}

// Topology is the cluster's shards, in name order.
type Topology []Shard

// Shard finds a shard by name.
func (t Topology) Shard(name string) (Shard, bool) {
	i := slices.IndexFunc(t, func(s Shard) bool { return s.Name == name })
	if i < 0 {
		return Shard{}, false
	}
	return t[i], true
}

// Names lists the shards' names.
func (t Topology) Names() []string {
	names := make([]string, len(t))
	for i, shard := range t {
		names[i] = shard.Name
	}
	return names
}

// Zones lists every zone once, in order.
func (t Topology) Zones() []string {
	var zones []string
	for _, shard := range t {
		zones = append(zones, shard.Zones()...)
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// InZone is the shards of one zone.
func (t Topology) InZone(zone string) Topology {
	return t.Where(func(s Shard) bool { return slices.Contains(s.Labels, zone) })
}

// Open is the shards that may receive data.
func (t Topology) Open() Topology {
	return t.Where(func(s Shard) bool { return !s.Draining })
}

// Where is the shards that pass the test.
func (t Topology) Where(keep func(Shard) bool) Topology {
	return slices.DeleteFunc(slices.Clone(t), func(s Shard) bool { return !keep(s) })
}

// Without lists the names that are not in others.
func Without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
