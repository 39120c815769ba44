package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

// withCluster gives work a three-shard cluster and a scratch folder, and removes both afterwards.
func withCluster(ctx context.Context, work func(ctx context.Context, cluster *sandbox.Cluster, dir string) error) error {
	parent := filepath.Join(sandbox.Root(), ".sandbox")
	if err := os.MkdirAll(parent, 0o750); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return err
	}
	fmt.Println("Starting a three-shard cluster on loopback")
	cluster, err := sandbox.Start(ctx, dir, sandbox.Options{Shards: 3})
	if err != nil {
		return err
	}
	return errors.Join(work(ctx, cluster, dir), cluster.Stop(), os.RemoveAll(dir))
}

func serve(ctx context.Context, cluster *sandbox.Cluster, _ string) error {
	fmt.Printf("\n  export MONGODB_URI=%s\n\nThe shards are shard0, shard1 and shard2. Ctrl-C stops the cluster and deletes its data.\n", cluster.URI())
	<-ctx.Done()
	return nil
}
