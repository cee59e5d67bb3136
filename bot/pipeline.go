package bot

import (
	"context"
	"slices"

	"github.com/puffwatch/puffwatch/internal/history"
	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/internal/wikitext"
)

const articleNamespace = 0

// isArticle reports whether the pipeline reads a page. Old exports name no content model.
func isArticle(namespace int, contentModel string) bool {
	return namespace == articleNamespace && (contentModel == "wikitext" || contentModel == "")
}

// An edit is a revision on its way through the pipeline.
type edit struct {
	ref       store.Ref
	text      string
	rev       history.Revision
	ancestors map[int64]history.Revision
}

// process turns an edit into all that is kept of it. It writes nothing.
func (b *Bot) process(ctx context.Context, s *site, e edit) (store.Result, error) {
	result := store.Result{
		Score:  store.Score{Ref: e.ref},
		SHA1:   e.rev.SHA1,
		Tagged: slices.ContainsFunc(e.rev.Tags, func(t wikitext.Tag) bool { return t.Scope == wikitext.Article }),
	}
	compare(&result, e.rev, e.ancestors)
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

// compare fills in what a revision's ancestors tell of it.
func compare(result *store.Result, rev history.Revision, ancestors map[int64]history.Revision) {
	result.ParentSHA1 = ancestors[rev.ParentID].SHA1
	result.Events, _ = history.TagEvents(rev, ancestors)
}
