package sandbox

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// ReplicaSet is a shard or the config servers.
type ReplicaSet struct {
	Name    string
	Members []*Process
	// Client is connected to the set itself, not through mongos.
	Client *mongo.Client
}

// Seed is the set as addShard takes it: "name/host:port,host:port".
func (s *ReplicaSet) Seed() string { return s.Name + "/" + s.hosts() }

// URI reaches the set without mongos.
func (s *ReplicaSet) URI() string { return "mongodb://" + s.hosts() + "/?replicaSet=" + s.Name }

func (s *ReplicaSet) hosts() string {
	hosts := make([]string, len(s.Members))
	for i, member := range s.Members {
		hosts[i] = member.Host
	}
	return strings.Join(hosts, ",")
}

func (s *ReplicaSet) start(ctx context.Context, dir string, size int, args ...string) error {
	members := make([]bson.D, size)
	for i := range members {
		data := filepath.Join(dir, s.Name+"-"+strconv.Itoa(i))
		member, err := newProcess(ctx, "mongod", data,
			append([]string{"--replSet", s.Name, "--dbpath", data, "--wiredTigerCacheSizeGB", "0.25", "--oplogSize", "990"}, args...)...)
		if err != nil {
			return err
		}
		s.Members = append(s.Members, member)
		if err := member.Start(ctx); err != nil {
			return err
		}
		members[i] = bson.D{{Key: "_id", Value: i}, {Key: "host", Value: member.Host}}
	}
	if err := s.initiate(ctx, members); err != nil {
		return err
	}
	var err error
	if s.Client, err = mongo.Connect(options.Client().ApplyURI(s.URI())); err != nil {
		return err
	}
	return poll(ctx, func() error { return s.Client.Ping(ctx, nil) })
}

func (s *ReplicaSet) initiate(ctx context.Context, members []bson.D) (err error) {
	first, err := mongo.Connect(options.Client().SetHosts([]string{s.Members[0].Host}).SetDirect(true))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, first.Disconnect(ctx)) }()
	admin := first.Database("admin")
	config := bson.D{{Key: "_id", Value: s.Name}, {Key: "members", Value: members}}
	if err := admin.RunCommand(ctx, bson.D{{Key: "replSetInitiate", Value: config}}).Err(); err != nil {
		return err
	}
	// Left alone, a set of several members waits ten seconds for its first election.
	return poll(ctx, func() error { return admin.RunCommand(ctx, bson.D{{Key: "replSetStepUp", Value: 1}}).Err() })
}

func (s *ReplicaSet) stop() {
	disconnect(s.Client)
	for _, member := range s.Members {
		member.Kill()
	}
}
