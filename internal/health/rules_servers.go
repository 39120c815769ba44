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
	for _, shard := range s.Down {
		r.about(shard, Error, "The shard %s has no primary, so whatever needs it fails. Unless it is in an election, bring back a majority of its members.", shard)
	}
	if s.Outage != nil {
		r.add(Error, "mongos finds no primary on a shard, so whatever needs that shard fails (%s). Bring back a majority of its members.", s.Outage)
	}
	for _, set := range s.Sets {
		for _, member := range set.Members {
			if member.Status.Down {
				r.about(set.Shard, Warning, "%s of %s is down, so the set can bear one failure less. Bring it back, or replace it.", member.Host, setName(set))
			}
		}
	}
}

// lockedShard is no error, as a backup does this on purpose.
func lockedShard(s Survey, r *report) {
	r.unchecked("the running operations", s.Activity.Err)
	for _, shard := range s.Activity.Value.Locked {
		r.about(shard, Warning, "The shard %s is locked with fsyncLock, so every write to it waits. Unless a backup is running, run db.fsyncUnlock() on its primary.", shard)
	}
}

func fewMembers(s Survey, r *report) {
	for _, set := range readable(s.Sets, r) {
		withData := slices.DeleteFunc(slices.Clone(set.Members), func(m catalog.SetMember) bool { return m.Arbiter })
		if len(withData) < fullSet {
			r.about(set.Shard, Warning, "Only %d of the members of %s hold data, so one failure stops majority writes. Give its mongoshard_replica_set %d such members.", len(withData), setName(set), fullSet)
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
	servers := s.releases()
	for _, set := range readable(s.Sets, r) {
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

// releases maps each server that answered to its release.
func (s *Survey) releases() map[string]string {
	servers := make(map[string]string)
	maps.Copy(servers, s.Routers.Value)
	for _, set := range s.Sets {
		maps.Copy(servers, set.Versions)
	}
	return servers
}

// fcvBehind waits until every server has been upgraded.
func fcvBehind(s Survey, r *report) {
	var series []string
	for _, release := range s.releases() {
		parts := strings.SplitN(release, ".", 3)
		series = append(series, strings.Join(parts[:min(len(parts), 2)], "."))
	}
	if series = slices.Compact(series); !r.unchecked("the feature compatibility version", s.FCV.Err) && len(series) == 1 && series[0] != s.FCV.Value {
		r.add(Warning, "The servers run %s, but the feature compatibility version is %s, which keeps newer features off and bars the next upgrade. "+
			"Once you will not go back, set version = %[1]q and change_from = %[2]q on mongoshard_feature_compatibility.", series[0], s.FCV.Value)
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
