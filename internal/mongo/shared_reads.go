package mongo

import (
	"context"
	"sync"
	"sync/atomic"

	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/singleflight"
)

// fewLookUps is how many entries of a list are read one by one, before the whole list is cheaper.
const fewLookUps = 3

// SharedReads lets the refreshes of one run, or the parts of one data source or preview, ask the cluster each thing once.
// Its answers age, so nothing that decides on a write may use it.
type SharedReads struct {
	reading singleflight.Group
	answers sync.Map
	lookUps sync.Map // of *atomic.Int64, by list
}

type sharedReadsKey struct{}

// Join has the reads under the context share their answers.
func (s *SharedReads) Join(ctx context.Context) context.Context {
	return context.WithValue(ctx, sharedReadsKey{}, s)
}

// share calls read once for each name, or every time outside Join. The answer must not be changed.
func share[T any](ctx context.Context, name string, read func(context.Context) (T, error)) (T, error) {
	s, joined := ctx.Value(sharedReadsKey{}).(*SharedReads)
	if !joined {
		return read(ctx)
	}
	answer, err, _ := s.reading.Do(name, func() (any, error) {
		if kept, found := s.answers.Load(name); found {
			return kept, nil
		}
		answer, err := read(ctx)
		if err == nil {
			s.answers.Store(name, answer)
		}
		return answer, err
	})
	return answer.(T), err
}

// named is an entry of a list that the cluster keeps.
type named interface{ name() string }

// lookUp gives a list's entries that have one of the names. read gives them all for no names.
func lookUp[T named](ctx context.Context, list string, names []string, read func(context.Context, []string) ([]T, error)) (found []T, _ error) {
	s, joined := ctx.Value(sharedReadsKey{}).(*SharedReads)
	if !joined || s.countLookUp(list) <= fewLookUps {
		return read(ctx, names)
	}
	byName, err := share(ctx, list, func(ctx context.Context) (map[string][]T, error) {
		entries, err := read(ctx, nil)
		byName := make(map[string][]T, len(entries))
		for _, entry := range entries {
			byName[entry.name()] = append(byName[entry.name()], entry)
		}
		return byName, err
	})
	for _, name := range names {
		found = append(found, byName[name]...)
	}
	return found, err
}

func (s *SharedReads) countLookUp(list string) int64 {
	count, _ := s.lookUps.LoadOrStore(list, new(atomic.Int64))
	return count.(*atomic.Int64).Add(1)
}

// oneOf matches the documents whose field is one of the names or, for none, all documents.
func oneOf(field string, names []string) bson.D {
	switch len(names) {
	case 0:
		return bson.D{}
	case 1:
		return Doc(field, names[0]) // Only this form spares listCollections a look at every collection.
	}
	return Doc(field, Doc("$in", names))
}
