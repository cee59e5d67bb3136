package store

import (
	"context"
	"iter"

	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/wikitext"
)

// A TagEvent is a logged addition or removal of a tag.
type TagEvent struct {
	Ref
	wikitext.Tag
	Action   history.Action `json:"action"`
	Copies   int            `json:"copies"` // on the page after the edit
	Reverted bool           `json:"reverted"`
}

// TagEvents yields every tag event, oldest first.
func (s *Store) TagEvents(ctx context.Context) iter.Seq2[TagEvent, error] {
	fields := func(e *TagEvent) []any { return e.fields(&e.Kind, &e.Scope, &e.Action, &e.Copies, &e.Reverted) }
	return each(ctx, s.db, fields, `
		SELECT `+refColumns+`, kind, scope, action, copies, reverted FROM tag_events
		ORDER BY edited_at, wiki, rev_id, kind, scope`)
}

func addTagEvents(ctx context.Context, tx conn, ref Ref, events []history.TagEvent) error {
	for _, e := range events {
		err := exec(ctx, tx, `REPLACE INTO tag_events (`+refColumns+`, kind, scope, action, copies, reverted) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE)`,
			ref.values(e.Kind, e.Scope, e.Action, e.Copies)...)
		if err != nil {
			return err
		}
	}
	return nil
}

// markReverts brings the reverted mark of a page's tag events up to date with
// the revisions processed so far.
func markReverts(ctx context.Context, tx conn, wiki string, page int64) error {
	tagged, err := collect(each(ctx, tx, column[int64], `SELECT DISTINCT rev_id FROM tag_events WHERE wiki = ? AND page_id = ?`, wiki, page))
	if len(tagged) == 0 {
		return err
	}
	revs, err := pageHistory(ctx, tx, wiki, page)
	if err != nil {
		return err
	}
	reverted := history.Reverted(revs)
	for _, id := range tagged {
		if err := exec(ctx, tx, `UPDATE tag_events SET reverted = ? WHERE wiki = ? AND rev_id = ?`, reverted[id], wiki, id); err != nil {
			return err
		}
	}
	return nil
}

// pageHistory returns a page's processed revisions, oldest first. A parent that
// was not processed stands in with its hash, since a revert may restore it.
func pageHistory(ctx context.Context, tx conn, wiki string, page int64) ([]history.Revision, error) {
	type row struct {
		history.Revision
		parentSHA1 string
	}
	fields := func(r *row) []any { return []any{&r.ID, unix{&r.Time}, &r.SHA1, &r.parentSHA1} }
	var revs []history.Revision
	for r, err := range each(ctx, tx, fields, `
		SELECT rev_id, edited_at, sha1, parent_sha1 FROM revisions WHERE wiki = ? AND page_id = ? ORDER BY edited_at, rev_id`, wiki, page) {
		if err != nil {
			return nil, err
		}
		if len(revs) == 0 || revs[len(revs)-1].SHA1 != r.parentSHA1 {
			revs = append(revs, history.Revision{Time: r.Time, SHA1: r.parentSHA1})
		}
		revs = append(revs, r.Revision)
	}
	return revs, nil
}
