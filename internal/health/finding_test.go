package health_test

import (
	"slices"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

var orders = keyspace.Namespace{Database: "shop", Collection: "orders"}

// healthy has what no cluster on one machine can: servers on hosts of their own.
func healthy() health.Survey {
	var s health.Survey
	s.Topology = catalog.Topology{{Name: "eu", Labels: []string{"EU"}}, {Name: "us"}}
	for _, shard := range []string{catalog.ConfigServers, "eu", "us"} {
		set := catalog.Set{ShardReplicas: catalog.ShardReplicas{Shard: shard}, Versions: map[string]string{}}
		for _, host := range []string{shard + "-a:1", shard + "-b:1", shard + "-c:1"} {
			set.Members = append(set.Members, catalog.SetMember{Host: host, MemberSettings: catalog.MemberSettings{Priority: 1}})
			set.Versions[host] = "8.0.1"
		}
		s.Sets = append(s.Sets, set)
	}
	s.FCV.Value = "8.0"
	s.Routers.Value = map[string]string{"r1:1": "8.0.1", "r2:1": "8.0.1"}
	s.Collections = []catalog.CollectionState{{Namespace: orders, Topology: s.Topology, Sharding: &catalog.Sharding{Key: keyspace.RangedKey("a")}}}
	return s
}

func tag(s *health.Survey, set int, priority float64, hidden bool) {
	s.Sets[set].Members[2].MemberSettings = catalog.MemberSettings{Priority: priority, Hidden: hidden, Tags: map[string]string{"use": "bi"}}
}

func sizes(shardedEach, unsharded int64) health.ByCollection[health.Holdings] {
	return health.ByCollection[health.Holdings]{
		orders: {"eu": {Bytes: shardedEach}, "us": {Bytes: shardedEach}}, {Database: "shop", Collection: "logs"}: {"eu": {Bytes: unsharded}},
	}
}

// copies has the key's index on both shards, and another on one.
func copies(other catalog.Index, building bool) health.ByCollection[[]catalog.ShardIndexes] {
	key := []catalog.Index{{Name: "a", Key: keyspace.RangedKey("a")}}
	eu := catalog.ShardIndexes{Shard: "eu", Built: append(key, other)}
	if building {
		eu.Built, eu.Building = key, []catalog.Index{other}
	}
	return health.ByCollection[[]catalog.ShardIndexes]{orders: {eu, {Shard: "us", Built: key}}}
}

func swap(s *health.Survey) {
	s.Topology[0].Labels = append(s.Topology[0].Labels, s.Collections[0].NewSwap("owner", nil).Label())
	s.Collections[0].Sharding.Paused, s.Misplaced.Value = true, health.ByCollection[int]{orders: 1}
}

func drain(s *health.Survey, left health.Chunks) {
	s.Topology[1].Draining, s.Chunks.Value = true, health.ByCollection[map[string]health.Chunks]{orders: {"us": left}}
}

func TestFindings(t *testing.T) {
	lopsided := health.ByCollection[health.Holdings]{orders: {"eu": {Bytes: 385 << 20}}}
	for name, tc := range map[string]struct {
		alter func(*health.Survey)
		want  []string
	}{
		"nothing wrong":                 {func(*health.Survey) {}, nil},
		"an arbiter holds no data":      {func(s *health.Survey) { s.Sets[1].Members[0].Arbiter = true }, []string{"warning few_members"}},
		"one secondary is upgraded":     {func(s *health.Survey) { s.Sets[2].Versions["us-c:1"] = "8.0.2" }, []string{"warning mixed_versions"}},
		"one member is silent":          {func(s *health.Survey) { delete(s.Sets[2].Versions, "us-c:1") }, []string{"unchecked mixed_versions"}},
		"every shard has the tag":       {func(s *health.Survey) { tag(s, 1, 0, false); tag(s, 2, 0, false) }, nil},
		"an electable member's tag":     {func(s *health.Survey) { tag(s, 1, 1, false) }, nil},
		"mongos misses a hidden member": {func(s *health.Survey) { tag(s, 1, 0, false); tag(s, 2, 0, true) }, []string{"warning partial_reporting_tag"}},
		"over three chunks apart":       {func(s *health.Survey) { s.Sizes.Value = lopsided }, []string{"warning lopsided_data"}},
		"apart because of a zone": {func(s *health.Survey) {
			s.Sizes.Value, s.Collections[0].Ranges = lopsided, []catalog.StoredRange{{ZoneRange: keyspace.ZoneRange{Zone: "EU"}, Namespace: orders.String(), Fields: keyspace.RangedKey("a")}}
		}, nil},
		"an upgrade that is half done":     {func(s *health.Survey) { s.FCV.Value, s.Routers.Value["r1:1"] = "7.0", "7.0.9" }, []string{"warning mixed_versions"}},
		"large beside the rest":            {func(s *health.Survey) { s.Sizes.Value = sizes(0, 1<<30) }, []string{"warning large_unsharded_collection"}},
		"small beside the rest":            {func(s *health.Survey) { s.Sizes.Value = sizes(1<<40, 1<<30) }, nil},
		"an index that is being built":     {func(s *health.Survey) { s.ShardIndexes.Value = copies(catalog.Index{Name: "b"}, true) }, nil},
		"a plain index on one shard":       {func(s *health.Survey) { s.ShardIndexes.Value = copies(catalog.Index{Name: "b"}, false) }, []string{"warning inconsistent_index"}},
		"a swap that is running":           {func(s *health.Survey) { swap(s); s.Applying = health.ByCollection[bool]{orders: true} }, []string{"warning misplaced_chunks"}},
		"a swap that is not":               {swap, []string{"error interrupted_apply", "error misplaced_chunks"}},
		"the swap of a dropped collection": {func(s *health.Survey) { swap(s); s.Collections = nil }, []string{"warning interrupted_apply"}},
		"a drain under way":                {func(s *health.Survey) { drain(s, health.Chunks{All: 2}) }, []string{"warning unfinished_drain"}},
		"a drain of a jumbo chunk":         {func(s *health.Survey) { drain(s, health.Chunks{All: 2, Jumbo: 1}) }, []string{"error unfinished_drain", "warning jumbo_chunks"}},
		"slack in small files": {func(s *health.Survey) {
			s.Storage.Value = map[string]health.Storage{"eu": {Bytes: 1 << 20, Reclaimable: 1 << 19}}
		}, nil},
	} {
		survey := healthy()
		tc.alter(&survey)
		var got []string
		for _, finding := range health.Findings(survey) {
			got = append(got, string(finding.Severity)+" "+finding.Rule)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}
