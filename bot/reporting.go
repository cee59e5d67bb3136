package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/report"
	"github.com/puffwatch/puffwatch/internal/schedule"
	"github.com/puffwatch/puffwatch/internal/store"
)

// Publish brings one wiki's report page up to date now, even if the wiki's
// settings do not say publish. It still obeys the Run page.
func (b *Bot) Publish(ctx context.Context, wikiID string) error {
	w, ok := b.cfg.Wiki(wikiID)
	if !ok || w.Username == "" || w.ReportPage == "" {
		return fmt.Errorf("%s: posting needs a username and a report_page: set them in the wiki's [[wikis]] table", wikiID)
	}
	w.Publish = true
	s, err := b.onlineSite(ctx, w, nil)
	if err != nil {
		return err
	}
	return b.report(ctx, s)
}

func (b *Bot) reportOnSchedule(ctx context.Context, s *site) error {
	due, err := schedule.Parse(s.Schedule)
	if err != nil {
		return err
	}
	last, err := b.store.ReportedAt(ctx, s.ID)
	if err != nil {
		return err
	}
	s.awaitRedirects(ctx)
	due.Run(ctx, last, s.log, func() {
		if err := b.recheckOldest(ctx, s); err != nil && ctx.Err() == nil {
			s.log.Error("the samples were not rechecked", "err", err)
		}
		switch err := b.report(ctx, s); {
		case err == nil || ctx.Err() != nil:
		case errors.Is(err, report.ErrSwitchedOff):
			s.log.Warn("the report was not posted", "reason", err)
		default:
			s.log.Error("the report was not updated", "err", err)
		}
	})
	return nil
}

// report rechecks the listed pages, and posts them if the site publishes.
func (b *Bot) report(ctx context.Context, s *site) error {
	flags, err := b.currentFlags(ctx, s)
	if err != nil {
		return fmt.Errorf("recheck the listed pages: %w", err)
	}
	if s.Publish {
		changed, err := report.Publish(ctx, s.client, s.ReportPage, report.Render(flags, s.MaxRows))
		if err != nil {
			return err
		}
		s.log.Info("the report is current", "page", s.ReportPage, "flags", len(flags), "edited", changed)
	}
	return b.store.SetReportedAt(ctx, s.ID, time.Now())
}

// currentFlags returns a site's flags, once each one that the report has room
// for has been checked against the wiki. The stream tells of no suppression,
// and of nothing that happened before it was read.
func (b *Bot) currentFlags(ctx context.Context, s *site) ([]store.Flag, error) {
	checked := map[int64]bool{} // by page
	stale := map[int64]bool{}   // by revision
	for {
		flags, err := b.store.Flags(ctx, s.ID)
		if err != nil {
			return nil, err
		}
		var unchecked []store.Flag
		for i, f := range flags[:min(len(flags), s.MaxRows)] {
			if !checked[f.PageID] {
				checked[f.PageID], unchecked = true, append(unchecked, f)
			}
			if stale[f.RevID] { // its text may have been hidden since
				flags[i].Passage = ""
			}
		}
		if len(unchecked) == 0 {
			return flags, nil
		}
		if err := b.recheck(ctx, s, unchecked, stale); err != nil {
			return nil, err
		}
	}
}

// recheck brings flagged pages up to their latest revisions, and marks as stale
// the flagged revisions that are no longer that.
func (b *Bot) recheck(ctx context.Context, s *site, flags []store.Flag, stale map[int64]bool) error {
	pages := make([]int64, len(flags))
	for i, f := range flags {
		pages[i] = f.PageID
	}
	latest, err := s.client.Latest(ctx, pages)
	if err != nil {
		return err
	}
	for _, f := range flags {
		rev, exists := latest[f.PageID]
		switch {
		case !exists || !history.IsArticle(rev.Namespace, rev.ContentModel):
			err = b.store.Forget(ctx, s.ID, f.PageID)
		case rev.ID != f.RevID:
			stale[f.RevID] = true
			err = b.handle(ctx, s, []store.Job{{Wiki: s.ID, Title: rev.Title, RevID: rev.ID, ParentID: rev.ParentID, Time: rev.Time}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
