package bot

import (
	"context"
	"time"

	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/stream"
)

// Most events are skipped, and reading them again costs little, so the cursor
// moves past them only this often.
const advanceEvery = 5 * time.Second

// watch queues the sites' edits from the stream until ctx ends.
func (b *Bot) watch(ctx context.Context, sites map[string]*site) error {
	client, err := setup.Stream(b.cfg, b.log)
	if err != nil {
		return err
	}
	from, err := b.store.Cursor(ctx, client.URL)
	if err != nil {
		return err
	}
	in := &intake{Bot: b, sites: sites}
	if from == "" { // so that a kill before the first event loses nothing
		if err := b.store.Advance(ctx, in.position(stream.Since(time.Now()))); err != nil {
			return err
		}
	}
	return client.Run(ctx, stream.Cursor(from), in)
}

// An intake is the stream's handler.
type intake struct {
	*Bot
	sites    map[string]*site
	advanced time.Time
}

func (in *intake) Event(ctx context.Context, e stream.Event, after stream.Cursor) error {
	s := in.sites[e.Wiki]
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

func (in *intake) Skipped(reason string) { in.metrics.skipped.WithLabelValues(reason).Inc() }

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
