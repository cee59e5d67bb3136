package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/puffwatch/puffwatch/internal/dump"
	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/internal/store"
)

// Replay sends the articles of a MediaWiki XML export through the pipeline,
// offline, and returns the id of the wiki that they were stored under. If the
// export is broken, the revisions before the break are kept.
func (b *Bot) Replay(ctx context.Context, path string) (wikiID string, err error) {
	export, err := dump.Open(path)
	if err != nil {
		return "", err
	}
	defer export.Close()
	s, err := b.offlineSite(ctx, setup.ExportWiki(b.cfg, export.Site(), b.log))
	if err != nil {
		return "", err
	}
	revisions := 0
	for {
		page, err := export.NextPage()
		if errors.Is(err, io.EOF) {
			s.log.Info("replayed", "file", path, "revisions", revisions)
			return s.ID, nil
		}
		if err != nil {
			return s.ID, err
		}
		if page.Namespace != articleNamespace {
			continue
		}
		results, err := b.replayPage(ctx, s, export, page)
		if err := errors.Join(err, b.store.Save(context.WithoutCancel(ctx), results...)); err != nil {
			return s.ID, err
		}
		revisions += len(results)
	}
}

// replayPage returns the results of as many of a page's revisions as it could read.
func (b *Bot) replayPage(ctx context.Context, s *site, export *dump.Reader, page dump.Page) (results []store.Result, err error) {
	known := map[int64]history.Revision{}
	defer func() { // a parent may come after its child
		for i, r := range results {
			compare(&results[i], known[r.RevID], known)
		}
	}()
	var previous int64
	for ctx.Err() == nil {
		r, err := export.NextRevision()
		if errors.Is(err, io.EOF) {
			return results, nil
		}
		if err != nil {
			return results, err
		}
		// Old exports name no parents.
		rev := history.Revision{ID: r.ID, ParentID: cmp.Or(r.ParentID, previous), Time: r.Time}
		known[r.ID], previous = rev, r.ID
		if r.Hidden || !isArticle(page.Namespace, r.Model) {
			continue
		}
		e := edit{ref: store.Ref{Wiki: s.ID, PageID: page.ID, Title: page.Title, RevID: r.ID, Time: r.Time}, text: string(r.Text), ancestors: known}
		e.rev = rev.WithText(s.parser.Load(), e.text)
		known[r.ID] = e.rev
		result, err := b.process(ctx, s, e)
		if err != nil {
			return results, fmt.Errorf("revision %d: %w", r.ID, err)
		}
		results = append(results, result)
	}
	return results, ctx.Err()
}
