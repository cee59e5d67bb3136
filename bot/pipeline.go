package bot

import (
	"context"

	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/internal/wikitext"
)

// An edit is a revision on its way through the pipeline.
type edit struct {
	ref       store.Ref
	text      string
	rev       history.Revision
	ancestors history.Known // nil in a replay, where the miner compares the tags
}

// process turns an edit into all that is kept of it. It writes nothing.
func (b *Bot) process(ctx context.Context, s *site, e edit) (store.Result, error) {
	result := store.Result{
		Score:      store.Score{Ref: e.ref},
		SHA1:       history.SHA1(e.text),
		ParentSHA1: e.ancestors[e.rev.ParentID].Digest,
		Tagged:     len(e.rev.Kinds(wikitext.Article)) > 0,
		Live:       s.client != nil,
	}
	result.Events, _ = history.TagEvents(e.rev, e.ancestors.Find)
	if !b.model.Covers(s.Language) {
		return result, nil
	}

	found, err := b.judge.Assess(ctx, s.parser.Load().Parse(e.text))
	if err != nil {
		return store.Result{}, err
	}
	result.Score.Score, result.Model, result.Flagged = found.Score, b.model.ID(), found.Flagged
	if found.Flagged {
		result.Passage = found.Worst().Text
	}
	return result, nil
}
