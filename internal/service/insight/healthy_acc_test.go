//go:build !unit

package insight_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestASmallClusterGrowsUntilItHasNoFinding(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2})
	w, reader := c.Workspace(), c.Workspace()
	rules := func() []string { return slices.Sorted(maps.Keys(FindingsOf(reader))) }
	acctest.Equal(t, rules(), []string{"warning config_servers_on_one_host", "warning few_members", "warning single_mongos"})

	var sets, members []string
	for _, set := range slices.Concat(c.Shards, []*sandbox.ReplicaSet{c.Config}) {
		hosts := HostsOf(set.Members[0], c.Set(set).Spare(), c.Set(set).Spare())
		if set == c.Config {
			// The rule goes by names, and loopback has only this other one.
			hosts[2] = strings.Replace(hosts[2], "127.0.0.1", "localhost", 1)
		} else {
			reporting := c.Set(set).Spare().Host
			members = append(members, Member(set.Name+"_reports", reporting, ReportingTag, "add = true", "shard = mongoshard_replica_set."+set.Name+".name"))
		}
		sets = append(sets, ReplicaSet(set.Name, hosts))
	}
	servers := strings.Join(sets, "")
	w.Apply(servers + members[0])
	acctest.Equal(t, rules(), []string{"warning partial_reporting_tag", "warning single_mongos"})
	w.Apply(servers + members[0] + members[1])

	router, err := c.SpareRouter(t.Context())
	acctest.Must(t, err)
	acctest.Must(t, router.Start(t.Context()))
	acctest.Eventually(t, "no finding is left", func() bool { return len(rules()) == 0 })
}
