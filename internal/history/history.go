// Package history reads meaning from a page's revisions: which added or
// removed a tag, and which were reverted.
//
// It is pure functions on plain values, so the live stream and exports get the
// same answers from the same history. Absent is not empty: a revision whose
// text is hidden, or whose parent is unknown, yields no event.
package history

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"strings"
	"time"

	"github.com/puffwatch/puffwatch/internal/wikitext"
)

// Content says what a revision holds.
type Content uint8

// The kinds of content.
const (
	Hidden  Content = iota // the text cannot be read
	Void                   // a blank page or a redirect
	Article                // anything else
)

// A Revision is what the rules need to know of one version of a page.
type Revision struct {
	ID       int64
	ParentID int64 // 0 for the revision that created the page
	Time     time.Time
	SHA1     string // of the text, in hexadecimal; empty when hidden
	Content  Content
	Tags     []wikitext.Tag
}

// WithText returns r with what its text tells: its hash, content and tags.
func (r Revision) WithText(p *wikitext.Parser, text string) Revision {
	sum := sha1.Sum([]byte(text))
	r.SHA1 = hex.EncodeToString(sum[:])
	if tags, redirect := p.Scan(text); redirect || strings.TrimSpace(text) == "" {
		r.Content, r.Tags = Void, nil
	} else {
		r.Content, r.Tags = Article, tags
	}
	return r
}

// Compare orders revisions as a page's history does: by time, then by id.
func Compare(a, b Revision) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
}
