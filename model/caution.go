package model

// Caution names a trade between false alarms and misses. Each bundle has its
// own thresholds for each level, so a new model needs no retuning.
type Caution string

// The caution levels, from the fewest flags to the most.
const (
	Careful  Caution = "careful"
	Balanced Caution = "balanced"
	Eager    Caution = "eager"
)

// Thresholds are the scores at which a caution level acts.
type Thresholds struct {
	Edit    float64 // the lowest that flags a text that an edit added
	Article float64 // the lowest pooled score that flags an article
	Clean   float64 // the highest pooled score at which a tagged article now reads clean
}

// Thresholds returns those of a caution level, and whether there is such a level.
func (m *Model) Thresholds(level Caution) (Thresholds, bool) {
	t, ok := m.bundle.Thresholds[level]
	return Thresholds{Edit: t.Edit.Score, Article: t.Article.Score, Clean: t.Clean.Score}, ok
}

// Flagged reports whether a pooled score reaches the article threshold at [Balanced].
func (m *Model) Flagged(score float64) bool {
	return score >= m.bundle.Thresholds[Balanced].Article.Score
}
