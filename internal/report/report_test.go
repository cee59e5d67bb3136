package report_test

import (
	"errors"
	"html"
	"strings"
	"testing"

	"github.com/puffwatch/puffwatch/internal/report"
	"github.com/puffwatch/puffwatch/internal/store"
	"github.com/puffwatch/puffwatch/internal/testwiki"
	"github.com/puffwatch/puffwatch/wiki"
)

func flag(title, passage string) store.Flag {
	return store.Flag{Ref: store.Ref{Title: title, RevID: 7}, Score: 0.9, Passage: passage}
}

func TestRenderCapsRowsAndExcerpts(t *testing.T) {
	got := report.Render([]store.Flag{flag("A", strings.Repeat("é", 400)), flag("B", ""), flag("C", "")}, 1)
	if !strings.Contains(got, ">"+strings.Repeat("é", 299)+"…<") || strings.Contains(got, "[[:B]]") || !strings.Contains(got, "lower scores: 2.") {
		t.Error(got)
	}
}

func TestOnTheWiki(t *testing.T) {
	w := testwiki.Start(t)
	client, err := wiki.New(wiki.Options{API: w.API, UserAgent: "test", Username: w.BotUser, Password: w.BotPassword, RequestsPerMinute: 60_000})
	if err != nil {
		t.Fatal(err)
	}
	const hostile = "</nowiki>{{Boom}} [[Category:X]] [[User:Admin]] ~~~~ http://spam.example ''a'' || b |} <script> &amp; <!-- puffwatch:end --> __NOTOC__ ISBN 0306406152 -{x}-"
	titles := []string{"A=B", "It''s", "Category:Trap", "/dev/null", "A&B"}
	var flags []store.Flag
	for _, title := range titles {
		flags = append(flags, flag(title, hostile))
	}
	body := report.Render(append(flags, flag("Accents", "cafe\u0301 \u202e\x01")), 100)

	t.Run("article text is inert", func(t *testing.T) {
		page := w.Parse(t, body)
		if got := strings.Count(html.UnescapeString(page), hostile); got != len(titles) {
			t.Errorf("the passage shows as it is %d times, want %d:\n%s", got, len(titles), page)
		}
		if got, want := strings.Count(page, "<a "), 2*(len(titles)+1); got != want {
			t.Errorf("%d links, want %d:\n%s", got, want, page)
		}
		for _, title := range titles {
			if !strings.Contains(html.UnescapeString(page), ">"+title+"</a>") {
				t.Errorf("no link to %s", title)
			}
		}
	})

	t.Run("posting", func(t *testing.T) {
		const title = "User:PuffBot/Report"
		expect := func(when, body string, wantChanged bool, wantErr error) {
			t.Helper()
			if changed, err := report.Publish(t.Context(), client, title, body); changed != wantChanged || !errors.Is(err, wantErr) {
				t.Fatalf("%s: got %v and %v, want %v and %v", when, changed, err, wantChanged, wantErr)
			}
		}
		expect("with no Run page", body, false, report.ErrSwitchedOff)
		w.Edit(t, title+"/Run", "true")
		expect("first", body, true, nil)
		expect("unchanged", body, false, nil)

		w.Edit(t, title, "Above.\n"+w.Text(t, title)+"\nBelow.")
		expect("changed", "New.\n", true, nil)
		if got := w.Text(t, title); !strings.HasPrefix(got, "Above.\n") || !strings.HasSuffix(got, "\nBelow.") || strings.Contains(got, "Boom") {
			t.Errorf("the page reads:\n%s", got)
		}

		w.Edit(t, title, strings.Replace(w.Text(t, title), "<!-- puffwatch:end -->", "", 1))
		expect("with a marker lost", "Newer.\n", true, nil)
		expect("after that", "Newest.\n", true, nil)
		if got := w.Text(t, title); !strings.Contains(got, "Below.") || strings.Contains(got, "Newer.") {
			t.Errorf("the page reads:\n%s", got)
		}

		w.Edit(t, "Usr:Typo/Run", "true")
		if _, err := report.Publish(t.Context(), client, "Usr:Typo", body); err == nil || w.Text(t, "Usr:Typo") != "" {
			t.Errorf("posting to an article: %v", err)
		}

		w.Edit(t, title+"/Run", "not true")
		expect("switched off", body, false, report.ErrSwitchedOff)
	})
}
