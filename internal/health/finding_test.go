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
	s.Routers.Value = map[string]string{"r1:1": "8.0.1", "r2:1": "8.0.1"}
	s.Collections = []catalog.CollectionState{{Namespace: orders, Topology: s.Topology, Sharding: &catalog.Sharding{Key: keyspace.RangedKey("a")}}}
	return s
}

func tag(s *health.Survey, set int, priority float64, hidden bool) {
	s.Sets[set].Members[2].MemberSettings = catalog.MemberSettings{Priority: priority, Hidden: hidden, Tags: map[string]string{"use": "bi"}}
}

func TestFindings(t *testing.T) {
	lopsided := map[keyspace.Namespace]map[string]int64{orders: {"eu": 385 << 20}}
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
		"over three chunks apart":       {func(s *health.Survey) { s.Bytes.Value = lopsided }, []string{"warning lopsided_data"}},
		"apart because of a zone": {func(s *health.Survey) {
			s.Bytes.Value, s.Collections[0].Ranges = lopsided, []catalog.StoredRange{{ZoneRange: keyspace.ZoneRange{Zone: "EU"}}}
		}, nil},
		"slack in small files": {func(s *health.Survey) {
			s.Storage.Value = map[string]health.Storage{"eu": {Bytes: 1 << 20, Reclaimable: 1 << 19}}
		}, nil},
	} {
		survey := healthy()
		tc.alter(&survey)
		var got []string
		for _, finding := range health.Findings(survey) {
			got = append(got, finding.Severity+" "+finding.Rule)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}
