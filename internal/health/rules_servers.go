package health

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// fullSet is the fewest members with data that keep a majority when one fails.
const fullSet = 3

func setName(s catalog.Set) string {
	if s.Shard == catalog.ConfigServers {
		return "the config servers"
	}
	return "the shard " + s.Shard
}

// readable notes each set that could not be read, and lists the others.
func readable(sets []catalog.Set, r *report) []catalog.Set {
	return slices.DeleteFunc(slices.Clone(sets), func(set catalog.Set) bool { return r.unchecked(setName(set), set.Err) })
}

// serverDown leaves it to the other rules to name the sets that could not be read.
func serverDown(s Survey, r *report) {
	if s.Outage != nil {
		r.add(Error, "mongos finds no primary on a shard, so whatever needs that shard fails (%s). Bring back a majority of its members.", s.Outage)
	}
	for _, set := range s.Sets {
		for _, member := range set.Members {
			if member.Status.Down {
				r.add(Warning, "%s of %s is down, so the set can bear one failure less. Bring it back, or replace it.", member.Host, setName(set))
			}
		}
	}
}

func fewMembers(s Survey, r *report) {
	for _, set := range readable(s.Sets, r) {
		withData := slices.DeleteFunc(slices.Clone(set.Members), func(m catalog.SetMember) bool { return m.Arbiter })
		if len(withData) < fullSet {
			r.add(Warning, "Only %d of the members of %s hold data, so one failure stops majority writes. Add members until there are %d.", len(withData), setName(set), fullSet)
		}
	}
}

func configServersOnOneHost(s Survey, r *report) {
	for _, set := range s.Sets {
		if set.Shard != catalog.ConfigServers || r.unchecked(setName(set), set.Err) {
			continue
		}
		machines := make(map[string]bool)
		for _, member := range set.Members {
			machine, _, _ := net.SplitHostPort(member.Host)
			machines[strings.ToLower(machine)] = true
		}
		if len(machines) == 1 {
			r.add(Warning, "Every config server is on %s, and losing that host loses the map of all sharded data. Put each on a host of its own.", join(sortedKeys(machines)))
		}
	}
}

func singleMongos(s Survey, r *report) {
	if !r.unchecked("the routers", s.Routers.Err) && len(s.Routers.Value) < 2 {
		r.add(Warning, "Only one mongos is live, and the cluster is out of reach whenever it is down. Run a second, and list both in connection strings.")
	}
}

func mixedVersions(s Survey, r *report) {
	r.unchecked("the routers", s.Routers.Err)
	servers := make(map[string]string)
	maps.Copy(servers, s.Routers.Value)
	for _, set := range readable(s.Sets, r) {
		maps.Copy(servers, set.Versions)
		for _, member := range set.Members {
			if set.Versions[member.Host] == "" {
				r.add(Unchecked, "Could not check %s of %s: it did not answer.", member.Host, setName(set))
			}
		}
	}
	byVersion := make(map[string][]string)
	for _, host := range sortedKeys(servers) {
		byVersion[servers[host]] = append(byVersion[servers[host]], host)
	}
	if len(byVersion) > 1 {
		var groups []string
		for _, version := range sortedKeys(byVersion) {
			groups = append(groups, fmt.Sprintf("%s (%s)", version, join(byVersion[version])))
		}
		r.add(Warning, "The servers run different releases: %s. Finish the upgrade: config servers, then shards, then routers.", join(groups))
	}
}

func partialReportingTag(s Survey, r *report) {
	shards := readable(slices.DeleteFunc(slices.Clone(s.Sets), func(set catalog.Set) bool {
		_, holdsData := s.Topology.Shard(set.Shard)
		return !holdsData
	}), r)
	reporting := make(map[string]bool)
	having := make(map[[2]string]bool)
	for _, set := range shards {
		for _, member := range set.Members {
			for name, value := range member.Tags {
				if tag := fmt.Sprintf("%s = %q", name, value); member.Discoverable() {
					having[[2]string{set.Shard, tag}] = true
					reporting[tag] = reporting[tag] || catalog.IsReporting(member)
				}
			}
		}
	}
	for _, tag := range sortedKeys(reporting) {
		var lacking []string
		for _, set := range shards {
			if reporting[tag] && !having[[2]string{set.Shard, tag}] {
				lacking = append(lacking, set.Shard)
			}
		}
		if len(lacking) > 0 {
			r.add(Warning, "No visible member of %s has the reporting tag %s, so a tagged read that reaches them fails. Tag one in each, with mongoshard_reporting_member.", join(lacking), tag)
		}
	}
}
