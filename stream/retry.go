package stream

import (
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstPause = 100 * time.Millisecond
	maxPause   = 30 * time.Second

	// A connection that lasts this long was healthy, even if it brought nothing new.
	healthyAfter = 5 * time.Second
	// After this many connections in a row end while they repeat old events,
	// the rewind is cut short, or the stream might never advance.
	maxStalls = 2
)

// An attempt is how one connection went.
type attempt struct {
	from     resume
	lasted   time.Duration
	events   int  // accepted or skipped, repeats included
	advanced bool // some were new
	err      error
}

// A retry decides when and from where to connect again.
type retry struct {
	pauses backoff.ExponentialBackOff
	stalls int
}

func newRetry() *retry {
	return &retry{pauses: backoff.ExponentialBackOff{
		InitialInterval: firstPause, MaxInterval: maxPause, Multiplier: 2, RandomizationFactor: 0.25,
	}}
}

// after plans the connection that follows a, which left the stream read up to at.
func (r *retry) after(a attempt, at position) (resume, time.Duration) {
	ourFault := errors.Is(a.err, errHandler)
	if a.advanced || a.lasted >= healthyAfter && !ourFault {
		r.pauses.Reset()
	}
	if a.advanced {
		r.stalls = 0
	} else if a.events > 0 && !ourFault {
		r.stalls++
	}

	pause, rewind := r.pauses.NextBackOff(), fullRewind
	if r.stalls >= maxStalls {
		rewind = leastRewind
	}
	if refused, ok := errors.AsType[*refusal](a.err); ok {
		pause = max(pause, refused.retryAfter)
		if a.from.id != "" && refused.blamesID() {
			return at.since(rewind), pause
		}
	}
	return at.resume(rewind), pause
}
