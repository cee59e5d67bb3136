package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"iter"
	"time"
)

// A conn is the database or one of its transactions.
type conn interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// write runs fn in a transaction, and says what failed.
func (s *Store) write(ctx context.Context, what string, fn func(tx conn) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err == nil {
		defer tx.Rollback() //nolint:errcheck // a no-op after Commit
		if s.dialect.lock != "" {
			err = exec(ctx, tx, s.dialect.lock)
		}
		if err == nil {
			err = fn(&transaction{Tx: tx})
		}
		if err == nil {
			err = tx.Commit()
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}

// A transaction runs no statement after one has failed, so a run of them can be
// checked once, with [cmp.Or]. The failure may have rolled it back, and each
// later statement would then commit alone.
type transaction struct {
	*sql.Tx
	err error
}

func (t *transaction) ExecContext(ctx context.Context, query string, args ...any) (result sql.Result, _ error) {
	if t.err == nil {
		result, t.err = t.Tx.ExecContext(ctx, query, args...)
	}
	return result, t.err
}

func exec(ctx context.Context, c conn, query string, args ...any) error {
	_, err := c.ExecContext(ctx, query, args...)
	return err
}

// exists reports whether a query finds any row.
func exists(ctx context.Context, c conn, query string, args ...any) (found bool, err error) {
	err = c.QueryRowContext(ctx, "SELECT EXISTS ("+query+")", args...).Scan(&found)
	return found, err
}

// each yields a query's rows. fields lists where in a T each column goes.
func each[T any](ctx context.Context, c conn, fields func(*T) []any, query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		fail := func(err error) { yield(zero, fmt.Errorf("read store: %w", err)) }
		rows, err := c.QueryContext(ctx, query, args...)
		if err != nil {
			fail(err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			var v T
			if err := rows.Scan(fields(&v)...); err != nil {
				fail(err)
				return
			}
			if !yield(v, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			fail(err)
		}
	}
}

func collect[T any](rows iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for v, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}

// column is the fields function of a query with one column.
func column[T any](v *T) []any { return []any{v} }

// unix scans Unix seconds into a time in UTC.
type unix struct{ t *time.Time }

func (u unix) Scan(src any) error {
	var seconds sql.NullInt64
	err := seconds.Scan(src)
	*u.t = time.Unix(seconds.Int64, 0).UTC()
	return err
}

// A jsonColumn scans JSON text into what it points at.
type jsonColumn struct{ into any }

func (j jsonColumn) Scan(src any) error {
	var text sql.NullString
	if err := text.Scan(src); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.into)
}

// filter yields the rows that keep accepts, and every error. keep may complete a row.
func filter[T any](rows iter.Seq2[T, error], keep func(*T) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for row, err := range rows {
			if (err != nil || keep(&row)) && !yield(row, err) {
				return
			}
		}
	}
}
