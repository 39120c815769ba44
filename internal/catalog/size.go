package catalog

import (
	"fmt"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Size is how much a collection or a database holds. The zero value is unknown.
type Size struct{ Documents, Bytes, IndexBytes int64 }

func (s Size) String() string {
	if s.Documents == 0 {
		return "size unknown"
	}
	return fmt.Sprintf("%s, %s", wording.Count(int(s.Documents), "document"), wording.Bytes(s.Bytes))
}

// Storage is the size of some files, and how much of it is Free for reuse.
type Storage struct{ Bytes, Free int64 }
