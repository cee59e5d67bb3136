package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/wiki"
)

// An ancestor that the wiki does not return may be late to its replicas, or
// deleted. After this many attempts the revision goes on without it.
const ancestorAttempts = 3

// fetchTimeout keeps a request that hangs from holding up the others for long.
const fetchTimeout = 30 * time.Second

var (
	errOutage     = errors.New("the wiki is not answering")
	errAbsent     = errors.New("the wiki does not return it: it is deleted, or not yet replicated")
	errHidden     = errors.New("its text is hidden")
	errNotArticle = errors.New("not an article")
)

// A batch holds the revisions fetched for some jobs.
type batch struct {
	site *site
	revs map[int64]wiki.Revision
	err  error // why some may be absent
}

// fetch gets the jobs' revisions and their parents. A job that has failed gets
// its parent apart, in case the parent is what fails.
func fetch(ctx context.Context, s *site, jobs []store.Job) *batch {
	var ids []int64
	for _, job := range jobs {
		if ids = append(ids, job.RevID); job.ParentID > 0 && job.Attempts == 0 {
			ids = append(ids, job.ParentID)
		}
	}
	b := &batch{site: s, revs: map[int64]wiki.Revision{}}
	b.get(ctx, ids...)
	return b
}

func (b *batch) get(ctx context.Context, ids ...int64) {
	bounded, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	revs, err := b.site.client.Revisions(bounded, ids)
	maps.Copy(b.revs, revs)
	if err != nil && b.site.outage(ctx) {
		err = fmt.Errorf("%w: %w", errOutage, err)
	}
	b.err = cmp.Or(err, b.err)
}

// edit returns a job's revision, with the ancestors that its tags compare with.
func (b *batch) edit(ctx context.Context, job store.Job) (edit, error) {
	rev, ok := b.revs[job.RevID]
	switch {
	case !ok:
		return edit{}, cmp.Or(b.err, errAbsent)
	case rev.Hidden:
		return edit{}, errHidden
	case !history.IsArticle(rev.Namespace, rev.ContentModel):
		return edit{}, errNotArticle
	}
	e := edit{
		ref:       store.Ref{Wiki: job.Wiki, PageID: rev.PageID, Title: rev.Title, RevID: rev.ID, Time: rev.Time},
		text:      rev.Text,
		rev:       b.read(rev),
		ancestors: history.Known{},
	}
	for id := rev.ParentID; id != 0; _, id = history.TagEvents(e.rev, e.ancestors.Find) {
		if _, ok := b.revs[id]; !ok && (id != job.ParentID || job.Attempts > 0) {
			b.get(ctx, id)
		}
		ancestor, ok := b.revs[id]
		if !ok && (job.Attempts < ancestorAttempts || errors.Is(b.err, errOutage)) {
			return edit{}, fmt.Errorf("ancestor %d: %w", id, cmp.Or(b.err, errAbsent))
		}
		if !ok {
			b.site.log.Warn("a revision's tags are not compared: its ancestor cannot be had",
				"title", rev.Title, "rev", rev.ID, "ancestor", id, "reason", cmp.Or(b.err, errAbsent))
			ancestor = wiki.Revision{ID: id, Hidden: true}
		}
		e.ancestors[id] = b.read(ancestor)
	}
	return e, nil
}

func (b *batch) read(rev wiki.Revision) history.Revision {
	r := history.Revision{ID: rev.ID, ParentID: rev.ParentID, Time: rev.Time}
	if rev.Hidden {
		return r
	}
	r.Digest = history.SHA1(rev.Text)
	return r.WithText(b.site.parser.Load(), rev.Text)
}
