package plan

// ServersJoin means that the cluster gains a member or a shard.
const ServersJoin Fact = "servers join"

// SetInitiated means that the replica set has a configuration and a primary.
func SetInitiated(name string) Fact { return Fact("replica set " + name) }

// MembersChange means that the replica set gains or loses members, or that their settings change.
func MembersChange(name string) Fact { return Fact("members of " + name) }
