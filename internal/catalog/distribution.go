package catalog

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Distribution is how one collection lies over the shards.
type Distribution struct {
	// Shares has every shard, in name order.
	Shares []Share
	// Balanced is the balancer's own verdict.
	Balanced bool
}

// Share is one shard's part of a collection. Documents and Bytes leave out orphans.
type Share struct {
	Shard                    string
	Chunks, Jumbo, Misplaced int64
	Documents, Orphans       int64
	Bytes, Reclaimable       int64
}

// Total sums the shares.
func (d Distribution) Total() (total Share) {
	for _, share := range d.Shares {
		total.Jumbo += share.Jumbo
		total.Misplaced += share.Misplaced
		total.Bytes += share.Bytes
	}
	return total
}

// Left words what is outside its zone. It takes a shard's chunks to be equally full.
func (d Distribution) Left() string {
	var bytes int64
	for _, share := range d.Shares {
		bytes += share.Bytes / max(share.Chunks, 1) * share.Misplaced
	}
	return fmt.Sprintf("chunks outside their zone: %d, about %s", d.Total().Misplaced, wording.Bytes(bytes))
}

// Chart draws each shard's part of the bytes.
func (d Distribution) Chart() string {
	const width = 30
	total, nameWidth := max(d.Total().Bytes, 1), 0
	for _, share := range d.Shares {
		nameWidth = max(nameWidth, len(share.Shard))
	}
	var chart strings.Builder
	for _, share := range d.Shares {
		filled := int((share.Bytes*width + total/2) / total)
		fmt.Fprintf(&chart, "%-*s  %s%s %3d%%  %8s  documents: %s  chunks: %d\n", nameWidth, share.Shard,
			strings.Repeat("#", filled), strings.Repeat(".", width-filled), (share.Bytes*100+total/2)/total,
			wording.Bytes(share.Bytes), humanize.Comma(share.Documents), share.Chunks)
	}
	return chart.String()
}
