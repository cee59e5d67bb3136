package store

import (
	"cmp"
	"context"
	"time"
)

// A Visit is a request to look at a page as it stands, named by id or else by title.
type Visit struct {
	Wiki    string
	PageID  int64
	Title   string
	Backlog bool      // it waits behind live edits
	Arrived time.Time // when the page was moved in from another namespace, if it was

	asked int64
}

// AddVisits queues visits. A page that is queued already is visited once.
func (s *Store) AddVisits(ctx context.Context, visits ...Visit) error {
	return s.write(ctx, "queue pages", func(tx conn) error { return addVisits(ctx, tx, visits...) })
}

func addVisits(ctx context.Context, tx conn, visits ...Visit) error {
	for _, v := range visits {
		err := exec(ctx, tx, `REPLACE INTO visits (wiki, page_id, title, backlog, arrived_at, asked_ns) VALUES (?, ?, ?, ?, ?, ?)`,
			v.Wiki, v.PageID, v.Title, v.Backlog, v.Arrived.Unix(), time.Now().UnixNano())
		if err != nil {
			return err
		}
	}
	return nil
}

// VisitListed queues a visit to every page of a wiki that is on a list, and
// drops their excerpts, if the basis of their scores is not the one last given.
func (s *Store) VisitListed(ctx context.Context, wiki, basis string) error {
	return s.write(ctx, "queue listed pages", func(tx conn) error {
		if last, err := get[string](ctx, tx, "basis:"+wiki); last == basis || err != nil {
			return err
		}
		return cmp.Or(
			visitEach(ctx, tx, wiki, `SELECT DISTINCT page_id FROM findings WHERE wiki = ?`, wiki),
			exec(ctx, tx, `UPDATE findings SET excerpt = 'null' WHERE wiki = ?`, wiki),
			set(ctx, tx, "basis:"+wiki, basis))
	})
}

// visitEach queues a visit to each page whose id a query finds.
func visitEach(ctx context.Context, tx conn, wiki, query string, args ...any) error {
	pages, err := collect(each(ctx, tx, column[int64], query, args...))
	for _, id := range pages {
		err = cmp.Or(err, addVisits(ctx, tx, Visit{Wiki: wiki, PageID: id}))
	}
	return err
}

// Stir acts on a log entry that names a title, and moves the stream's cursor
// past it, all or none. The pages known by that title become due for a visit
// and for mining, and any further visits are queued.
func (s *Store) Stir(ctx context.Context, wiki, title string, after Position, further ...Visit) error {
	return s.write(ctx, "note log entry", func(tx conn) error {
		return cmp.Or(
			followTitle(ctx, tx, wiki, title),
			visitEach(ctx, tx, wiki, `
				SELECT page_id FROM pages WHERE wiki = ? AND title = ? UNION
				SELECT page_id FROM edits WHERE wiki = ? AND title = ?`, wiki, title, wiki, title),
			addVisits(ctx, tx, further...),
			advance(ctx, tx, after))
	})
}

// Visits returns up to limit of a wiki's visits, oldest first. A backlog's come
// last, and only while no live edit waits.
func (s *Store) Visits(ctx context.Context, wiki string, limit int) ([]Visit, error) {
	fields := func(v *Visit) []any {
		return []any{&v.Wiki, &v.PageID, &v.Title, &v.Backlog, unix{&v.Arrived}, &v.asked}
	}
	return collect(each(ctx, s.db, fields, `
		SELECT wiki, page_id, title, backlog, arrived_at, asked_ns FROM visits WHERE wiki = ?
		AND (backlog = FALSE OR NOT EXISTS (SELECT 1 FROM queue WHERE wiki = ? AND attempts = 0))
		ORDER BY backlog, asked_ns LIMIT ?`, wiki, wiki, limit))
}

// Visited takes a visit off the queue, unless it has been asked for again since.
func (s *Store) Visited(ctx context.Context, v Visit) error {
	return s.write(ctx, "finish visit", func(tx conn) error {
		return exec(ctx, tx, `DELETE FROM visits WHERE wiki = ? AND page_id = ? AND title = ? AND asked_ns = ?`, v.Wiki, v.PageID, v.Title, v.asked)
	})
}
