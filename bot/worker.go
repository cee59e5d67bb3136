package bot

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strings"
	"time"

	"github.com/puffwatch/puffwatch/internal/store"
)

const (
	batchSize   = 25 // with their parents, the 50 revisions that one request holds
	maxAttempts = 8  // waits of 1, 3, 9 ... seconds: 18 minutes in all
)

// workFresh processes new revisions in batches.
func (b *Bot) workFresh(ctx context.Context, s *site) {
	b.work(ctx, s, s.queued, func() ([]store.Job, error) { return b.store.Fresh(ctx, s.ID, batchSize) })
}

// workRetries processes the revisions that have failed before. They go one at a
// time and apart from the new ones, so that a bad one spoils and delays no other.
func (b *Bot) workRetries(ctx context.Context, s *site) {
	b.work(ctx, s, nil, func() ([]store.Job, error) { return b.store.Due(ctx, s.ID, 1) })
}

// work handles the jobs that take returns, until ctx ends.
func (b *Bot) work(ctx context.Context, s *site, wake <-chan struct{}, take func() ([]store.Job, error)) {
	s.repeat(ctx, wake, func() (bool, error) {
		jobs, err := take()
		if len(jobs) == 0 {
			return false, err
		}
		return true, b.handle(ctx, s, jobs)
	})
}

// handle stores a result or a failure for each job. An error is a fault of the
// wiki or the store: it counts against no job, and they stay in the queue.
func (b *Bot) handle(ctx context.Context, s *site, jobs []store.Job) error {
	fetched := fetchBatch(ctx, s, jobs)
	for _, job := range jobs {
		err := b.attempt(ctx, s, job, fetched)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errUnwatched):
			b.metrics.skipped.WithLabelValues("not_an_article").Inc()
			err = b.store.Drop(ctx, job)
		case err != nil && !pauses(err):
			err = b.fail(ctx, s, job, err)
		}
		if err != nil {
			return err
		}
		b.pulse.worked.set(time.Now())
	}
	return nil
}

// attempt sends one job through the pipeline.
func (b *Bot) attempt(ctx context.Context, s *site, job store.Job, fetched *batch) (err error) {
	defer recovered(s, job.RevID, &err)
	e, err := fetched.edit(ctx, job)
	if err != nil {
		return err
	}
	r, err := b.process(ctx, s, e, nil)
	if err != nil {
		return err
	}
	b.metrics.processed.WithLabelValues(s.ID).Inc()
	b.metrics.delay.Observe(job.Waited().Seconds())
	if r.Model != "" {
		b.metrics.scores.WithLabelValues(s.ID).Observe(r.Score.Score)
	}
	s.log.Debug("processed", "title", r.Title, "rev", r.RevID, "score", r.Score.Score)
	for _, e := range r.Events {
		b.metrics.tagEvents.WithLabelValues(s.ID, string(e.Action)).Inc()
		s.log.Info("tag "+string(e.Action), "title", r.Title, "rev", r.RevID, "kind", e.Kind, "scope", e.Scope)
	}
	return nil
}

// recovered, when deferred, makes a panic the failure of one revision.
func recovered(s *site, rev int64, err *error) {
	if p := recover(); p != nil {
		s.log.Error("panic", "rev", rev, "stack", string(debug.Stack()))
		*err = fmt.Errorf("panic: %v", p)
	}
}

// fail makes a job wait three times as long as it last did, or sets it aside.
func (b *Bot) fail(ctx context.Context, s *site, job store.Job, cause error) error {
	// It may quote the wiki, and a reason that MariaDB refuses would block the queue.
	reason := strings.ToValidUTF8(fmt.Sprintf("%.1000s", cause), "?")
	if errors.Is(cause, errHidden) || job.Attempts+1 >= maxAttempts {
		s.log.Warn("revision set aside", "title", job.Title, "rev", job.RevID, "reason", reason)
		return b.store.SetAside(ctx, job, reason)
	}
	wait := time.Duration(math.Pow(3, float64(job.Attempts))) * time.Second
	s.log.Debug("revision postponed", "title", job.Title, "rev", job.RevID, "reason", reason, "retry_in", wait)
	return b.store.Postpone(ctx, job, reason, wait)
}
