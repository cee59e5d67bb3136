package store

import (
	"context"
	"database/sql"
	"iter"
	"time"
)

// A Job is a revision in the queue.
type Job struct {
	Wiki     string    `json:"wiki"`
	Title    string    `json:"title"`
	RevID    int64     `json:"rev_id"`
	ParentID int64     `json:"parent_id"`
	Time     time.Time `json:"timestamp"`
	Attempts int       `json:"attempts"` // that failed
	Reason   string    `json:"reason"`   // of the last failure

	due sql.NullInt64
}

// Waited returns how long ago the job fell due.
func (j Job) Waited() time.Duration { return time.Since(time.UnixMilli(j.due.Int64)) }

const jobColumns = `wiki, title, rev_id, parent_id, edited_at, attempts, reason, due_ms`

func jobFields(j *Job) []any {
	return []any{&j.Wiki, &j.Title, &j.RevID, &j.ParentID, unix{&j.Time}, &j.Attempts, &j.Reason, &j.due}
}

// Enqueue adds a job and moves the stream's cursor past it, both or neither.
// For a revision that is already queued or processed, added is false.
func (s *Store) Enqueue(ctx context.Context, j Job, after Position) (added bool, err error) {
	err = s.write(ctx, "queue revision", func(tx conn) error {
		if added, err = enqueue(ctx, tx, j); err != nil {
			return err
		}
		return advance(ctx, tx, after)
	})
	return added, err
}

func enqueue(ctx context.Context, tx conn, j Job) (added bool, err error) {
	known, err := exists(ctx, tx, `
		SELECT 1 FROM queue WHERE wiki = ? AND rev_id = ? UNION ALL
		SELECT 1 FROM revisions WHERE wiki = ? AND rev_id = ? AND compared = TRUE`, j.Wiki, j.RevID, j.Wiki, j.RevID)
	if known || err != nil {
		return false, err
	}
	return true, exec(ctx, tx, `INSERT INTO queue (`+jobColumns+`) VALUES (?, ?, ?, ?, ?, 0, '', ?)`,
		j.Wiki, j.Title, j.RevID, j.ParentID, j.Time.Unix(), time.Now().UnixMilli())
}

// Fresh returns up to limit of a wiki's jobs that have never failed, oldest first.
func (s *Store) Fresh(ctx context.Context, wiki string, limit int) ([]Job, error) {
	return collect(each(ctx, s.db, jobFields, `
		SELECT `+jobColumns+` FROM queue WHERE wiki = ? AND attempts = 0 ORDER BY due_ms LIMIT ?`, wiki, limit))
}

// Due returns up to limit of a wiki's failed jobs whose time to retry has come.
func (s *Store) Due(ctx context.Context, wiki string, limit int) ([]Job, error) {
	return collect(each(ctx, s.db, jobFields, `
		SELECT `+jobColumns+` FROM queue WHERE wiki = ? AND attempts > 0 AND due_ms <= ? ORDER BY due_ms LIMIT ?`,
		wiki, time.Now().UnixMilli(), limit))
}

// Postpone counts a failure against a job, and makes it due again after delay.
func (s *Store) Postpone(ctx context.Context, j Job, reason string, delay time.Duration) error {
	return s.fail(ctx, j, reason, time.Now().Add(delay).UnixMilli())
}

// SetAside counts a failure against a job, and stops trying it.
func (s *Store) SetAside(ctx context.Context, j Job, reason string) error {
	return s.fail(ctx, j, reason, nil)
}

func (s *Store) fail(ctx context.Context, j Job, reason string, due any) error {
	return s.write(ctx, "record failure", func(tx conn) error {
		return exec(ctx, tx, `UPDATE queue SET attempts = attempts + 1, reason = ?, due_ms = ? WHERE wiki = ? AND rev_id = ?`,
			reason, due, j.Wiki, j.RevID)
	})
}

// Aside yields the jobs that were set aside.
func (s *Store) Aside(ctx context.Context) iter.Seq2[Job, error] {
	return each(ctx, s.db, jobFields, `SELECT `+jobColumns+` FROM queue WHERE due_ms IS NULL ORDER BY wiki, rev_id`)
}

// Revive puts every job that was set aside back in the queue.
func (s *Store) Revive(ctx context.Context) error {
	return s.write(ctx, "requeue revisions", func(tx conn) error {
		return exec(ctx, tx, `UPDATE queue SET attempts = 0, due_ms = ? WHERE due_ms IS NULL`, time.Now().UnixMilli())
	})
}

// Drop takes a job out of the queue with no result.
func (s *Store) Drop(ctx context.Context, j Job) error {
	return s.write(ctx, "drop revision", func(tx conn) error { return dequeue(ctx, tx, j.Wiki, j.RevID) })
}

func dequeue(ctx context.Context, tx conn, wiki string, rev int64) error {
	return exec(ctx, tx, `DELETE FROM queue WHERE wiki = ? AND rev_id = ?`, wiki, rev)
}

// BehindSince returns the time of a wiki's oldest edit that is overdue: in a gap
// that is being filled, or new and over a minute in the queue. With none it is now.
func (s *Store) BehindSince(ctx context.Context, wiki string) (since time.Time, err error) {
	now := time.Now()
	err = s.db.QueryRowContext(ctx, `
		SELECT COALESCE(MIN(t), ?) FROM (
			SELECT MIN(edited_at) AS t FROM queue WHERE wiki = ? AND attempts = 0 AND due_ms < ? AND edited_at > 0 UNION ALL
			SELECT MIN(from_at) FROM gaps WHERE wiki = ? AND reason = '') overdue`,
		now.Unix(), wiki, now.Add(-time.Minute).UnixMilli(), wiki).Scan(unix{&since})
	return since, err
}
