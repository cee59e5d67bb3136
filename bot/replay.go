package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/puffwatch/puffwatch/internal/dump"
	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/mine"
	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/internal/store"
)

// Replay sends the articles of a MediaWiki XML export through the pipeline,
// offline, and returns the id of the wiki that they were stored under. If the
// export is broken, the revisions before the break are kept.
func (b *Bot) Replay(ctx context.Context, path string) (wikiID string, err error) {
	export, err := dump.Open(path)
	if err != nil {
		return "", err
	}
	defer export.Close()
	s, err := b.offlineSite(ctx, setup.ExportWiki(b.cfg, export.Site(), b.log))
	if err != nil {
		return "", err
	}
	for revisions := 0; ; {
		page, err := export.NextPage()
		if errors.Is(err, io.EOF) {
			s.log.Info("replayed", "file", path, "revisions", revisions)
			return s.ID, nil
		}
		if err != nil {
			return s.ID, err
		}
		h, err := mine.Read(ctx, export, s.ID, page)
		if h != nil {
			err = errors.Join(err, b.replayPage(ctx, s, h, err == nil))
			revisions += len(h.Revisions)
		}
		if err != nil {
			return s.ID, err
		}
	}
}

// replayPage mines a page, and scores each revision. Only a whole page gives sets.
func (b *Bot) replayPage(ctx context.Context, s *site, h *mine.History, whole bool) error {
	defer h.Close()
	found, err := mine.Miner{Parser: s.parser.Load()}.Mine(ctx, h, time.Time{})
	if err != nil {
		return err
	}
	var results []store.Result
	err = h.Texts(ctx, func(rev history.Revision, text string) error {
		result, err := b.process(ctx, s, edit{ref: h.Ref(rev), text: text, rev: rev})
		if err != nil {
			return fmt.Errorf("revision %d: %w", rev.ID, err)
		}
		results = append(results, result)
		return nil
	})
	if err != nil {
		return err
	}
	if !whole {
		found.Sets, found.From = nil, found.Latest.Time.Add(time.Second)
	}
	return errors.Join(b.store.Save(ctx, results...), b.store.SaveMined(ctx, store.Bookmark{}, found))
}
