package bot

import (
	"context"
	"time"

	"github.com/puffwatch/puffwatch/internal/store"
)

const (
	// Wikimedia's stream never rests, so events this far apart have lost some between.
	suspectJump = 5 * time.Minute
	// changesKept is how long Wikimedia's wikis list their recent changes.
	changesKept = 30 * 24 * time.Hour
	fillBatch   = 500
)

// noteGap records that the stream may have lost each site's edits between two
// times. A stream that has forgotten a cursor does not say so: it starts later.
func (b *Bot) noteGap(ctx context.Context, sites map[string]*site, from, to time.Time) error {
	for _, s := range sites {
		if err := b.store.AddGap(ctx, store.Gap{Wiki: s.ID, From: from, To: to}); err != nil {
			return err
		}
	}
	return nil
}

// fillGaps queues the edits in each gap from the wiki's list of recent changes.
// Those that the stream delivers too are queued once.
func (b *Bot) fillGaps(ctx context.Context, s *site) {
	s.repeat(ctx, nil, func() (bool, error) {
		gaps, err := b.store.OpenGaps(ctx, s.ID)
		if len(gaps) == 0 {
			return false, err
		}
		return true, b.fill(ctx, s, gaps[0])
	})
}

func (b *Bot) fill(ctx context.Context, s *site, gap store.Gap) error {
	if horizon := time.Now().Add(-changesKept); gap.From.Before(horizon) {
		lost := store.Gap{Wiki: s.ID, From: gap.From, To: gap.To, Reason: "older than the wiki's recent changes"}
		if gap.To.Before(horizon.Add(time.Second)) {
			return b.loseGap(ctx, s, lost)
		}
		lost.To, gap.From = horizon, horizon
		if err := b.store.AddGap(ctx, lost); err != nil {
			return err
		}
		s.log.Error("edits are lost: mine a dump to recover their tags and sets", "from", lost.From, "to", lost.To, "reason", lost.Reason)
	}

	var jobs []store.Job
	queued := 0
	save := func() error {
		added, err := b.store.Fill(ctx, gap, jobs)
		jobs, queued = nil, queued+added
		return err
	}
	for c, err := range s.client.RecentChanges(ctx, gap.From, gap.To, s.Namespaces...) {
		if err = s.blame(ctx, err); err != nil {
			if saveErr := save(); saveErr != nil || pauses(err) || ctx.Err() != nil {
				return err
			}
			gap.Reason = err.Error()
			return b.loseGap(ctx, s, gap)
		}
		if gap.From = c.Time; c.Type != "log" {
			jobs = append(jobs, store.Job{Wiki: s.ID, Title: c.Title, RevID: c.RevID, ParentID: c.ParentID, Time: c.Time})
		}
		if len(jobs) == fillBatch {
			if err := save(); err != nil {
				return err
			}
		}
	}
	gap.From = gap.To.Add(time.Second)
	err := save()
	if queued > 0 {
		s.log.Info("filled a gap from recent changes", "until", gap.To, "revisions", queued)
	}
	return err
}

func (b *Bot) loseGap(ctx context.Context, s *site, gap store.Gap) error {
	s.log.Error("a gap cannot be filled", "from", gap.From, "to", gap.To, "reason", gap.Reason)
	_, err := b.store.Fill(ctx, gap, nil)
	return err
}
