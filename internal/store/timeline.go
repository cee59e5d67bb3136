package store

import (
	"context"
	"slices"
)

// A Timeline is what was seen of one page, oldest first. It holds none of the page's text.
type Timeline struct {
	Scores []Score
	Events []TagEvent
}

// Timeline returns a page's latest scores and tag events, up to limit of each.
func (s *Store) Timeline(ctx context.Context, wiki string, page int64, limit int) (t Timeline, err error) {
	const latest = ` ORDER BY edited_at DESC, rev_id DESC LIMIT ?`
	t.Scores, err = collect(each(ctx, s.db, func(r *Score) []any { return r.fields(&r.Score, &r.Model) }, `
		SELECT `+refColumns+`, score, model FROM revisions WHERE wiki = ? AND page_id = ? AND model <> ''`+latest, wiki, page, limit))
	if err != nil {
		return t, err
	}
	t.Events, err = collect(each(ctx, s.db, func(e *TagEvent) []any { return e.fields(&e.Kind, &e.Scope, &e.Action, &e.Copies, &e.Reverted) }, `
		SELECT `+refColumns+`, kind, scope, action, copies, reverted FROM tag_events WHERE wiki = ? AND page_id = ?`+latest, wiki, page, limit))
	slices.Reverse(t.Scores)
	slices.Reverse(t.Events)
	return t, err
}
