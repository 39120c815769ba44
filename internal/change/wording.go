package change

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Size is how much a collection or a database holds. The zero value is unknown.
type Size struct{ Documents, Bytes, IndexBytes int64 }

func (s Size) String() string {
	if s.Documents == 0 {
		return "size unknown"
	}
	return fmt.Sprintf("%s, %s", count(int(s.Documents), "document"), bytesText(s.Bytes))
}

func bytesText(n int64) string { return humanize.IBytes(uint64(max(n, 0))) }

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// list names the first few items, so that a message stays readable.
func list(items []string) string {
	const shown = 5
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
