package cluster

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

func together(reads ...func()) {
	var group sync.WaitGroup
	for _, read := range reads {
		group.Go(read)
	}
	group.Wait()
}

// eachOf reads many things, a few at a time. It goes on after a failure, and
// gives the results of the others with the error of the first item that failed.
func eachOf[K comparable, V any](items []K, read func(K) (V, error)) (map[K]V, error) {
	values, errs := make([]V, len(items)), make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i, item := range items {
		group.Go(func() error {
			values[i], errs[i] = read(item)
			return nil
		})
	}
	first := group.Wait()
	results := make(map[K]V, len(items))
	for i, item := range items {
		if errs[i] == nil {
			results[item] = values[i]
		} else if first == nil {
			first = errs[i]
		}
	}
	return results, first
}
