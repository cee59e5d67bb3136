package patrol

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/puffwatch/puffwatch/internal/evidence"
	"github.com/puffwatch/puffwatch/internal/textdiff"
	"github.com/puffwatch/puffwatch/internal/wikitext"
)

const (
	// A rewrite must multiply its sentences' odds by this much. Mending a comma
	// in someone else's puffery does not.
	minRise = 3
	// maxAdditions is how many passages of one edit are followed.
	maxAdditions = 5
	// minAddition is in bytes. The model cannot judge less, such as a name in a list.
	minAddition = 20
)

// An addition is the sentences of a passage that an edit wrote.
type addition struct {
	passage   string
	sentences []string
	replaced  map[string]string // by sentence: the one that it is a rewrite of
}

// additions returns the passages to which an edit added promotional text. It
// compares sentences, so that text which was moved, split or joined is not new.
func (r Rules) additions(ctx context.Context, e Edit) ([]Finding, error) {
	var gone, changed []string
	for _, c := range textdiff.Changes(voices(*e.Parent), voices(e.Doc)) {
		gone, changed = append(gone, c.Before), append(changed, c.After)
	}
	replaced := map[string]string{}
	for _, c := range textdiff.Changes(textdiff.SentencesOf(gone...), textdiff.SentencesOf(changed...)) {
		replaced[c.After] = c.Before
	}
	var written []addition
	for _, passage := range changed {
		isOld := func(sentence string) bool { _, isNew := replaced[sentence]; return !isNew }
		written = append(written, addition{passage, slices.DeleteFunc(textdiff.SentencesOf(passage), isOld), replaced})
	}
	found, err := r.promotional(ctx, e, written)
	if len(found) == 0 {
		return nil, err
	}

	recent, err := e.Past.Recent(ctx)
	if err != nil {
		return nil, err
	}
	restored := map[string]bool{}
	for _, v := range recent {
		for _, sentence := range textdiff.SentencesOf(voices(v.Doc)...) {
			restored[sentence] = true
		}
	}
	for i := range written {
		written[i].sentences = slices.DeleteFunc(written[i].sentences, func(s string) bool { return restored[s] })
	}
	return r.promotional(ctx, e, written)
}

// promotional returns the worst of the additions that reach the threshold, and
// read markedly worse than what they replaced.
func (r Rules) promotional(ctx context.Context, e Edit, written []addition) (found []Finding, _ error) {
	for _, a := range written {
		added := strings.Join(a.sentences, " ")
		if len(added) < minAddition {
			continue
		}
		after, err := r.score(ctx, added)
		if err != nil {
			return nil, err
		}
		if after < r.Thresholds[Edits] {
			continue
		}
		var replaced []string
		for _, sentence := range a.sentences {
			replaced = append(replaced, a.replaced[sentence])
		}
		before, err := r.score(ctx, strings.Join(strings.Fields(strings.Join(replaced, " ")), " "))
		if err != nil {
			return nil, err
		}
		if evidence.LogOdds(after)-evidence.LogOdds(before) >= math.Log(minRise) {
			f := e.finding(Edits)
			f.Score, f.Passage, f.Added = after, a.passage, added
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, worstFirst)
	return found[:min(len(found), maxAdditions)], nil
}

// trace follows an addition into a later document, through small changes. It
// leaves Added empty if none of it is there.
func (r Rules) trace(ctx context.Context, f *Finding, doc wikitext.Document) (err error) {
	passages := voices(doc)
	if !slices.Contains(passages, f.Passage) {
		f.Passage, f.Added = locate(f.Added, f.Passage, passages)
	}
	f.Score, err = r.score(ctx, f.Added)
	return err
}

// locate returns the passage that holds the most of some sentences, as they are
// or reworded, and what it holds of them. They were once in the passage was.
func locate(added, was string, passages []string) (passage, held string) {
	sentences, old := textdiff.SentencesOf(added), textdiff.SentencesOf(was)
	want := textdiff.NewProfile(added)
	for _, candidate := range passages {
		if want.Shared(textdiff.NewProfile(candidate)) < minAddition/2 {
			continue
		}
		now := textdiff.SentencesOf(candidate)
		became := map[string]string{}
		for _, c := range textdiff.Changes(old, now) {
			became[c.Before] = c.After
		}
		var kept []string
		for _, sentence := range sentences {
			if slices.Contains(now, sentence) {
				kept = append(kept, sentence)
			} else if became[sentence] != "" {
				kept = append(kept, became[sentence])
			}
		}
		if text := strings.Join(kept, " "); len(text) > len(held) {
			passage, held = candidate, text
		}
	}
	return passage, held
}

func (r Rules) score(ctx context.Context, text string) (float64, error) {
	scores, err := r.Model.Scores(ctx, text)
	if err != nil {
		return 0, err
	}
	return scores[0], nil
}
