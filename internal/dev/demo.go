package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/uuid"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

var demoRegions = []string{"DE", "FR", "US"}

// tour runs examples against the demo's cluster.
type tour struct {
	cluster *sandbox.Cluster
	cli     *sandbox.CLI
	dir     string
}

func demo(ctx context.Context, cluster *sandbox.Cluster, dir string) error {
	fmt.Println("Building the provider")
	cli, err := sandbox.NewCLI(ctx, dir, ".")
	if err != nil {
		return err
	}
	t := tour{cluster, cli, dir}
	for _, stop := range []func(context.Context) error{t.planPoorKey, t.adviseKey, t.applyExample, t.insertOrders, t.printPlacement, t.printChart, t.planAgain, t.writeReport} {
		if err := stop(ctx); err != nil {
			return err
		}
	}
	return nil
}

// open copies an example to the scratch folder and initialises it.
func (t tour) open(ctx context.Context, example string) error {
	dir := filepath.Join(t.dir, example)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(sandbox.Root(), "examples", example))); err != nil {
		return err
	}
	if output, err := t.cli.Command(ctx, dir, nil, "init").CombinedOutput(); err != nil {
		return fmt.Errorf("init: %w\n%s", err, output)
	}
	return nil
}

func (t tour) run(ctx context.Context, example string, args ...string) error {
	fmt.Printf("\nexamples/%s$ %s %s\n", example, filepath.Base(t.cli.Path), strings.Join(args, " "))
	return attached(t.cli.Command(ctx, filepath.Join(t.dir, example), []string{"MONGODB_URI=" + t.cluster.URI()}, args...))
}

// planPoorKey fails unless the plan does.
func (t tour) planPoorKey(ctx context.Context) error {
	if err := t.open(ctx, "poor-key"); err != nil {
		return err
	}
	err := t.run(ctx, "poor-key", "plan")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		return errors.Join(errors.New("the plan should have rejected the poor key"), err)
	}
	fmt.Println("\nThat key was rejected before anything was sent.")
	return nil
}

// adviseKey fills a collection in which a few customers have most of the invoices.
func (t tour) adviseKey(ctx context.Context) error {
	invoices := make([]bson.D, 8000)
	for i := range invoices {
		invoices[i] = bson.D{
			{Key: "customer_id", Value: fmt.Sprint("c", int(math.Pow(2000, rand.Float64())))},
			{Key: "issued_at", Value: time.Now().Add(time.Duration(i-len(invoices)) * time.Minute)},
			{Key: "status", Value: []string{"paid", "paid", "paid", "open"}[i%4]},
		}
	}
	fmt.Printf("\nInserting %d invoices, then asking which key they should have\n", len(invoices))
	if _, err := t.cluster.Client.Database("shop").Collection("invoices").InsertMany(ctx, invoices); err != nil {
		return err
	}
	if err := t.open(ctx, "key-advice"); err != nil {
		return err
	}
	return t.run(ctx, "key-advice", "plan")
}

func (t tour) applyExample(ctx context.Context) error {
	if err := t.open(ctx, "demo"); err != nil {
		return err
	}
	return t.run(ctx, "demo", "apply", "-auto-approve")
}

func (t tour) insertOrders(ctx context.Context) error {
	orders := make([]bson.D, 9000)
	for i := range orders {
		orders[i] = bson.D{{Key: "region", Value: demoRegions[i%len(demoRegions)]}, {Key: "customer_id", Value: uuid.NewString()}}
	}
	fmt.Printf("\nInserting %d orders, then counting them on each shard\n\n", len(orders))
	_, err := t.cluster.Client.Database("shop").Collection("orders").InsertMany(ctx, orders)
	return err
}

func (t tour) printPlacement(ctx context.Context) error {
	rows := []string{"shard\tzones\t" + strings.Join(demoRegions, "\t")}
	for _, shard := range t.cluster.Shards {
		var entry struct{ Tags []string }
		if err := t.cluster.Client.Database("config").Collection("shards").FindOne(ctx, bson.D{{Key: "_id", Value: shard.Name}}).Decode(&entry); err != nil {
			return err
		}
		row := shard.Name + "\t" + strings.Join(entry.Tags, ",")
		for _, region := range demoRegions {
			held, err := shard.Client.Database("shop").Collection("orders").CountDocuments(ctx, bson.D{{Key: "region", Value: region}})
			if err != nil {
				return err
			}
			row += fmt.Sprintf("\t%d", held)
		}
		rows = append(rows, row)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func (t tour) printChart(ctx context.Context) error {
	return t.run(ctx, "demo", "apply", "-refresh-only", "-auto-approve")
}

// writeReport puts the page where it outlives the cluster.
func (t tour) writeReport(ctx context.Context) error {
	page, err := t.cli.Command(ctx, filepath.Join(t.dir, "demo"), nil, "output", "-raw", "report").Output()
	if err != nil {
		return fmt.Errorf("reading the report: %w", err)
	}
	path := filepath.Join(sandbox.Root(), ".sandbox", "report.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		return err
	}
	fmt.Println("\nThe cluster's report, with pictures, is in", path)
	return nil
}

// planAgain fails if the plan has changes.
func (t tour) planAgain(ctx context.Context) error {
	return t.run(ctx, "demo", "plan", "-detailed-exitcode")
}
