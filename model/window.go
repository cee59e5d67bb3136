package model

import (
	"cmp"
	"slices"
)

// frameTokens is how many tokens of a window are not text: [CLS] and [SEP].
const frameTokens = 2

// A window is a stretch of one text, short enough for a graph to read.
type window struct {
	text int // which one
	ids  []int64
}

// cut divides each text evenly into the fewest windows of at most size tokens.
// Even parts leave no scrap at the end to be judged without its context.
func cut(texts [][]int64, size int) []window {
	windows := make([]window, 0, len(texts))
	for text, ids := range texts {
		n := (len(ids) + size - 1) / size
		for i := range n {
			windows = append(windows, window{text, ids[i*len(ids)/n : (i+1)*len(ids)/n]})
		}
	}
	return windows
}

// batches groups windows of like length, longest first, so that a padded group
// has at most budget tokens. A window over the budget goes alone.
func batches(windows []window, budget int) [][]window {
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(len(b.ids), len(a.ids)) })
	var groups [][]window
	for len(windows) > 0 {
		n := min(max(1, budget/(len(windows[0].ids)+frameTokens)), len(windows))
		groups, windows = append(groups, windows[:n]), windows[n:]
	}
	return groups
}

// pad frames each window of a batch, and lays them out as rows of the first's width.
func pad(batch []window, first, last int64) (ids, mask []int64) {
	width := len(batch[0].ids) + frameTokens
	ids, mask = make([]int64, len(batch)*width), make([]int64, len(batch)*width)
	for i, w := range batch {
		row := ids[i*width:]
		row[0], row[len(w.ids)+1] = first, last
		copy(row[1:], w.ids)
		for j := range len(w.ids) + frameTokens {
			mask[i*width+j] = 1
		}
	}
	return ids, mask
}
