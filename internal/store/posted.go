package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/puffwatch/puffwatch/internal/patrol"
)

// Posting records rows that are about to be posted, so that verdicts can name them.
func (s *Store) Posting(ctx context.Context, wiki string, rows []patrol.Row) error {
	now := time.Now()
	return s.write(ctx, "record posted rows", func(tx conn) error {
		for _, r := range rows {
			known, err := exists(ctx, tx, `SELECT 1 FROM posted WHERE wiki = ? AND row_key = ? AND passage <> ''`, wiki, r.Key())
			switch {
			case err != nil:
			case known:
				err = exec(ctx, tx, `UPDATE posted SET title = ?, posted_at = ? WHERE wiki = ? AND row_key = ?`, r.Title, now.Unix(), wiki, r.Key())
			default:
				var authors []string
				for _, f := range r.Folded {
					authors = append(authors, f.Author)
				}
				err = exec(ctx, tx, `
					REPLACE INTO posted (`+refColumns+`, row_key, list, authors, score, passage, digest, posted_at, checked_ms, quoted_rev)
					VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
					wiki, r.PageID, r.Title, r.RevID, r.Time.Unix(), r.Key(), r.List, jsonText(authors), r.Score,
					r.Evidence(), patrol.Digest(r.Passage), now.Unix(), now.UnixMilli(), r.Newest)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// A Quotation is a revision whose text the store quotes, in a finding, a posted row or an atomic edit.
type Quotation struct{ PageID, RevID int64 }

func quotationFields(q *Quotation) []any { return []any{&q.PageID, &q.RevID} }

// Quotations returns the quoted revisions of a page.
func (s *Store) Quotations(ctx context.Context, wiki string, page int64) ([]Quotation, error) {
	return collect(each(ctx, s.db, quotationFields, `
		SELECT page_id, rev_id FROM findings WHERE wiki = ? AND page_id = ? UNION
		SELECT page_id, rev_id FROM posted WHERE wiki = ? AND page_id = ? AND passage <> '' UNION
		SELECT page_id, quoted_rev FROM posted WHERE wiki = ? AND page_id = ? AND passage <> '' UNION
		SELECT page_id, rev_id FROM edits WHERE wiki = ? AND page_id = ? UNION
		SELECT page_id, parent_id FROM edits WHERE wiki = ? AND page_id = ?`, slices.Repeat([]any{wiki, page}, 5)...))
}

// OldestQuotations returns the revisions of up to limit posted rows and as many
// atomic edits, by how long ago they were seen on the wiki.
func (s *Store) OldestQuotations(ctx context.Context, wiki string, limit int) ([]Quotation, error) {
	return collect(each(ctx, s.db, quotationFields, `
		WITH p AS (SELECT page_id, rev_id, quoted_rev FROM posted WHERE wiki = ? AND passage <> '' ORDER BY checked_ms LIMIT ?),
		e AS (SELECT page_id, rev_id, parent_id FROM edits WHERE wiki = ? AND checked_ms IS NOT NULL ORDER BY checked_ms LIMIT ?)
		SELECT page_id, rev_id FROM p UNION SELECT page_id, quoted_rev FROM p UNION ALL
		SELECT page_id, rev_id FROM e UNION ALL SELECT page_id, parent_id FROM e`, wiki, limit, wiki, limit))
}

// Unquote records that quoted revisions were checked, and purges the text of
// those that the wiki no longer shows. Their pages become due for a visit.
func (s *Store) Unquote(ctx context.Context, wiki string, shown map[Quotation]bool) error {
	purged := false
	err := s.write(ctx, "purge hidden text", func(tx conn) error {
		for q, visible := range shown {
			const where = ` WHERE wiki = ? AND page_id = ? AND rev_id = ?`
			now := time.Now().UnixMilli()
			err := exec(ctx, tx, `UPDATE posted SET checked_ms = ?`+where, now, wiki, q.PageID, q.RevID)
			// An edit has been seen only if its parent has too.
			parents, readErr := collect(each(ctx, tx, column[int64], `SELECT parent_id FROM edits`+where+` LIMIT 1`, wiki, q.PageID, q.RevID))
			if err = cmp.Or(err, readErr); len(parents) > 0 && shown[Quotation{q.PageID, parents[0]}] {
				err = cmp.Or(err, exec(ctx, tx, `UPDATE edits SET checked_ms = ?`+where, now, wiki, q.PageID, q.RevID))
			}
			if !visible {
				purged, err = true, cmp.Or(err,
					exec(ctx, tx, `UPDATE posted SET passage = '' WHERE wiki = ? AND page_id = ? AND ? IN (rev_id, quoted_rev)`, wiki, q.PageID, q.RevID),
					purgeEdits(ctx, tx, wiki, q.PageID, q.RevID),
					exec(ctx, tx, `DELETE FROM findings`+where, wiki, q.PageID, q.RevID),
					exec(ctx, tx, `UPDATE pages SET version = version + 1 WHERE wiki = ? AND page_id = ?`, wiki, q.PageID),
					addVisits(ctx, tx, Visit{Wiki: wiki, PageID: q.PageID}))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, s.scrub(ctx, purged))
}

// Withheld returns the keys of the rows whose excerpts the wiki refused.
func (s *Store) Withheld(ctx context.Context, wiki string) (map[string]bool, error) {
	return get[map[string]bool](ctx, s.db, "withheld:"+wiki)
}

// SetWithheld replaces those keys.
func (s *Store) SetWithheld(ctx context.Context, wiki string, keys map[string]bool) error {
	return set(ctx, s.db, "withheld:"+wiki, keys)
}
