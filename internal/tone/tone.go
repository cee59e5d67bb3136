// Package tone judges documents: it scores their passages and pools the scores.
//
// Passage scores are cached by content, so an edit to a page seen before costs
// only the passages that it changed.
package tone

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/puffwatch/puffwatch/internal/wikitext"
	"github.com/puffwatch/puffwatch/model"
)

// cacheSize is in passages, at about 200 bytes each.
const cacheSize = 100_000

// A Passage is a paragraph and its score.
type Passage struct {
	Text    string  `json:"text"`
	Score   float64 `json:"score"`
	Section string  `json:"section"`
}

// An Assessment is the model's view of one document.
type Assessment struct {
	Score    float64   `json:"score"`
	Flagged  bool      `json:"flagged"`
	Passages []Passage `json:"passages"` // in the document's order
}

// Worst returns the most promotional passage, or the zero Passage if there is none.
func (a Assessment) Worst() Passage {
	if len(a.Passages) == 0 {
		return Passage{}
	}
	return slices.MaxFunc(a.Passages, func(a, b Passage) int { return cmp.Compare(a.Score, b.Score) })
}

// A Judge assesses documents with one model. It is safe for concurrent use.
type Judge struct {
	model *model.Model
	cache *lru.Cache[[sha256.Size]byte, float64]
}

// New returns a Judge with an empty cache.
func New(m *model.Model) *Judge {
	cache, _ := lru.New[[sha256.Size]byte, float64](cacheSize) // fails only for a size below one
	return &Judge{model: m, cache: cache}
}

// Assess scores a document by what it says in its own voice: quotations and
// the titles of works are not read.
func (j *Judge) Assess(ctx context.Context, doc wikitext.Document) (Assessment, error) {
	passages := make([]Passage, 0, len(doc.Passages))
	var voices []model.Passage
	for _, p := range doc.Passages {
		if voice := p.Voice(); voice != "" {
			passages, voices = append(passages, Passage{Text: p.Text, Section: p.Section}), append(voices, model.Passage{Text: voice})
		}
	}
	if j.model.ReadsDocuments() && len(passages) > 0 {
		prose := doc.Prose()
		passages, voices = []Passage{{Text: prose}}, []model.Passage{{Text: prose}}
	}
	if err := j.score(ctx, voices); err != nil {
		return Assessment{}, err
	}
	for i := range passages {
		passages[i].Score = voices[i].Score
	}
	score := j.model.Pool(voices)
	return Assessment{Score: score, Flagged: j.model.Flagged(score), Passages: passages}, nil
}

// score fills in each passage's score, from the cache or else from the model.
func (j *Judge) score(ctx context.Context, passages []model.Passage) error {
	var unseen []*model.Passage
	var texts []string
	for i, p := range passages {
		if score, ok := j.cache.Get(sha256.Sum256([]byte(p.Text))); ok {
			passages[i].Score = score
		} else {
			unseen, texts = append(unseen, &passages[i]), append(texts, p.Text)
		}
	}
	scores, err := j.model.Score(ctx, texts)
	if err != nil {
		return fmt.Errorf("score passages: %w", err)
	}
	for i, p := range unseen {
		p.Score = scores[i]
		j.cache.Add(sha256.Sum256([]byte(p.Text)), p.Score)
	}
	return nil
}
