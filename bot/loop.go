package bot

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const pollEvery = 500 * time.Millisecond

// repeat calls step until ctx ends, once the site's template redirects are
// known. It rests after a step that found no work, until wake at the latest,
// and backs off while steps fail.
func (s *site) repeat(ctx context.Context, wake <-chan struct{}, step func() (worked bool, err error)) {
	s.awaitRedirects(ctx)
	retry := newBackoff()
	for {
		switch worked, err := step(); {
		case ctx.Err() != nil:
			return
		case err != nil:
			wait := retry.NextBackOff()
			s.log.Warn("work is paused", "err", err, "retry_in", wait)
			sleep(ctx, wait, nil)
		case worked:
			retry.Reset()
		default:
			sleep(ctx, pollEvery, wake)
		}
	}
}

func newBackoff() *backoff.ExponentialBackOff {
	b := backoff.NewExponentialBackOff()
	b.MaxInterval = 30 * time.Second
	return b
}

// sleep waits for d to pass, for wake, or for ctx to end.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-time.After(d):
	case <-wake:
	case <-ctx.Done():
	}
}
