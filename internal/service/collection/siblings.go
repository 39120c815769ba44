package collection

import (
	"slices"
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
)

// siblings is where a collection and its indexes meet in one run. Each declares itself
// before it reads the others, so whichever is planned second sees the first.
type siblings struct {
	mutex    sync.Mutex
	declared declared
}

func siblingsOn(run *lifecycle.Run, namespace keyspace.Namespace) *siblings {
	return lifecycle.Shared(run, "resources of "+namespace.String(), new(siblings))
}

func (s *siblings) declareCollection(spec collectionSpec) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.declared.Collection = &spec
}

func (s *siblings) declareIndex(index catalog.Index) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.declared.Indexes = append(s.declared.Indexes, index)
}

func (s *siblings) release(index catalog.Index, expiries []catalog.Expiry) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.declared.Released, s.declared.Expiries = append(s.declared.Released, index), append(s.declared.Expiries, expiries...)
}

func (s *siblings) read() declared {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return declared{s.declared.Collection, slices.Clone(s.declared.Indexes), slices.Clone(s.declared.Released), slices.Clone(s.declared.Expiries)}
}
