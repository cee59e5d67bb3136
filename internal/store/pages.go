package store

import "context"

// A Flag is a page whose newest revision reads as promotional and carries no tag.
type Flag struct {
	Ref
	Score   float64
	Passage string // the worst one
}

// Flags returns a wiki's flags, highest score first.
func (s *Store) Flags(ctx context.Context, wiki string) ([]Flag, error) {
	fields := func(f *Flag) []any { return f.fields(&f.Score, &f.Passage) }
	return collect(each(ctx, s.db, fields, `
		SELECT `+refColumns+`, score, passage FROM pages WHERE wiki = ? AND flagged = TRUE AND tagged = FALSE
		ORDER BY score DESC, page_id`, wiki))
}

// Wikis returns the ids of the wikis that have any page.
func (s *Store) Wikis(ctx context.Context) ([]string, error) {
	return collect(each(ctx, s.db, column[string], `SELECT DISTINCT wiki FROM pages ORDER BY wiki`))
}

// Forget drops a page that was deleted or is no longer an article. Its scores
// and tag events stay.
func (s *Store) Forget(ctx context.Context, wiki string, page int64) error {
	return s.write(ctx, "drop page", func(tx conn) error {
		return exec(ctx, tx, `DELETE FROM pages WHERE wiki = ? AND page_id = ?`, wiki, page)
	})
}

// updatePage makes r its page's state, unless a newer revision is that already.
func updatePage(ctx context.Context, tx conn, r Result) error {
	outdated, err := exists(ctx, tx, `SELECT 1 FROM pages WHERE wiki = ? AND page_id = ? AND (edited_at, rev_id) > (?, ?)`,
		r.Wiki, r.PageID, r.Time.Unix(), r.RevID)
	if outdated || err != nil {
		return err
	}
	return exec(ctx, tx, `REPLACE INTO pages (`+refColumns+`, score, flagged, tagged, passage) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.values(r.Score.Score, r.Flagged, r.Tagged, r.Passage)...)
}
