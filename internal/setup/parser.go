package setup

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/puffwatch/puffwatch/config"
	"github.com/puffwatch/puffwatch/internal/dump"
	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/internal/wikitext"
	"github.com/puffwatch/puffwatch/wiki"
)

// Parser returns a parser of w's language that knows the template redirects last stored for w.
func Parser(ctx context.Context, s *store.Store, w config.Wiki) (*wikitext.Parser, error) {
	parser, err := wikitext.New(w.Language)
	if err != nil {
		return nil, err
	}
	redirects, err := s.Redirects(ctx, w.ID)
	if err != nil {
		return nil, err
	}
	return parser.On(wikitext.Site{Aliases: redirects}), nil
}

// LearnParser asks w for its template redirects, stores them, and returns a parser that knows them.
func LearnParser(ctx context.Context, s *store.Store, w config.Wiki, c *wiki.Client) (*wikitext.Parser, error) {
	parser, err := wikitext.New(w.Language)
	if err != nil {
		return nil, err
	}
	redirects, err := c.TemplateNames(ctx, parser.Templates())
	if err != nil {
		return nil, err
	}
	return parser.On(wikitext.Site{Aliases: redirects}), s.SetRedirects(ctx, w.ID, redirects)
}

// ExportWiki returns the settings of the wiki that an export came from. An
// export that does not name its wiki is taken for the first one configured.
func ExportWiki(cfg config.Config, site dump.Site, log *slog.Logger) config.Wiki {
	w, configured := cfg.Wiki(cmp.Or(site.DBName, cfg.Wikis[0].ID))
	if configured {
		return w
	}
	w.Language = cmp.Or(site.Language, w.Language)
	if _, err := wikitext.New(w.Language); err != nil {
		log.Warn("no rules for this export's language: reading it by the English ones", "wiki", w.ID, "language", w.Language)
		w.Language = "en"
	}
	return w
}
