package bot

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/puffwatch/puffwatch/config"
	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/internal/wikitext"
	"github.com/puffwatch/puffwatch/wiki"
)

// A site is one wiki as the bot works on it.
type site struct {
	config.Wiki
	log    *slog.Logger
	client *wiki.Client // nil when offline

	parser  atomic.Pointer[wikitext.Parser] // knows the wiki's template redirects
	learned chan struct{}                   // closed once the wiki has been asked for them
	queued  chan struct{}                   // signalled when the queue gains a row
}

// offlineSite returns a site that knows the template redirects last stored.
func (b *Bot) offlineSite(ctx context.Context, w config.Wiki) (*site, error) {
	parser, err := setup.Parser(ctx, b.store, w)
	if err != nil {
		return nil, err
	}
	s := &site{Wiki: w, log: b.log.With("wiki", w.ID), learned: make(chan struct{}), queued: make(chan struct{}, 1)}
	s.parser.Store(parser)
	if !b.model.Covers(w.Language) {
		s.log.Warn("the model does not cover this language: tags are logged, and nothing is scored", "language", w.Language)
	}
	return s, nil
}

// onlineSite returns a site with a client, which can edit if w publishes.
// It shares the rate limit of paceWith, if that is not nil.
func (b *Bot) onlineSite(ctx context.Context, w config.Wiki, paceWith *wiki.Client) (*site, error) {
	connect := setup.Reader
	if w.Publish {
		connect = setup.Writer
	}
	client, err := connect(b.cfg, w, b.log, setup.PaceWith(paceWith))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.ID, err)
	}
	s, err := b.offlineSite(ctx, w)
	if err != nil {
		return nil, err
	}
	s.client = client
	return s, nil
}

// outage reports whether a failed request was the wiki's fault and not the
// request's, by whether the wiki now fails the simplest request too.
func (s *site) outage(ctx context.Context) bool {
	_, err := s.client.Site(ctx)
	return wiki.Temporary(err)
}
