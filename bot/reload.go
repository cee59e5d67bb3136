package bot

import (
	"context"
	"errors"
	"fmt"

	"github.com/puffwatch/puffwatch/config"
	"github.com/puffwatch/puffwatch/internal/setup"
)

// Reload puts a bundle in service while the bot runs, and has the listed pages
// scored again. No edit is dropped. If the bundle is bad, the old one stays.
func (b *Bot) Reload(ctx context.Context, m config.Model) error {
	cfg := b.cfg
	cfg.Model = m
	loaded, err := setup.Model(cfg, b.log)
	if err != nil {
		return fmt.Errorf("the model in service stays: %w", err)
	}
	return errors.Join(b.models.Replace(loaded), b.rescoreListed(ctx))
}

// rescoreListed queues the listed pages of each wiki whose model or thresholds have changed.
func (b *Bot) rescoreListed(ctx context.Context) error {
	judge, done := b.models.Borrow()
	defer done()
	for _, w := range b.cfg.Wikis {
		basis := fmt.Sprint(judge.Model().ID(), thresholds(w, judge.Model()), w.Namespaces)
		if err := b.store.VisitListed(ctx, w.ID, basis); err != nil {
			return err
		}
	}
	return nil
}
