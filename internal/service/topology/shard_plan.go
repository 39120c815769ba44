package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// Seed names a replica set and some of its members.
type Seed struct {
	Set   string
	Hosts []string
}

// ParseSeed reads "set/host:port,host:port".
func ParseSeed(text string) (Seed, error) {
	set, hosts, _ := strings.Cut(text, "/")
	seed := Seed{Set: strings.TrimSpace(set)}
	for host := range strings.SplitSeq(hosts, ",") {
		seed.Hosts = append(seed.Hosts, strings.ToLower(strings.TrimSpace(host)))
	}
	if seed.Set == "" || slices.Contains(seed.Hosts, "") || strings.ContainsAny(hosts, "/@?") {
		// The text is left out: it may be a URI with a password.
		return seed, fmt.Errorf("write the replica set's name, a slash, then one or more members, as in %q", "shard3/db7:27017,db8:27017")
	}
	return seed, nil
}

func (s Seed) String() string { return s.Set + "/" + strings.Join(s.Hosts, ",") }

// shardSpec is a shard that should be part of the cluster.
type shardSpec struct {
	Name string
	Seed Seed
}

// planAddShard plans to add a replica set as a shard.
func planAddShard(wanted shardSpec, now catalog.Topology) (plan.Plan, error) {
	var p plan.Plan
	for _, shard := range now {
		switch sameName, sameSet := shard.Name == wanted.Name, shard.Set() == wanted.Seed.Set; {
		case sameName && sameSet:
			return p, nil
		case sameName:
			return p, plan.Refuse("hosts", "The shard "+wanted.Name+" is another replica set",
				"It is %s. Give that in hosts, or add %s under another name and drain this one.", shard.Host, wanted.Seed.Set)
		case sameSet:
			return p, plan.Refuse("name", "The replica set "+wanted.Seed.Set+" is already a shard",
				"Its name is %q, and a shard cannot be renamed. Write name = %[1]q.", shard.Name)
		}
	}
	step := plan.Admin("add the shard "+wanted.Name, plan.Field("addShard", wanted.Seed.String()), plan.Field("name", wanted.Name))
	if len(now) > 0 {
		step = step.WithWarning("Data will move to the new shard "+wanted.Name, "The balancer gives it a share of all sharded data that no zone holds elsewhere.")
	}
	p.Then(step)
	p.Changes = []plan.Fact{plan.ZonesChange, plan.ServersJoin}
	return p, nil
}

// planKeepShard plans nothing, and says so.
func planKeepShard(name string, now catalog.Topology) (plan.Plan, error) {
	var p plan.Plan
	if _, exists := now.Shard(name); exists {
		p.Warn("The shard "+name+" stays in the cluster", `Terraform stops managing it, and it keeps its data. To remove it, first apply on_destroy = "drain".`)
	}
	return p, nil
}

// notInitiated is nil unless a member says so itself. One that the provider cannot reach may still be in mongos's reach.
func notInitiated(seed Seed, member catalog.Candidate) *plan.Refusal {
	if !member.AwaitsSet {
		return nil
	}
	return plan.Refuse("hosts", "The replica set "+seed.Set+" is not initiated",
		"%s is in no set yet. Initiate it with mongoshard_replica_set, and write hosts = mongoshard_replica_set.<name>.hosts so that that comes first.", seed.Hosts[0]).Until(plan.SetInitiated(seed.Set))
}
