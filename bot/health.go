package bot

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// probeTimeout bounds a look at the store for /metrics or /healthz.
const probeTimeout = 3 * time.Second

// A moment is a time that goroutines share.
type moment struct{ nanos atomic.Int64 }

func (m *moment) set(t time.Time) { m.nanos.Store(t.UnixNano()) }

func (m *moment) age() time.Duration { return time.Since(time.Unix(0, m.nanos.Load())) }

// A pulse holds the daemon's signs of life.
type pulse struct {
	heard    moment // a new event from the stream
	position moment // the time of the stream's latest event
	worked   moment // a job left the queue, or failed
}

// start counts the present as the last sign of each kind.
func (p *pulse) start() {
	for _, m := range []*moment{&p.heard, &p.position, &p.worked} {
		m.set(time.Now())
	}
}

func (b *Bot) health(w http.ResponseWriter, r *http.Request) {
	if faults := b.faults(r.Context()); len(faults) > 0 {
		http.Error(w, strings.Join(faults, "\n"), http.StatusServiceUnavailable)
		return
	}
	if !b.lease.held.Load() {
		fmt.Fprintln(w, "ok: standing by for another daemon")
		return
	}
	fmt.Fprintln(w, "ok")
}

// faults says what is wrong with the daemon, a line for each part.
func (b *Bot) faults(ctx context.Context) (faults []string) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	status, err := b.store.Status(ctx)
	if failure := b.lease.failure.Load(); err == nil && failure != nil {
		err = *failure
	}
	if err != nil {
		faults = append(faults, "store: "+err.Error())
	}
	if !b.lease.held.Load() {
		return faults
	}
	// The stream reconnects after one idle period, so two mean that did not help.
	patience := 2 * time.Duration(b.cfg.Stream.IdleSeconds) * time.Second
	if silent := b.pulse.heard.age(); silent > patience {
		faults = append(faults, fmt.Sprintf("stream: stalled, with no new event for %s", silent.Round(time.Second)))
	}
	if stuck := min(time.Since(status.OldestFresh), b.pulse.worked.age()); err == nil && stuck > patience {
		faults = append(faults, fmt.Sprintf("queue: stuck for %s, with %d revisions waiting", stuck.Round(time.Second), status.Waiting))
	}
	return faults
}
