package sandbox

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"golang.org/x/sync/errgroup"
)

// ReplicaSet is a shard, the config servers or a set on its own.
type ReplicaSet struct {
	Name    string
	Members []*Process
	// Client is connected to the set itself, not through mongos.
	Client *mongo.Client
	// Security is nil unless the set is secured.
	Security *Security

	dir    string
	args   []string
	spares []*Process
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

// StartReplicaSet runs a replica set that is no part of a cluster, with its files in a new folder under parent.
// Of the options, those for shards have no effect.
func StartReplicaSet(ctx context.Context, parent, name string, wanted Options) (*ReplicaSet, error) {
	dir, err := prepare(ctx, parent)
	if err != nil {
		return nil, err
	}
	security, err := newSecurity(dir, wanted)
	if err != nil {
		return nil, err
	}
	s := &ReplicaSet{Name: name}
	if err := s.start(ctx, dir, max(wanted.Members, 1), wanted.Booted, security); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// StartSpare runs a mongod that is ready to join the set, and is stopped with it.
func (s *ReplicaSet) StartSpare(ctx context.Context) (*Process, error) {
	spare, err := s.newMongod(ctx)
	if err != nil {
		return nil, err
	}
	s.spares = append(s.spares, spare)
	return spare, spare.Start(ctx)
}

func (s *ReplicaSet) newMongod(ctx context.Context) (*Process, error) {
	data := filepath.Join(s.dir, s.Name+"-"+strconv.Itoa(len(s.Members)+len(s.spares)))
	return newProcess(ctx, "mongod", data,
		append([]string{"--replSet", s.Name, "--dbpath", data, "--wiredTigerCacheSizeGB", "0.25", "--oplogSize", "990"}, s.args...)...)
}

func (s *ReplicaSet) start(ctx context.Context, dir string, size int, booted bool, security *Security, args ...string) (err error) {
	s.dir, s.Security, s.args = dir, security, append(security.serverArgs(), args...)
	members := make([]bson.D, size)
	for i := range members {
		member, err := s.newMongod(ctx)
		if err != nil {
			return err
		}
		s.Members = append(s.Members, member)
		members[i] = bson.D{{Key: "_id", Value: i}, {Key: "host", Value: member.Host}}
	}
	var starting errgroup.Group
	for _, member := range s.Members {
		starting.Go(func() error { return member.Start(ctx) })
	}
	if err := starting.Wait(); err != nil {
		return err
	}
	if !booted {
		if err := s.initiate(ctx, members, security); err != nil {
			return err
		}
	}
	if s.Client, err = security.connect(s.URI()); err != nil || booted {
		return err
	}
	return poll(ctx, func() error { return s.checkReady(ctx) })
}

// checkReady fails until the primary sees every other member as a secondary.
func (s *ReplicaSet) checkReady(ctx context.Context) error {
	var status struct {
		Members []struct {
			Name  string `bson:"name"`
			State string `bson:"stateStr"`
		}
	}
	if err := s.Client.Database("admin").RunCommand(ctx, bson.D{{Key: "replSetGetStatus", Value: 1}}).Decode(&status); err != nil {
		return err
	}
	for _, member := range status.Members {
		if member.State != "PRIMARY" && member.State != "SECONDARY" {
			return fmt.Errorf("%s of %s is still in %s", member.Name, s.Name, member.State)
		}
	}
	return nil
}

func (s *ReplicaSet) initiate(ctx context.Context, members []bson.D, security *Security) (err error) {
	first, err := security.connect(s.Members[0].URI())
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

// Stop ends every process of the set.
func (s *ReplicaSet) Stop() {
	disconnect(s.Client)
	for _, member := range slices.Concat(s.Members, s.spares) {
		member.Kill()
	}
}
