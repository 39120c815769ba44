package mongo

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// readers is how many reads of one observation run at once.
const readers = 8

// InParallel gives the results in the order of the items. A failure ends the other reads.
func InParallel[Item, Result any](ctx context.Context, items []Item, read func(context.Context, Item) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = read(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}

// Together is inParallel for reads that each keep their own result.
func Together(ctx context.Context, reads ...func(context.Context) error) error {
	_, err := InParallel(ctx, reads, func(ctx context.Context, read func(context.Context) error) (struct{}, error) {
		return struct{}{}, read(ctx)
	})
	return err
}

// Into has a read keep its result in target.
func Into[T any](target *T, read func(context.Context) (T, error)) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		*target, err = read(ctx)
		return err
	}
}

// EachOf gives what could be read, with the error of the first item that could not.
// It gives up once a server stays out of reach, which every item would wait for in turn.
func EachOf[K comparable, V any](ctx context.Context, items []K, read func(context.Context, K) (V, error)) (map[K]V, error) {
	type outcome struct {
		value V
		err   error
	}
	outcomes, first := InParallel(ctx, items, func(ctx context.Context, item K) (outcome, error) {
		value, err := read(ctx, item)
		if IsTransient(err) {
			return outcome{err: err}, err
		}
		return outcome{value, err}, nil
	})
	results := make(map[K]V, len(items))
	for i, item := range items {
		if outcomes[i].err == nil {
			results[item] = outcomes[i].value
		} else if first == nil {
			first = outcomes[i].err
		}
	}
	return results, first
}

// FinishAll runs reads that note their own failures. Servers that are out of reach share one wait.
func FinishAll(reads ...func()) {
	var group sync.WaitGroup
	for _, read := range reads {
		group.Go(read)
	}
	group.Wait()
}

// AllAtOnce is finishAll with one read for each item.
func AllAtOnce[Item, Result any](items []Item, read func(Item) Result) []Result {
	results, reads := make([]Result, len(items)), make([]func(), len(items))
	for i, item := range items {
		reads[i] = func() { results[i] = read(item) }
	}
	FinishAll(reads...)
	return results
}
