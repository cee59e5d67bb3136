package model

import (
	"math"
	"slices"
	"unicode/utf8"
)

// A Passage is a text and what Score gave it.
type Passage struct {
	Text  string
	Score float64
}

// Pool returns the score of a document from its passages, in their order. A
// document with no text scores zero.
func (m *Model) Pool(passages []Passage) float64 {
	return m.bundle.Pooling.pool(passages, m.bundle.wording.term(passages))
}

// pooling is a logistic regression on a document's length, its wording, and three
// means of its passages' scores, in which a passage weighs as much as it is long.
type pooling struct {
	Bias   float64 `json:"bias"`
	Whole  float64 `json:"whole"`  // weighs the mean of all passages
	Lead   float64 `json:"lead"`   // weighs that of the first Span characters
	Peak   float64 `json:"peak"`   // weighs the highest of any Span characters
	Length float64 `json:"length"` // weighs the log of the number of spans: more spans have a higher peak by chance
	Span   float64 `json:"span"`

	Wording float64 `json:"wording"` // weighs the term of wordingFile, which only then must exist

	// Every mean also counts PriorLength characters that score PriorScore, so
	// that a few words are weak evidence.
	PriorLength float64 `json:"prior_length"`
	PriorScore  float64 `json:"prior_score"`
}

// A run is a stretch of passages: its length, and the sum of length times score.
type run struct{ length, mass float64 }

func (r run) minus(s run) run { return run{r.length - s.length, r.mass - s.mass} }

func (p pooling) pool(passages []Passage, wording float64) float64 {
	upTo := make([]run, len(passages)+1)
	for i, passage := range passages {
		n := float64(utf8.RuneCountInString(passage.Text))
		upTo[i+1] = run{upTo[i].length + n, upTo[i].mass + n*passage.Score}
	}
	all := upTo[len(passages)]
	if all.length == 0 {
		return 0
	}
	var spans []float64 // for each passage, the mean of the shortest run from it that fills a span
	for start, end := 0, 1; end < len(upTo); {
		if r := upTo[end].minus(upTo[start]); r.length >= p.Span {
			spans = append(spans, p.mean(r))
			start++
		} else {
			end++
		}
	}
	if len(spans) == 0 {
		spans = append(spans, p.mean(all))
	}
	return sigmoid(p.Bias + p.Whole*logit(p.mean(all)) + p.Lead*logit(spans[0]) +
		p.Peak*logit(slices.Max(spans)) + p.Length*math.Log(max(1, all.length/p.Span)) + p.Wording*wording)
}

func (p pooling) mean(r run) float64 {
	return (r.mass + p.PriorLength*p.PriorScore) / (r.length + p.PriorLength)
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func logit(p float64) float64 {
	const margin = 1e-6 // keeps the result finite
	p = min(max(p, margin), 1-margin)
	return math.Log(p / (1 - p))
}
