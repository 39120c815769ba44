package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// ShardReplicas is a shard's replica set, or why it could not be read.
type ShardReplicas struct {
	Shard string
	ReplicaSet
	Err error
}

// ConfigServers names the config servers wherever a shard's name picks a replica set.
const ConfigServers = "config"

// caughtUpLag allows for an idle set, whose clock moves only with its periodic no-op writes.
const caughtUpLag = 30 * time.Second

// The member states that can vote and keep up, as replSetGetStatus names them.
const (
	StatePrimary   = "PRIMARY"
	StateSecondary = "SECONDARY"
	StateArbiter   = "ARBITER"
)

// ReplicaSet is a replica set's configuration, with the status of each member.
type ReplicaSet struct {
	Name            string      `bson:"_id"`
	Version         int64       `bson:"version"`
	IsConfigServers bool        `bson:"configsvr"`
	Members         []SetMember `bson:"members"`
	Settings        struct {
		// ID is made when the set is initiated.
		ID          bson.ObjectID `bson:"replicaSetId"`
		SetSettings `bson:",inline"`
	} `bson:"settings"`

	// Document is the whole configuration, since a reconfig resets any field that it leaves out.
	Document bson.D
}

// SetSettings are the settings of a whole set that the provider changes.
type SetSettings struct {
	ElectionTimeoutMS int64 `bson:"electionTimeoutMillis"`
	Chaining          bool  `bson:"chainingAllowed"`
	// WriteConcerns maps each custom write concern to the number of values that it needs of each tag.
	WriteConcerns map[string]map[string]int `bson:"getLastErrorModes"`
}

// DefaultSetSettings are those of a set that was initiated with none.
var DefaultSetSettings = SetSettings{ElectionTimeoutMS: 10_000, Chaining: true}

// Equal reports whether the settings are the same.
func (s SetSettings) Equal(other SetSettings) bool {
	return s.ElectionTimeoutMS == other.ElectionTimeoutMS && s.Chaining == other.Chaining && maps.EqualFunc(s.WriteConcerns, other.WriteConcerns, maps.Equal)
}

// SetMember is one member of a replica set.
type SetMember struct {
	ID             int               `bson:"_id"`
	Host           string            `bson:"host"`
	Arbiter        bool              `bson:"arbiterOnly"`
	BuildsIndexes  *bool             `bson:"buildIndexes"`
	Horizons       map[string]string `bson:"horizons"`
	MemberSettings `bson:",inline"`
	Status         MemberStatus `bson:"-"`
}

// MemberSettings are the fields of a member that the provider changes.
type MemberSettings struct {
	Priority     float64           `bson:"priority"`
	Votes        int64             `bson:"votes"`
	Hidden       bool              `bson:"hidden"`
	DelaySeconds int64             `bson:"secondaryDelaySecs"`
	Tags         map[string]string `bson:"tags"`
	// Origin is the value of OriginTag, which is not among Tags.
	Origin string `bson:"-"`
}

// OriginTag holds what a resource is to restore, for as long as no state does.
const OriginTag = "mongoshard:origin"

// MemberStatus is how a member looks to the one that was asked.
type MemberStatus struct {
	State string
	// Down means that its last heartbeat failed, for the reason in Message.
	Down    bool
	Message string
	// Lag is how far it is behind the member that is furthest ahead.
	Lag time.Duration
}

// ParseReplicaSet joins the config of replSetGetConfig to the members' statuses, by member ID.
func ParseReplicaSet(config bson.Raw, statuses map[int]MemberStatus) (ReplicaSet, error) {
	var set ReplicaSet
	if err := bson.Unmarshal(config, &set); err != nil {
		return set, err
	}
	for i, member := range set.Members {
		set.Members[i].Status = statuses[member.ID]
		set.Members[i].Origin = member.Tags[OriginTag]
		delete(member.Tags, OriginTag)
	}
	err := bson.Unmarshal(config, &set.Document)
	return set, err
}

// Member finds a member by any spelling of its host.
func (s ReplicaSet) Member(host string) (SetMember, bool) {
	if i := s.IndexOf(host); i >= 0 {
		return s.Members[i], true
	}
	return SetMember{}, false
}

// IndexOf is a member's position, or -1.
func (s ReplicaSet) IndexOf(host string) int {
	return slices.IndexFunc(s.Members, func(m SetMember) bool { return SameHost(m.Host, host) })
}

// Hosts lists the members that pass every test.
func (s ReplicaSet) Hosts(tests ...func(SetMember) bool) []string {
	var hosts []string
	for _, member := range s.Members {
		if !slices.ContainsFunc(tests, func(passes func(SetMember) bool) bool { return !passes(member) }) {
			hosts = append(hosts, member.Host)
		}
	}
	return hosts
}

// Count counts the members that pass every test.
func (s ReplicaSet) Count(tests ...func(SetMember) bool) int { return len(s.Hosts(tests...)) }

// TagValues counts the different values that a tag has among the members that pass the test.
func (s ReplicaSet) TagValues(tag string, counts func(SetMember) bool) int {
	values := make(map[string]bool)
	for _, member := range s.Members {
		if value, tagged := member.Tags[tag]; tagged && counts(member) {
			values[value] = true
		}
	}
	return len(values)
}

// IsPrimary reports whether the member takes writes.
func (m SetMember) IsPrimary() bool { return m.Status.State == StatePrimary }

// IsVoter reports whether the member votes.
func (m SetMember) IsVoter() bool { return m.Votes > 0 }

// IsElectable reports whether the member can become the primary.
func (m SetMember) IsElectable() bool { return m.Priority > 0 }

// HoldsData is false for an arbiter.
func (m SetMember) HoldsData() bool { return !m.Arbiter }

// IsHealthy is false for a member that is down, syncing or recovering.
func (m SetMember) IsHealthy() bool {
	return slices.Contains([]string{StatePrimary, StateSecondary, StateArbiter}, m.Status.State)
}

// IsSyncing reports whether the member has yet to finish its first copy of the data.
func (m SetMember) IsSyncing() bool {
	return !m.Status.Down && slices.Contains([]string{"UNKNOWN", "STARTUP", "STARTUP2", "REMOVED"}, m.Status.State)
}

// Acknowledges reports whether a write can count on the member without waiting.
func (m SetMember) Acknowledges() bool { return m.HoldsData() && m.IsHealthy() && m.DelaySeconds == 0 }

// IsCaughtUp allows for the member's own delay.
func (m SetMember) IsCaughtUp() bool {
	return m.IsHealthy() && m.Status.Lag <= caughtUpLag+time.Duration(m.DelaySeconds)*time.Second
}

// Discoverable reports whether drivers and mongos learn of the member from its set.
func (s MemberSettings) Discoverable() bool { return !s.Hidden && s.DelaySeconds == 0 }

// Equal reports whether the settings are the same.
func (s MemberSettings) Equal(other MemberSettings) bool {
	return s.Priority == other.Priority && s.Votes == other.Votes && s.Hidden == other.Hidden &&
		s.DelaySeconds == other.DelaySeconds && maps.Equal(s.Tags, other.Tags) && s.Origin == other.Origin
}

func (s MemberSettings) String() string {
	return fmt.Sprintf("priority = %g, votes = %d, hidden = %t, delay_seconds = %d, tags = %s", s.Priority, s.Votes, s.Hidden, s.DelaySeconds, TagsText(s.Tags))
}

// TagsText writes tags as HCL, in order.
func TagsText(tags map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		pairs = append(pairs, fmt.Sprintf("%q = %q", name, tags[name]))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
