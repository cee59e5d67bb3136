package store

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/puffwatch/puffwatch/internal/history"
)

// A Ref names a revision. Every export's rows start with these fields.
type Ref struct {
	Wiki   string    `json:"wiki"`
	PageID int64     `json:"page_id"`
	Title  string    `json:"title"`
	RevID  int64     `json:"rev_id"`
	Time   time.Time `json:"timestamp"`
}

const refColumns = `wiki, page_id, title, rev_id, edited_at`

// fields lists scan targets for refColumns and the columns after them.
func (r *Ref) fields(more ...any) []any {
	return append([]any{&r.Wiki, &r.PageID, &r.Title, &r.RevID, unix{&r.Time}}, more...)
}

// values lists arguments for refColumns and the columns after them.
func (r Ref) values(more ...any) []any {
	return append([]any{r.Wiki, r.PageID, r.Title, r.RevID, r.Time.Unix()}, more...)
}

// A Score is a revision's score and the model that gave it.
type Score struct {
	Ref
	Score float64 `json:"score"`
	Model string  `json:"model"`
}

// A Result is all that is kept of a processed revision.
type Result struct {
	Score             // its Model is empty if the revision was not scored
	SHA1       string // of its text
	ParentSHA1 string // empty where unknown
	Flagged    bool
	Tagged     bool   // it carries an article-level tag
	Passage    string // the worst one, if flagged
	Events     []history.TagEvent
	Live       bool // it came from the wiki just now, not from an export
}

// Save stores results and removes their revisions from the queue, all or
// none. They may come in any order. The first result of a revision stands.
func (s *Store) Save(ctx context.Context, results ...Result) error {
	return s.write(ctx, "store results", func(tx conn) error {
		for _, r := range results {
			if err := save(ctx, tx, r); err != nil {
				return err
			}
		}
		samePage := func(a, b Result) bool { return a.Wiki == b.Wiki && a.PageID == b.PageID }
		for _, r := range slices.CompactFunc(slices.Clone(results), samePage) {
			if err := markReverts(ctx, tx, r.Wiki, r.PageID); err != nil {
				return err
			}
		}
		return nil
	})
}

func save(ctx context.Context, tx conn, r Result) error {
	if err := dequeue(ctx, tx, r.Wiki, r.RevID); err != nil {
		return err
	}
	if err := updatePage(ctx, tx, r); err != nil {
		return err
	}
	if done, err := exists(ctx, tx, `SELECT 1 FROM revisions WHERE wiki = ? AND rev_id = ?`, r.Wiki, r.RevID); done || err != nil {
		return err
	}
	err := exec(ctx, tx, `INSERT INTO revisions (`+refColumns+`, sha1, parent_sha1, score, model) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.values(r.SHA1, r.ParentSHA1, r.Score.Score, r.Model)...)
	if err != nil {
		return err
	}
	for _, e := range r.Events {
		if err := addTagEvent(ctx, tx, TagEvent{Ref: r.Ref, TagEvent: e}); err != nil {
			return err
		}
	}
	if r.Live {
		return followEdit(ctx, tx, r)
	}
	return nil
}

// Scores yields every score, oldest first.
func (s *Store) Scores(ctx context.Context) iter.Seq2[Score, error] {
	fields := func(r *Score) []any { return r.fields(&r.Score, &r.Model) }
	return each(ctx, s.db, fields, `SELECT `+refColumns+`, score, model FROM revisions WHERE model <> '' ORDER BY edited_at, wiki, rev_id`)
}
