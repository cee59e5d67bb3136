package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puffwatch/puffwatch/config"
	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/internal/tone"
	"github.com/puffwatch/puffwatch/internal/wikitext"
	"github.com/puffwatch/puffwatch/wiki"
)

type scoreFlags struct {
	textSource
	wiki, model string
	titles      []string
	revs        []int64
	top         int
}

func (a *app) scoreCommand() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score [FILE...]",
		Short: "Score texts, pages or revisions, and show their passages",
		Example: `  puffwatch score article.wiki
  puffwatch score --contact you@example.org --title "Alan Turing"
  puffwatch score --jsonl rows.jsonl`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths)+len(f.titles)+len(f.revs) == 0 {
				return errors.New("name a file (- for standard input), a --title or a --rev")
			}
			return a.score(cmd.Context(), cmd.OutOrStdout(), f, paths)
		},
	}
	f.addFlags(cmd)
	cmd.Flags().StringArrayVar(&f.titles, "title", nil, "score the page with this `title`")
	cmd.Flags().Int64SliceVar(&f.revs, "rev", nil, "score the revision with this `id`")
	cmd.Flags().StringVar(&f.wiki, "wiki", "", "the `id` of the wiki to read (default: the first one)")
	cmd.Flags().StringVar(&f.model, "model", "", "use the bundle in this `folder`")
	cmd.Flags().IntVar(&f.top, "top", 5, "show the `n` most promotional passages, or all for 0")
	return cmd
}

func (a *app) score(ctx context.Context, out io.Writer, f scoreFlags, paths []string) error {
	w, err := a.wiki(f.wiki)
	if err != nil {
		return err
	}
	language := cmp.Or(f.language, w.Language)
	source := w
	if language != w.Language {
		source = setup.WikiIn(a.cfg, language)
	}
	parser, err := a.parser(ctx, source)
	if err != nil {
		return err
	}
	a.cfg.Model.Dir = cmp.Or(f.model, a.cfg.Model.Dir)
	m, err := setup.Model(a.cfg, a.log)
	if err != nil {
		return err
	}
	defer m.Close()
	if !m.Covers(language) {
		return fmt.Errorf("model %s does not cover the language %q: name a bundle that does with --model", m.ID(), language)
	}

	judge, rows := tone.New(m), newEncoder(out)
	show := func(in input) error {
		found, err := judge.Assess(ctx, in.doc)
		if err != nil {
			return err
		}
		if f.jsonl {
			return rows.Encode(struct {
				ID any `json:"id"`
				tone.Assessment
			}{in.id, found})
		}
		_, err = io.WriteString(out, describe(in.id, found, f.top))
		return err
	}
	return errors.Join(eachInput(f.inputs(parser, paths), show), eachInput(a.pageInputs(ctx, w, parser, f), show))
}

// pageInputs yields the pages and revisions that the flags name, from the wiki.
func (a *app) pageInputs(ctx context.Context, w config.Wiki, p *wikitext.Parser, f scoreFlags) iter.Seq2[input, error] {
	return func(yield func(input, error) bool) {
		if len(f.titles)+len(f.revs) == 0 {
			return
		}
		client, err := setup.Reader(a.cfg, w, a.log)
		if err != nil {
			yield(input{}, err)
			return
		}
		for _, title := range f.titles {
			page, err := fetchPage(ctx, client, w.ID, title)
			if !yield(revisionInput(p, page, err)) {
				return
			}
		}
		for _, id := range f.revs {
			revs, err := client.Revisions(ctx, []int64{id})
			if err == nil && len(revs) == 0 {
				err = fmt.Errorf("%s has no revision %d, or it is deleted", w.ID, id)
			}
			if !yield(revisionInput(p, revs[id], err)) {
				return
			}
		}
	}
}

// fetchPage returns the latest revision of a page that a user named.
func fetchPage(ctx context.Context, c *wiki.Client, wikiID, title string) (wiki.Revision, error) {
	page, err := c.Page(ctx, title)
	if err == nil && !page.Exists {
		err = fmt.Errorf("%s has no page %q", wikiID, title)
	}
	return page.Revision, err
}

func revisionInput(p *wikitext.Parser, rev wiki.Revision, err error) (input, error) {
	if err != nil {
		return input{}, err
	}
	name, doc := fmt.Sprintf("%s (revision %d)", rev.Title, rev.ID), p.Parse(rev.Text)
	switch {
	case rev.Hidden:
		return input{}, fmt.Errorf("%s: its text is hidden", name)
	case doc.Redirect:
		return input{}, fmt.Errorf("%s is a redirect: score its target", name)
	}
	return input{name, doc}, nil
}

// describe lays out an assessment for a reader, with up to top passages.
func describe(name any, found tone.Assessment, top int) string {
	var b strings.Builder
	verdict := "not flagged"
	if found.Flagged {
		verdict = "flagged"
	}
	fmt.Fprintf(&b, "%v: %.2f, %s\n", name, found.Score, verdict)
	passages := slices.SortedStableFunc(slices.Values(found.Passages), func(a, b tone.Passage) int { return cmp.Compare(b.Score, a.Score) })
	for i, p := range passages {
		if i == top && top > 0 {
			fmt.Fprintf(&b, "  and %d more: --top 0 shows all\n", len(passages)-top)
			break
		}
		fmt.Fprintf(&b, "  %.2f  [%s] %s\n", p.Score, cmp.Or(p.Section, "lead"), p.Text)
	}
	return b.String()
}
