package bot

import (
	"context"
	"errors"

	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/wiki"
)

// visitBatch is small, so that a backlog soon gives way to live edits.
const visitBatch = 10

// workVisits looks at pages as they stand: those that the log has named, those
// listed by a model since replaced, and the backlogs that scan queues.
func (b *Bot) workVisits(ctx context.Context, s *site) {
	s.repeat(ctx, nil, func() (bool, error) {
		visited, err := b.visitNext(ctx, s)
		return visited > 0, err
	})
}

// visitNext makes a batch of the queued visits, and returns how many.
func (b *Bot) visitNext(ctx context.Context, s *site) (int, error) {
	visits, err := b.store.Visits(ctx, s.ID, visitBatch)
	if len(visits) == 0 {
		return 0, err
	}
	return len(visits), b.visit(ctx, s, visits)
}

// visit brings pages up to their latest revisions. An error is a fault of the
// wiki or the store; a page that fails by itself is logged and left as it was.
func (b *Bot) visit(ctx context.Context, s *site, visits []store.Visit) error {
	var pages []int64
	for _, v := range visits {
		if v.PageID != 0 {
			pages = append(pages, v.PageID)
		}
	}
	latest, listErr := s.client.Latest(ctx, pages)
	var ids []int64
	for _, rev := range latest {
		ids = append(ids, rev.ID)
	}
	texts, fetchErr := s.fetch(ctx, ids...)
	if err := errors.Join(s.blame(ctx, listErr), fetchErr); errors.Is(err, errOutage) {
		return err
	}

	for _, v := range visits {
		rev, exists := latest[v.PageID]
		text, fetched := texts[rev.ID]
		var err error
		switch {
		case v.PageID == 0:
			err = b.visitTitle(ctx, s, v)
		case !exists && listErr == nil:
			err = errors.Join(b.store.Forget(ctx, s.ID, v.PageID), b.purgePage(ctx, s, v.PageID))
		case !fetched:
			err = errors.Join(errAbsent, listErr, fetchErr)
		default:
			err = b.visitRevision(ctx, s, v, text)
		}
		if ctx.Err() != nil || pauses(err) {
			return errors.Join(err, ctx.Err())
		}
		if err != nil {
			s.log.Warn("cannot look at a page", "page_id", v.PageID, "title", v.Title, "err", err)
		}
		if err := b.store.Visited(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bot) visitTitle(ctx context.Context, s *site, v store.Visit) error {
	page, err := s.client.Page(ctx, v.Title)
	if err != nil || !page.Exists {
		return s.blame(ctx, err)
	}
	return b.visitRevision(ctx, s, v, page.Revision)
}

func (b *Bot) visitRevision(ctx context.Context, s *site, v store.Visit, rev wiki.Revision) (err error) {
	defer recovered(s, rev.ID, &err)
	if err := b.purgePage(ctx, s, rev.PageID); err != nil {
		return err
	}
	e, err := s.editOf(rev)
	if errors.Is(err, errUnwatched) {
		return b.store.Forget(ctx, s.ID, rev.PageID)
	}
	if err != nil {
		return err
	}
	known, err := b.store.Page(ctx, s.ID, rev.PageID)
	if err != nil {
		return storeError{err}
	}
	switch {
	case known.Outdates(e.ref): // unless a replica lags, the newer revision was deleted
		if still, err := s.client.Metadata(ctx, []int64{known.RevID}); err != nil || len(still) > 0 {
			return s.blame(ctx, err)
		}
		if err := b.store.Forget(ctx, s.ID, rev.PageID); err != nil {
			return storeError{err}
		}
	case known.RevID != rev.ID && known.SHA1 == e.rev.Digest: // a move or a protection, which is no edit
		revs, err := s.client.Metadata(ctx, []int64{known.RevID})
		if err != nil {
			return s.blame(ctx, err)
		}
		if edited, ok := revs[known.RevID]; ok && !edited.Hidden { // a finding on a hidden one would be purged, and found again, for ever
			e.ref.RevID, e.ref.Time = known.RevID, known.Time
			e.rev.ID, e.rev.Time, e.rev.User, e.rev.ParentID = known.RevID, known.Time, edited.User, edited.ParentID
		}
	}
	_, err = b.process(ctx, s, e, func(p *store.Page) {
		if v.Arrived.After(p.Created) {
			p.Created = v.Arrived
		}
	})
	return err
}

// purgePage purges what the store quotes of a page and the wiki no longer shows.
func (b *Bot) purgePage(ctx context.Context, s *site, page int64) error {
	quoted, err := b.store.Quotations(ctx, s.ID, page)
	if err != nil {
		return storeError{err}
	}
	_, err = b.purge(ctx, s, quoted)
	return err
}

// purge checks quoted revisions against the wiki, and reports whether any had to go.
func (b *Bot) purge(ctx context.Context, s *site, quoted []store.Quotation) (purged bool, err error) {
	if len(quoted) == 0 {
		return false, nil
	}
	ids := make([]int64, len(quoted))
	for i, q := range quoted {
		ids[i] = q.RevID
	}
	shown, err := s.shown(ctx, ids)
	if err != nil {
		return false, s.blame(ctx, err)
	}
	visible := map[store.Quotation]bool{}
	for _, q := range quoted {
		visible[q] = shown[q.RevID]
		purged = purged || !visible[q]
	}
	if err := b.store.Unquote(ctx, s.ID, visible); err != nil {
		return false, storeError{err}
	}
	return purged, nil
}
