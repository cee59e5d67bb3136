package model

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/bits"
	"slices"
	"time"
)

const (
	// patience is the longest that a window waits for company while the device is idle.
	patience = 2 * time.Millisecond
	// recovery is how long a budget that was halved takes to double.
	recovery = time.Minute
	// queueLength is how many windows may wait before their callers do too.
	queueLength = 4096
)

var errOutOfMemory = errors.New("out of device memory")

// A device gives a logit for each window of a batch, whose first is its longest.
type device interface {
	run(batch []window) ([]float32, error)
}

// A promise waits for a result that is on its way. It is called at most once.
type promise func() (float64, error)

// A batcher gathers the windows of all callers into batches for one device. It
// works in rounds, each of all the windows that were waiting, so none starves.
type batcher struct {
	device  device
	log     *slog.Logger
	queue   chan request
	stopped chan struct{}

	limit   int       // the most tokens in a padded batch
	budget  int       // the limit, or less since the device ran out of memory
	changed time.Time // when the budget last did
}

type request struct {
	window
	ctx     context.Context
	arrived time.Time
	answer  chan<- answer
}

type answer struct {
	logit float32
	err   error
}

func newBatcher(d device, limit int, log *slog.Logger) *batcher {
	b := &batcher{device: d, log: log, queue: make(chan request, queueLength), stopped: make(chan struct{}), limit: limit, budget: limit}
	go func() {
		defer close(b.stopped)
		for first := range b.queue {
			b.serve(b.gather(first))
		}
	}()
	return b
}

// close returns once the device is out of use. No submit may follow it.
func (b *batcher) close() {
	close(b.queue)
	<-b.stopped
}

// submit promises a window's logit, and leaves the caller free to prepare the next.
func (b *batcher) submit(ctx context.Context, w window) promise {
	answered := make(chan answer, 1)
	select {
	case b.queue <- request{w, ctx, time.Now(), answered}:
	case <-ctx.Done():
	}
	return func() (float64, error) {
		select {
		case a := <-answered:
			return float64(a.logit), a.err
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// gather returns a round, once it would fill a batch or its first has waited enough.
func (b *batcher) gather(first request) []request {
	round, deadline := []request{first}, time.After(patience-time.Since(first.arrived))
wait:
	for tokens := first.width(); tokens < b.budget; {
		select {
		case r, open := <-b.queue:
			if !open {
				break wait
			}
			round, tokens = append(round, r), tokens+r.width()
		case <-deadline:
			break wait
		}
	}
	for range len(b.queue) {
		round = append(round, <-b.queue)
	}
	return round
}

// serve answers each request of a round whose caller still waits.
func (b *batcher) serve(round []request) {
	slices.SortStableFunc(round, func(p, q request) int { return cmp.Compare(q.width(), p.width()) })
	for {
		if round = slices.DeleteFunc(round, func(r request) bool { return r.ctx.Err() != nil }); len(round) == 0 {
			return
		}
		if b.budget < b.limit && time.Since(b.changed) >= recovery {
			b.budget, b.changed = min(2*b.budget, b.limit), time.Now()
		}
		batch := nextBatch(round, b.budget)
		logits, err := b.device.run(batch)
		if errors.Is(err, errOutOfMemory) && len(batch) > 1 {
			b.budget, b.changed = len(batch)*batch[0].width()/2, time.Now()
			b.log.Warn("out of device memory: halving the batch", "tokens", b.budget)
			continue
		}
		for i, r := range round[:len(batch)] {
			if err != nil {
				r.answer <- answer{err: err}
			} else {
				r.answer <- answer{logit: logits[i]}
			}
		}
		round = round[len(batch):]
	}
}

// nextBatch returns the first of some windows, which come longest first, and as
// many more of its bucket as the budget holds when they are padded.
func nextBatch(round []request, budget int) []window {
	first := round[0].window
	batch := []window{first}
	for _, r := range round[1:] {
		if bucket(r.window) != bucket(first) || (len(batch)+1)*first.width() > budget {
			break
		}
		batch = append(batch, r.window)
	}
	return batch
}

// bucket classes windows by width: up to 32 tokens, up to 64, up to 128, and so on.
func bucket(w window) int { return bits.Len(uint(w.width()-1) / 32) }
