package bot

import (
	"context"
	"time"
)

// prune keeps the store from growing without end, until ctx ends.
func (b *Bot) prune(ctx context.Context) {
	for ; b.cfg.RetentionDays > 0 && ctx.Err() == nil; sleep(ctx, time.Hour, nil) {
		if err := b.store.Prune(ctx, time.Now().AddDate(0, 0, -b.cfg.RetentionDays)); err != nil && ctx.Err() == nil {
			b.log.Error("old results were not pruned", "err", err)
		}
	}
}
