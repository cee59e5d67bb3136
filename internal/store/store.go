// Package store keeps the queue and the results in SQL.
//
// It gives two guarantees. An event's queue row and the stream's cursor commit
// together ([Store.Enqueue]), and so do a revision's results and the removal
// of its queue row ([Store.Save]). Every write is keyed by wiki and revision,
// so repeating one changes nothing.
//
// The schema is the numbered files in migrations/. Times are Unix seconds,
// unless a column's name ends in _ms. The SQL keeps to what both SQLite and
// MariaDB accept.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// A Store is safe for concurrent use, and other processes may open it too.
type Store struct {
	db *sql.DB

	unscrubbed atomic.Bool // purged text may be left in the write-ahead log
}

// Exists reports whether dir holds a store.
func Exists(dir string) bool {
	_, err := os.Stat(file(dir))
	return !errors.Is(err, fs.ErrNotExist)
}

func file(dir string) string { return filepath.Join(dir, "puffwatch.db") }

// Open opens the store in dir, and creates or upgrades it as needed.
func Open(ctx context.Context, dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("open store: %w: choose a folder that you can write with --data-dir", err)
	}
	// A power cut can cost WAL mode its last commits, but it costs the cursor
	// with them, and the stream sends those events again. Secure deletion
	// overwrites the text that the wiki has hidden.
	const options = "?_journal_mode=WAL&_synchronous=NORMAL&_txlock=immediate&_busy_timeout=5000&_secure_delete=on"
	db, err := sql.Open("sqlite3", "file:"+url.PathEscape(file(dir))+options)
	if err != nil {
		return nil, fmt.Errorf("open store: %w", err)
	}
	if err := migrate(ctx, db); err != nil {
		db.Close()
		return nil, fmt.Errorf("open store %s: %w", file(dir), err)
	}
	return &Store{db: db}, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	p, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithTableName("migrations"))
	if err != nil {
		return err
	}
	have, want, err := p.GetVersions(ctx)
	if err != nil {
		return err
	}
	if have > want {
		return fmt.Errorf("its format is %d and this release reads up to %d: upgrade puffwatch", have, want)
	}
	_, err = p.Up(ctx)
	return err
}

// Close releases the store.
func (s *Store) Close() error { return s.db.Close() }
