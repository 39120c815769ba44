package keycheck

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// Forecast is how a key would do, from a replay of the sample on a model of the cluster.
type Forecast struct {
	Shards int
	// BusiestWriteShare is nil if the order of insertion is unknown.
	BusiestWriteShare *float64
	BusiestDataShare  float64
	LargestValueBytes int64
	// SingleShardQueryShare is nil if no query is known.
	SingleShardQueryShare *float64
	// These are how much of the cluster is unused when its busiest shard is at its limit.
	idleForData, idleForWrites float64
}

func (f Forecast) String() string {
	text := fmt.Sprintf("the busiest of %s holds %s of the data", count(f.Shards, "shard"), percent(f.BusiestDataShare))
	if f.BusiestWriteShare != nil {
		text += " and takes " + percent(*f.BusiestWriteShare) + " of the writes"
	}
	if f.SingleShardQueryShare != nil {
		text += "; " + percent(*f.SingleShardQueryShare) + " of the queries reach one shard"
	}
	return text
}

// forecast is nil unless the sample tells about each of key's fields.
func (j *judge) forecast(key keyspace.Key) *Forecast {
	values := j.values(key)
	if values == nil {
		return nil
	}
	// One shard takes everything under any key, so the model looks ahead to a second.
	f := &Forecast{Shards: max(j.shards(), 2), LargestValueBytes: j.tally(key).largestBytes}
	sizes := values.counts()
	f.BusiestDataShare = busiestShare(sizes, pack(sizes, f.Shards))
	f.idleForData = f.idleShare(f.BusiestDataShare, sum(sizes))

	old, fresh := slices.Clone(sizes), make([]int, len(sizes))
	for row, isNew := range j.newest {
		if isNew {
			old[values.ranks[row]]--
			fresh[values.ranks[row]]++
		}
	}
	owners := balance(old, j.chunks(f.Shards), f.Shards)
	if j.newest != nil {
		f.BusiestWriteShare = new(busiestShare(fresh, owners))
		f.idleForWrites = f.idleShare(*f.BusiestWriteShare, sum(fresh))
	}

	// together[n] is the share of the documents whose first n key fields lead to one shard.
	together := map[int]float64{0: 0, len(key): 1}
	share := meanOver(j.queries, func(query Query) float64 {
		n := j.matched(query, key)
		if _, known := together[n]; !known {
			together[n] = shareOnOneShard(j.values(key[:n]).ranking, values.ranking, owners)
		}
		return together[n]
	})
	if share != nil {
		f.SingleShardQueryShare = new(rounded(*share))
	}
	return f
}

// idleShare allows for the chance that is in a share of so many rows.
func (f Forecast) idleShare(busiest float64, rows int) float64 {
	even := 1 / float64(f.Shards)
	chance := 4 * math.Sqrt(even*(1-even)/float64(rows))
	return max(0, 1-(even+chance)/busiest)
}

// chunks is how many the balancer would cut the collection into: a whole number for each shard.
func (j *judge) chunks(shards int) int {
	chunkSize := cmp.Or(j.ChunkSizeBytes, catalog.DefaultChunkSizeMB<<20)
	return shards * max(int(j.Now.Contents.Size.Bytes/chunkSize)/shards, 1)
}

// balance cuts a key's values, which have the given sizes, into about even chunks,
// and gives each value's shard. A value of no size goes with the one below it.
func balance(sizes []int, chunks, shards int) (owners []int) {
	total := sum(sizes)
	chunkOf, chunkSizes := make([]int, len(sizes)), []int{0}
	below, slot := 0, 0
	for value, size := range sizes {
		// A value belongs where its middle is, and one that would fill a chunk has its own.
		at := (2*below + size) * chunks / (2 * total)
		last := len(chunkSizes) - 1
		if size > 0 && chunkSizes[last] > 0 && (at > slot || size*chunks >= total) {
			chunkSizes, last = append(chunkSizes, 0), last+1
		}
		if size > 0 {
			slot = at
		}
		chunkOf[value], chunkSizes[last], below = last, chunkSizes[last]+size, below+size
	}
	shardOf := pack(chunkSizes, shards)
	for value, chunk := range chunkOf {
		chunkOf[value] = shardOf[chunk]
	}
	return chunkOf
}

// pack gives each piece, the largest first, to the shard that then holds least.
func pack(sizes []int, shards int) (owners []int) {
	largest := slices.Max(sizes)
	bySize := ranking{ranks: make([]int32, len(sizes)), distinct: largest + 1}
	for piece, size := range sizes {
		bySize.ranks[piece] = int32(largest - size)
	}
	owners, held := make([]int, len(sizes)), make([]int, shards)
	for _, piece := range bySize.sorted(nil) {
		owners[piece] = slices.Index(held, slices.Min(held))
		held[owners[piece]] += sizes[piece]
	}
	return owners
}

func busiestShare(sizes, owners []int) float64 {
	held := make([]int, slices.Max(owners)+1)
	for piece, size := range sizes {
		held[owners[piece]] += size
	}
	return rounded(float64(slices.Max(held)) / float64(sum(sizes)))
}

// shareOnOneShard is the share of the rows whose value of a key's prefix lies on one shard alone.
func shareOnOneShard(prefix, key ranking, owners []int) float64 {
	someOwner, divided := make([]int, prefix.distinct), make([]bool, prefix.distinct)
	for row, value := range prefix.ranks {
		someOwner[value] = owners[key.ranks[row]]
	}
	for row, value := range prefix.ranks {
		divided[value] = divided[value] || someOwner[value] != owners[key.ranks[row]]
	}
	together := 0
	for value, rows := range prefix.counts() {
		if !divided[value] {
			together += rows
		}
	}
	return float64(together) / float64(len(prefix.ranks))
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// rounded keeps the digits of a share that a sample can vouch for.
func rounded(share float64) float64 { return math.Round(share*1000) / 1000 }
