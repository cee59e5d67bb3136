package wiki

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

// Wikimedia's rate limit and robot policy.
const (
	defaultPerMinute = 200
	userPerSecond    = 10
	anonPerSecond    = 4
	userInFlight     = 3 // an anonymous client has one request in flight
	slowRequest      = time.Second
	restAfterSlow    = 5 * time.Second
)

// maxWait is the longest pause that a call sits out. A longer one fails it.
const maxWait = 2 * time.Minute

// A pacer decides when each of a client's requests may start.
type pacer struct {
	inFlight *semaphore.Weighted
	minute   *rate.Limiter
	exempt   bool // from the robot policy's waits

	mu     sync.Mutex
	starts [userPerSecond]time.Time // of the latest requests, newest first
	resume time.Time                // no request starts earlier
}

func newPacer(perMinute int) *pacer {
	// A full bucket and a minute's refill together stay within the limit.
	burst := max(perMinute/10, 1)
	refill := rate.Limit(max(perMinute-burst, 1)) / 60
	return &pacer{
		inFlight: semaphore.NewWeighted(userInFlight),
		minute:   rate.NewLimiter(refill, burst),
		exempt:   perMinute > 60*userPerSecond,
	}
}

// start waits for a request's turn. The caller calls done when it has ended.
func (p *pacer) start(ctx context.Context, loggedIn bool) (done func(), err error) {
	weight, perSecond := int64(userInFlight), anonPerSecond
	if loggedIn {
		weight, perSecond = 1, userPerSecond
	}
	if err := p.inFlight.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	if err := p.wait(ctx, perSecond); err != nil {
		p.inFlight.Release(weight)
		return nil, err
	}
	began := time.Now()
	return func() {
		if !p.exempt && time.Since(began) > slowRequest {
			p.pause(restAfterSlow)
		}
		p.inFlight.Release(weight)
	}, nil
}

// wait looks again after every sleep, since a pause may have begun meanwhile.
func (p *pacer) wait(ctx context.Context, perSecond int) error {
	for {
		d := p.admit(perSecond)
		if d == 0 {
			return nil
		}
		if d > maxWait {
			return &outage{error: fmt.Errorf("the wiki asked for a pause, which lasts another %v", d.Round(time.Second))}
		}
		if err := sleep(ctx, d); err != nil {
			return err
		}
	}
}

// admit counts a request and returns 0, or else returns how long to wait.
func (p *pacer) admit(perSecond int) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	d := p.resume.Sub(now)
	if !p.exempt {
		d = max(d, p.starts[perSecond-1].Add(time.Second).Sub(now))
	}
	if d > 0 {
		return d
	}
	if r := p.minute.ReserveN(now, 1); r.DelayFrom(now) > 0 {
		r.CancelAt(now)
		return r.DelayFrom(now)
	}
	copy(p.starts[1:], p.starts[:])
	p.starts[0] = now
	return 0
}

// pause holds back every request for d, or longer if a longer pause is on.
func (p *pacer) pause(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := time.Now().Add(d); t.After(p.resume) {
		p.resume = t
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
