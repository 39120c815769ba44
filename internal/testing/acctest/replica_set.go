package acctest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// Set is one test's view of a replica set.
type Set struct {
	*sandbox.ReplicaSet
	cluster *Cluster
}

// StartSet gives the test a replica set of its own, named rs, that is no part of a cluster.
func StartSet(t testing.TB, size int) *Set {
	t.Helper()
	return StartSetWith(t, sandbox.Options{Members: size})
}

// StartSetWith is StartSet for one that is secured, or only booted.
func StartSetWith(t testing.TB, options sandbox.Options) *Set {
	t.Helper()
	own, err := sandbox.StartReplicaSet(t.Context(), t.TempDir(), "rs", options)
	Must(t, err)
	t.Cleanup(own.Stop)
	return Wrap(t, nil).Set(own)
}

// Set is a view of one of the cluster's replica sets.
func (c *Cluster) Set(set *sandbox.ReplicaSet) *Set { return &Set{set, c} }

// Workspace makes an initialised folder whose provider connects to the set.
func (s *Set) Workspace() *Workspace {
	s.cluster.t.Helper()
	w := s.cluster.Workspace()
	w.Env = []string{"MONGODB_URI=" + s.URI()}
	return w
}

// Spare starts a mongod that is ready to join the set.
func (s *Set) Spare() *sandbox.Process {
	s.cluster.t.Helper()
	spare, err := s.StartSpare(s.cluster.t.Context())
	Must(s.cluster.t, err)
	return spare
}

// Admin sends the primary a command in Extended JSON, which must succeed.
func (s *Set) Admin(command string) bson.Raw {
	s.cluster.t.Helper()
	var (
		reply bson.Raw
		err   error
	)
	// The client learns of an election only from a refused command.
	for range 2 {
		if reply, err = s.Client.Database("admin").RunCommand(context.Background(), s.cluster.Document(command)).Raw(); err == nil {
			return reply
		}
	}
	s.cluster.t.Fatalf("%s: %v", command, err)
	return nil
}

func (s *Set) config() bson.Raw {
	s.cluster.t.Helper()
	return s.Admin(`{"replSetGetConfig":1,"commitmentStatus":true}`).Lookup("config").Document()
}

// Version is the version of the set's configuration.
func (s *Set) Version() int64 {
	s.cluster.t.Helper()
	return s.config().Lookup("version").AsInt64()
}

// Config is the whole configuration as text, less its version and term.
func (s *Set) Config() string {
	s.cluster.t.Helper()
	elements, err := s.config().Elements()
	Must(s.cluster.t, err)
	var text strings.Builder
	for _, element := range elements {
		if element.Key() != "version" && element.Key() != "term" {
			fmt.Fprintln(&text, element)
		}
	}
	return text.String()
}

// Member is a member's settings, such as "priority:0.0 votes:1 hidden:true secondaryDelaySecs:0 tags:{}", or "" if there is none.
func (s *Set) Member(host string) string {
	s.cluster.t.Helper()
	var parts []string
	if member := s.entry(s.config(), "host", host); member != nil {
		for _, name := range []string{"priority", "votes", "hidden", "secondaryDelaySecs", "tags"} {
			parts = append(parts, name+":"+s.cluster.Text(member.Lookup(name)))
		}
	}
	return strings.Join(parts, " ")
}

// State is a member's state, such as SECONDARY, as the primary sees it.
func (s *Set) State(host string) string {
	s.cluster.t.Helper()
	return s.entry(s.Admin(`{"replSetGetStatus":1}`), "name", host).Lookup("stateStr").StringValue()
}

func (s *Set) entry(document bson.Raw, key, host string) bson.Raw {
	s.cluster.t.Helper()
	var members []bson.Raw
	Must(s.cluster.t, document.Lookup("members").Unmarshal(&members))
	if i := slices.IndexFunc(members, func(m bson.Raw) bool { return m.Lookup(key).StringValue() == host }); i >= 0 {
		return members[i]
	}
	return nil
}

// Roles sorts the members that the set started with into its primary and the others.
func (s *Set) Roles() (primary *sandbox.Process, others []*sandbox.Process) {
	s.cluster.t.Helper()
	s.config()
	host := s.Admin(`{"hello":1}`).Lookup("primary").StringValue()
	i := slices.IndexFunc(s.Members, func(m *sandbox.Process) bool { return m.Host == host })
	return s.Members[i], slices.Delete(slices.Clone(s.Members), i, i+1)
}

// Reconfigure changes the configuration as a DBA would. fields, in Extended JSON,
// go into the member with that host, which is added if need be, or for "" into settings.
func (s *Set) Reconfigure(host, fields string) {
	s.cluster.t.Helper()
	type member struct {
		ID   int            `bson:"_id"`
		Host string         `bson:"host"`
		Rest map[string]any `bson:",inline"`
	}
	var config struct {
		Version  int            `bson:"version"`
		Members  []member       `bson:"members"`
		Settings map[string]any `bson:"settings"`
		Rest     map[string]any `bson:",inline"`
	}
	Must(s.cluster.t, bson.Unmarshal(s.config(), &config))
	config.Version++
	changed := config.Settings
	if i := slices.IndexFunc(config.Members, func(m member) bool { return m.Host == host }); i >= 0 {
		changed = config.Members[i].Rest
	} else if host != "" {
		changed = make(map[string]any)
		config.Members = append(config.Members, member{ID: config.Members[len(config.Members)-1].ID + 1, Host: host, Rest: changed})
	}
	for _, field := range s.cluster.Document(fields) {
		changed[field.Key] = field.Value
	}
	Must(s.cluster.t, s.Client.Database("admin").RunCommand(context.Background(), bson.D{{Key: "replSetReconfig", Value: config}}).Err())
}

// Connect opens a client that is closed when the test ends.
func Connect(t testing.TB, clientOptions *options.ClientOptions) *mongo.Client {
	t.Helper()
	client, err := mongo.Connect(clientOptions)
	Must(t, err)
	t.Cleanup(func() { Must(t, client.Disconnect(context.Background())) })
	return client
}
