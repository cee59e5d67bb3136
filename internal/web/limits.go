package web

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/puffwatch/puffwatch/internal/tone"
)

// The limits, which docs/web.md and openapi.json state.
const (
	maxBody      = 256 << 10 // bytes
	maxText      = 20_000    // characters, in a text of an instance
	maxTexts     = 100       // instances
	maxRevisions = 20        // instances
	maxRequests  = 64        // being answered at once
	maxQueue     = 16        // of those, using or awaiting the model; and as many for the wiki
	maxTime      = 30 * time.Second
)

var errBusy = refusal{http.StatusServiceUnavailable, "too many requests at once: try again in a moment", 2 * time.Second}

// NewServer returns a server that drops slow and idle clients.
func NewServer(h http.Handler) *http.Server {
	return &http.Server{
		Handler:           h,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      maxTime + 10*time.Second,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
}

// A ration is the callers' share of something that the stream needs too. They
// use it one at a time and pay afterwards, since the cost is not known before.
// While they are in debt, they are refused.
type ration struct {
	of     string
	credit *rate.Limiter
	cost   func(took time.Duration) int
	turn   chan struct{}
	queue  atomic.Int32
}

// modelRation is a quarter of the model's time, counted in milliseconds.
func modelRation() *ration {
	return &ration{
		of: "the model's time", credit: rate.NewLimiter(1000/4, int(maxTime.Milliseconds())), turn: make(chan struct{}, 1),
		cost: func(took time.Duration) int { return 1 + int(took.Milliseconds()) },
	}
}

// wikiRation is a tenth of the wiki's requests.
func wikiRation(perMinute int) *ration {
	const (
		wikimedia = 200 // requests a minute
		slowCost  = 20  // the requests lost to a slow one, after which the robot policy rests the client
	)
	share := float64(cmp.Or(perMinute, wikimedia)) / 10
	return &ration{
		of: "the wiki's requests", credit: rate.NewLimiter(rate.Limit(share/60), max(1, int(share))), turn: make(chan struct{}, 1),
		cost: func(took time.Duration) int {
			if took > time.Second {
				return slowCost
			}
			return 1
		},
	}
}

// spend runs work in its turn, or refuses.
func (r *ration) spend(ctx context.Context, work func() error) error {
	defer r.queue.Add(-1)
	if r.queue.Add(1) > maxQueue {
		return errBusy
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if lack := 1 - r.credit.Tokens(); lack > 0 {
		wait := time.Duration(lack / float64(r.credit.Limit()) * float64(time.Second))
		return refusal{http.StatusTooManyRequests, "callers have used their share of " + r.of + ": try again shortly", max(wait, time.Second)}
	}
	defer func(start time.Time) {
		for owed := r.cost(time.Since(start)); owed > 0; owed -= r.credit.Burst() {
			r.credit.ReserveN(time.Now(), min(owed, r.credit.Burst()))
		}
	}(time.Now())
	return work()
}

// withJudge runs work on the model in service, within its ration. The judge is
// not the stream's, whose cache a caller could otherwise flush.
func (s *server) withJudge(ctx context.Context, work func(*tone.Judge) error) error {
	return s.model.spend(ctx, func() error {
		borrowed, done := s.models.Borrow()
		defer done()
		if own := s.judge.Load(); own == nil || own.Model() != borrowed.Model() {
			s.judge.Store(tone.New(borrowed.Model()))
		}
		return work(s.judge.Load())
	})
}

// A memo keeps the result of a read of the store, so that its cost does not grow with the callers.
type memo[T any] struct {
	mu    sync.Mutex
	until time.Time
	value T
	err   error
}

// get returns the last result, or loads one that lasts for life, and for at least ten times what it took.
func (m *memo[T]) get(ctx context.Context, life time.Duration, load func(context.Context) (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if start := time.Now(); start.After(m.until) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxTime) // others wait for it too
		defer cancel()
		if m.value, m.err = load(ctx); m.err != nil {
			life = 0
		}
		m.until = time.Now().Add(max(life, 10*time.Since(start)))
	}
	return m.value, m.err
}
