package bot

import (
	"context"
	"errors"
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
// Those that the stream delivers too are queued once. No failure closes a gap:
// only age does.
func (b *Bot) fillGaps(ctx context.Context, s *site) {
	s.repeat(ctx, nil, func() (bool, error) {
		gaps, err := b.store.OpenGaps(ctx, s.ID)
		for _, gap := range gaps {
			if err = errors.Join(err, s.blame(ctx, b.fill(ctx, s, gap))); pauses(err) {
				break
			}
		}
		return len(gaps) > 0, err
	})
}

func (b *Bot) fill(ctx context.Context, s *site, gap store.Gap) error {
	var jobs []store.Job
	queued, begun := 0, false
	save := func() error {
		added, err := b.store.Fill(ctx, gap, jobs)
		jobs, queued = nil, queued+added
		return err
	}
	for c, err := range s.client.RecentChanges(ctx, gap.From, gap.To, s.Namespaces...) {
		if err == nil && !begun {
			begun, err = true, b.noteLoss(ctx, s, gap.From, c.Time)
		}
		if err != nil {
			return errors.Join(err, save())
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
	if !begun {
		if err := b.noteLoss(ctx, s, gap.From, gap.To); err != nil {
			return err
		}
	}
	gap.From = gap.To.Add(time.Second)
	err := save()
	if err == nil && queued > 0 {
		s.log.Info("filled a gap from recent changes", "until", gap.To, "revisions", queued)
	}
	return err
}

// noteLoss takes a span in which the wiki lists no change, and records as lost
// the part that is too old for that to mean that there was none.
func (b *Bot) noteLoss(ctx context.Context, s *site, from, until time.Time) error {
	if horizon := time.Now().Add(-changesKept); horizon.Before(until) {
		until = horizon
	}
	lost := store.Gap{Wiki: s.ID, From: from, To: until.Add(-time.Second), Reason: "older than the wiki's recent changes"}
	if lost.To.Before(lost.From) {
		return nil
	}
	s.log.Error("edits are lost: mine a dump to recover their tags and sets", "from", lost.From, "to", lost.To, "reason", lost.Reason)
	return b.store.AddGap(ctx, lost)
}
