package model

// frameTokens is how many tokens of a window are not text: [CLS] and [SEP].
const frameTokens = 2

// A window is the token ids of a stretch of text, short enough for a graph to read.
type window []int64

// width is how many tokens a graph reads for w.
func (w window) width() int { return len(w) + frameTokens }

// cut divides a text evenly into the fewest windows of at most size tokens.
// Even parts leave no scrap at the end to be judged without its context.
func cut(ids []int64, size int) []window {
	windows := make([]window, (len(ids)+size-1)/size)
	for i := range windows {
		windows[i] = ids[i*len(ids)/len(windows) : (i+1)*len(ids)/len(windows)]
	}
	return windows
}

// pad frames each window of a batch, and lays them out as rows of the first's width.
func pad(batch []window, first, last int64) (ids, mask []int64) {
	width := batch[0].width()
	ids, mask = make([]int64, len(batch)*width), make([]int64, len(batch)*width)
	for i, w := range batch {
		row := ids[i*width:]
		row[0], row[len(w)+1] = first, last
		copy(row[1:], w)
		for j := range w.width() {
			mask[i*width+j] = 1
		}
	}
	return ids, mask
}
