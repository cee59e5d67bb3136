package bot

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/puffwatch/puffwatch/internal/store"
)

const (
	renewEvery = 500 * time.Millisecond
	// A lease that is seen unchanged for this long has lapsed.
	lapseAfter = 3 * time.Second
)

var errLostLease = errors.New("another daemon has taken over the store")

// A lease lets one daemon at a time work on a store. Two that overlap for a
// moment do no harm, since every write is keyed, and each post first renews it.
type lease struct {
	store  *store.Store
	holder string

	held    atomic.Bool
	failure atomic.Pointer[error] // of the last attempt, which was a write
}

func newLease(s *store.Store) *lease { return &lease{store: s, holder: rand.Text()} }

// take returns the lease as it stands after an attempt to take or renew it.
func (l *lease) take(ctx context.Context, lapsed store.Lease) (store.Lease, error) {
	now, err := l.store.TakeLease(ctx, l.holder, lapsed)
	if l.failure.Store(&err); err == nil {
		l.held.Store(now.Holder == l.holder)
	}
	return now, err
}

// renew returns errLostLease if another daemon has the lease.
func (l *lease) renew(ctx context.Context) error {
	if _, err := l.take(ctx, store.Lease{}); err != nil || l.held.Load() {
		return err
	}
	return errLostLease
}

// await returns when the lease is held, or ctx ends. It says once why it waits.
func (l *lease) await(ctx context.Context, log *slog.Logger) {
	var seen, lapsed store.Lease
	var seenAt time.Time
	var failing bool
	for ctx.Err() == nil {
		now, err := l.take(ctx, lapsed)
		switch {
		case err != nil:
			if !failing && ctx.Err() == nil {
				log.Warn("waiting for the store", "err", err)
			}
			// The holder could not renew either, so its time starts again.
			failing, lapsed, seenAt = true, store.Lease{}, time.Now()
		case l.held.Load():
			return
		case now != seen:
			if seen == (store.Lease{}) {
				log.Info("standing by: the store's lease is held")
			}
			seen, seenAt = now, time.Now()
		case time.Since(seenAt) >= lapseAfter:
			lapsed = now
			continue
		}
		sleep(ctx, renewEvery/2, nil)
	}
}

// keep renews the lease until ctx ends or it is lost. While the store cannot be
// written nobody else can take it, so that is no reason to stop.
func (l *lease) keep(ctx context.Context) error {
	for ; ctx.Err() == nil; sleep(ctx, renewEvery, nil) {
		if err := l.renew(ctx); errors.Is(err, errLostLease) {
			return err
		}
	}
	return nil
}

// drop frees the lease, so that the next daemon need not wait for it to lapse.
func (l *lease) drop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return l.store.DropLease(ctx, l.holder)
}
