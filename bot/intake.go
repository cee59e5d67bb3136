package bot

import (
	"context"
	"time"

	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/stream"
)

// Most events are skipped, and reading them again costs little, so the cursor
// moves past them only this often.
const advanceEvery = 5 * time.Second

// maxTitle is in bytes: MediaWiki's 255, and room for a namespace.
const maxTitle = 512

// watch queues the sites' edits from the stream until ctx ends.
func (b *Bot) watch(ctx context.Context, feed *stream.Client, sites map[string]*site) error {
	stored, err := b.store.Cursor(ctx, feed.URL)
	if err != nil {
		return err
	}
	from, in := stream.Cursor(stored), &intake{Bot: b, sites: sites, reached: time.Now()}
	if from == "" { // so that a kill before the first event loses nothing
		err = b.store.Advance(ctx, in.position(stream.Since(in.reached)))
	} else if left := from.Time(); !left.IsZero() {
		b.pulse.position.set(left)
		err = b.noteGap(ctx, sites, left, in.reached)
	}
	if err != nil {
		return err
	}
	return feed.Run(ctx, from, in)
}

// An intake is the stream's handler.
type intake struct {
	*Bot
	sites    map[string]*site
	reached  time.Time // no gap before this is unrecorded
	advanced time.Time
	last     stream.Cursor
}

func (in *intake) Event(ctx context.Context, e stream.Event, after stream.Cursor) error {
	if after != in.last { // a stalled stream still repeats its last minute at each connection
		in.last = after
		in.pulse.heard.set(time.Now())
	}
	if err := in.reach(ctx, after.Time()); err != nil {
		return err
	}
	s := in.sites[e.Wiki]
	if len(e.Title) > maxTitle || e.Log != nil && len(e.Log.Target) > maxTitle {
		in.Skipped("malformed")
		return in.advance(ctx, after)
	}
	if s != nil && e.Log != nil && (e.Log.Type == "delete" || e.Log.Type == "move") {
		return in.store.Stir(ctx, e.Wiki, e.Title, in.position(after), arrivals(s, e)...)
	}
	if reason := skipReason(s, e); reason != "" {
		in.Skipped(reason)
		return in.advance(ctx, after)
	}
	job := store.Job{Wiki: e.Wiki, Title: e.Title, RevID: e.Revision, ParentID: e.Parent, Time: e.Time}
	added, err := in.store.Enqueue(ctx, job, in.position(after))
	switch {
	case err != nil:
		return err
	case !added:
		in.Skipped("duplicate")
	}
	select {
	case s.queued <- struct{}{}:
	default:
	}
	return nil
}

// reach follows the stream's time, and records a gap if it has jumped.
func (in *intake) reach(ctx context.Context, t time.Time) error {
	in.pulse.position.set(t)
	if t.After(time.Now().Add(suspectJump)) || !t.After(in.reached) {
		return nil
	}
	if t.Sub(in.reached) > suspectJump {
		if err := in.noteGap(ctx, in.sites, in.reached, t); err != nil {
			return err
		}
	}
	in.reached = t
	return nil
}

func (in *intake) Skipped(reason string) {
	in.metrics.skipped.WithLabelValues(reason).Inc()
}

// skipReason says why an event is of no interest, or is empty for an edit to a
// watched page. Bots' edits count: they add and rename tags too.
func skipReason(s *site, e stream.Event) string {
	switch {
	case s == nil:
		return "other_wiki"
	case e.Type != "edit" && e.Type != "new":
		return "not_an_edit"
	case !s.watches(e.Namespace, ""):
		return "other_namespace"
	case e.Revision <= 0:
		return "no_revision"
	}
	return ""
}

// arrivals returns a visit to the page that a log entry may have brought into
// view, as when a draft is accepted.
func arrivals(s *site, e stream.Event) []store.Visit {
	switch {
	case e.Log.Action == "restore" && s.watches(e.Namespace, ""):
		return []store.Visit{{Wiki: e.Wiki, Title: e.Title}}
	case e.Log.Target != "" && e.Namespace != 0:
		return []store.Visit{{Wiki: e.Wiki, Title: e.Log.Target, Arrived: e.Time}}
	}
	return nil
}

func (in *intake) advance(ctx context.Context, to stream.Cursor) error {
	if time.Since(in.advanced) < advanceEvery {
		return nil
	}
	in.advanced = time.Now()
	return in.store.Advance(ctx, in.position(to))
}

func (in *intake) position(c stream.Cursor) store.Position {
	return store.Position{Stream: in.cfg.Stream.URL, Cursor: string(c)}
}
