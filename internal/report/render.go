package report

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/puffwatch/puffwatch/internal/patrol"
)

const (
	// LagLimit is how far behind the wiki the bot may be before the report says so.
	LagLimit = 15 * time.Minute

	topRows    = 5 // of each list are named on the summary page
	timeFormat = "2006-01-02 15:04"
	noIndex    = "__NOINDEX__" // on a line of its own it would leave an empty paragraph
)

// A body is the bot's part of a page. A change to its status alone is worth no edit.
type body struct{ content, status string }

// Text returns the whole report as one page of wikitext.
func (r Report) Text() string {
	var b strings.Builder
	b.WriteString(noIndex + "\n")
	for _, l := range r.Lists {
		fmt.Fprintf(&b, "== %s ==\n%s%s", wordsOf[l.Name].Name, r.table(l, nil), leftOut(l))
	}
	return b.String()
}

func (r Report) banner() string {
	if r.Lag < LagLimit {
		return ""
	}
	return `<div role="alert" style="border:2px solid #ac6600; padding:0.5em 1em; margin-bottom:1em">` +
		"'''This report is behind the wiki.''' Recent edits are missing until the bot has caught up.</div>\n"
}

func (r Report) summary() body {
	var b strings.Builder
	fmt.Fprintf(&b, noIndex+"%sA bot reads each edit and lists text that reads as promotional. "+
		"It is a model and is often wrong, so read the passage before you act. A row leaves once it has been dealt with.\n", r.banner())
	b.WriteString("{| class=\"wikitable\"\n! List !! Rows !! style=\"white-space:nowrap\" | Marked right !! First rows\n")
	for _, l := range r.Lists {
		var first []string
		for _, row := range l.Rows[:min(len(l.Rows), topRows)] {
			first = append(first, `<span style="display:inline-block">`+link(row.Title)+"</span>") // which keeps it on one line
		}
		precision := "none marked"
		if p := l.Precision; p.Marked > 0 {
			precision = fmt.Sprintf("%.0f%% (%d of %d)", 100*float64(p.Right)/float64(p.Marked), p.Right, p.Marked)
		}
		fmt.Fprintf(&b, "|- style=\"vertical-align:top\"\n| %s || %d || %s || %s\n",
			labelled(Subpage(r.Title, l.Name), wordsOf[l.Name].Name), len(l.Rows), precision, strings.Join(first, " · "))
	}
	fmt.Fprintf(&b, "|}\nMark rows right or wrong at %s. To stop the bot, make %s read anything but <code>true</code>.\n",
		labelled(VerdictsPage(r.Title), "the verdicts page"), labelled(r.Title+"/Run", "its Run page"))
	return body{b.String(), fmt.Sprintf("\n\n<small>Status: running model %s, %d minutes behind the wiki, when this page last changed at %s UTC.</small>\n",
		inert(r.Model), int(r.Lag.Minutes()), r.At.UTC().Format(timeFormat))}
}

func (r Report) subpage(l List, withheld map[string]bool) body {
	return body{noIndex + r.banner() + r.table(l, withheld), leftOut(l)}
}

func leftOut(l List) string {
	if l.LeftOut == 0 {
		return ""
	}
	return fmt.Sprintf("\nRows left out for want of room: %d.\n", l.LeftOut)
}

// table renders a list, without the excerpts of the rows whose keys are withheld.
func (r Report) table(l List, withheld map[string]bool) string {
	if len(l.Rows) == 0 {
		return "Nothing is listed now.\n"
	}
	words := wordsOf[l.Name]
	var b strings.Builder
	fmt.Fprintf(&b, "%s<br><small>The score, from 0 to 1, is a model's estimate, and the words in bold drove it. "+
		"Quotations are not read, and show as \"…\".</small>\n", words.About)
	fmt.Fprintf(&b, "{| class=\"wikitable sortable\"\n! style=\"width:18%%\" | Page !! style=\"width:4em\" | Time (UTC) !! Score !! class=\"unsortable\" | %s", words.Passage)
	if r.Title != "" {
		b.WriteString(` !! class="unsortable" | This row is`)
	}
	b.WriteByte('\n')
	for _, row := range l.Rows {
		passage := "''The wiki's filters refuse this excerpt.''"
		if !withheld[row.Key()] {
			passage = emphasized(row.Shown())
		}
		fmt.Fprintf(&b, "|- style=\"vertical-align:top\"\n| %s<br><small>%s</small>\n| <small>%s</small>\n| %.2f\n| %s\n",
			link(row.Title), strings.Join(details(row), " · "), row.Time.UTC().Format(timeFormat), row.Score, passage)
		if r.Title != "" {
			fmt.Fprintf(&b, "| class=\"plainlinks\" style=\"white-space:nowrap\" | %s\n", r.verdictLinks(row))
		}
	}
	b.WriteString("|}\n")
	return b.String()
}

// details returns a row's links and notes.
func details(row patrol.Row) []string {
	diff := fmt.Sprintf("[[Special:Diff/%d|diff]]", row.RevID)
	if from, to := row.Diff(); from != 0 {
		diff = fmt.Sprintf("[[Special:Diff/%d/%d|diff of %d edits]]", from, to, row.Edits())
	}
	parts := []string{diff, labelled("Special:PageHistory/"+row.Title, "history")}
	for _, tag := range row.Tags {
		parts = append(parts, string(tag)+" tag")
	}
	if row.Notable {
		parts = append(parts, "<b>"+wordsOf[row.List].Notable+"</b>")
	}
	return parts
}

// verdictLinks returns links that each open an edit of the verdicts page with its line filled in.
func (r Report) verdictLinks(row patrol.Row) string {
	page := VerdictsPage(r.Title)
	mark := func(v patrol.Verdict) string {
		query := url.Values{
			"action": {"edit"}, "section": {"new"}, "nosummary": {"1"}, "preload": {page},
			"preloadparams[]": {string(v), row.Key(), fmt.Sprint(row.RevID)},
		}
		return fmt.Sprintf("[{{fullurl:%s|%s}} %s]", escapeTitle(page), query.Encode(), v)
	}
	if row.Confirmed {
		return "marked right · " + mark(patrol.Wrong)
	}
	return mark(patrol.Right) + " · " + mark(patrol.Wrong)
}

// verdictsHeader explains the verdicts page, and holds the line that the links preload.
func verdictsHeader() body {
	return body{content: noIndex + `A row's links add a line below; or write <code><nowiki>* wrong [[Page title]]</nowiki></code> or <code><nowiki>* right [[Page title]]</nowiki></code> yourself.
"Wrong" hides that passage until it changes. To undo a verdict, remove its line.
A verdict counts if you are in one of the reviewing groups and did not make the flagged edit.
<onlyinclude><includeonly>* $1 $2 ([[Special:Diff/$3|diff]]) ~~<noinclude/>~~</includeonly></onlyinclude>
`}
}
