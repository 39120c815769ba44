package keycheck

import (
	"cmp"
	"slices"
)

// ranking numbers the distinct values of some rows from zero, in their order.
// Whole numbers let the many candidates of one sample be sorted by counting.
type ranking struct {
	ranks    []int32
	distinct int
}

func rankingOf[T any](items []T, compare func(a, b T) int) ranking {
	rows := everyRow(len(items))
	byItem := func(a, b int) int { return compare(items[a], items[b]) }
	slices.SortFunc(rows, byItem)
	return rankSorted(rows, func(a, b int) bool { return byItem(a, b) == 0 })
}

// rankSorted ranks rows that are in order.
func rankSorted(sorted []int, same func(a, b int) bool) ranking {
	r := ranking{ranks: make([]int32, len(sorted))}
	for i, row := range sorted {
		if i == 0 || !same(sorted[i-1], row) {
			r.distinct++
		}
		r.ranks[row] = int32(r.distinct - 1)
	}
	return r
}

func everyRow(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// counts is the number of rows with each value.
func (r ranking) counts() []int {
	counts := make([]int, r.distinct)
	for _, rank := range r.ranks {
		counts[rank]++
	}
	return counts
}

// sorted puts all rows in order. Ties keep the order that they have in rows, if that is given.
func (r ranking) sorted(rows []int) []int {
	if rows == nil {
		rows = everyRow(len(r.ranks))
	}
	next, start := r.counts(), 0
	for rank, n := range next {
		next[rank], start = start, start+n
	}
	sorted := make([]int, len(rows))
	for _, row := range rows {
		sorted[next[r.ranks[row]]] = row
		next[r.ranks[row]]++
	}
	return sorted
}

// then breaks r's ties by another ranking.
func (r ranking) then(other ranking) ranking {
	return rankSorted(r.sorted(other.sorted(nil)), func(a, b int) bool { return r.ranks[a] == r.ranks[b] && other.ranks[a] == other.ranks[b] })
}

// among ranks only some rows, which are given in rising order.
func (r ranking) among(rows []int) ranking {
	if len(rows) == len(r.ranks) {
		return r
	}
	ranks := make([]int32, len(rows))
	for i, row := range rows {
		ranks[i] = r.ranks[row]
	}
	return rankingOf(ranks, cmp.Compare)
}

// places gives each row its position in sorted order, and ties their mean position.
func (r ranking) places() []float64 {
	middles, start := make([]float64, r.distinct), 0
	for rank, n := range r.counts() {
		middles[rank], start = float64(start)+float64(n-1)/2, start+n
	}
	places := make([]float64, len(r.ranks))
	for row, rank := range r.ranks {
		places[row] = middles[rank]
	}
	return places
}
