package bot

import (
	"context"
	"fmt"
)

// Scan works off the pages that are queued for one wiki, as the daemon would,
// and tells progress how many after each batch. It gives way to a running
// daemon's live edits, and may return while that daemon finishes the rest.
func (b *Bot) Scan(ctx context.Context, wikiID string, progress func(pages int)) error {
	w, ok := b.cfg.Wiki(wikiID)
	if !ok {
		return fmt.Errorf("wiki %q is not configured", wikiID)
	}
	w.Publish = false
	s, err := b.onlineSite(ctx, w, nil)
	if err != nil {
		return err
	}
	for {
		visited, err := b.visitNext(ctx, s)
		if err != nil {
			return err
		}
		if visited == 0 {
			return b.illustrateAll(ctx, s)
		}
		progress(visited)
	}
}
