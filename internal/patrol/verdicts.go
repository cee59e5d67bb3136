package patrol

import (
	"fmt"
	"regexp"
	"strings"
)

// A Verdict is a patroller's word on a row.
type Verdict string

// The verdicts.
const (
	Right Verdict = "right"
	Wrong Verdict = "wrong"
)

// A Mark is a line of the verdicts page, such as "* wrong 0123456789" or
// "* right [[Title]]". Anything may follow.
type Mark struct {
	Line       string
	Verdict    Verdict
	Key, Title string // one is empty
}

var (
	markLine = regexp.MustCompile(fmt.Sprintf(`(?i)^[*#: \t]*(right|wrong)[:\s]+(?:([0-9a-f]{%d})\b|\[\[:?([^\[\]|#]+)[^\[\]]*\]\])`, KeyLength))
	unread   = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<nowiki>.*?</nowiki>|<pre>.*?</pre>`)
)

// Visible returns a page's text without its comments and the parts shown as typed.
func Visible(text string) string { return unread.ReplaceAllString(text, "") }

// Marks returns the marks on a page, in order.
func Marks(text string) (marks []Mark) {
	for line := range strings.Lines(Visible(text)) {
		if m := markLine.FindStringSubmatch(line); m != nil {
			title := strings.Join(strings.Fields(strings.ReplaceAll(m[3], "_", " ")), " ")
			marks = append(marks, Mark{strings.TrimSpace(line), Verdict(strings.ToLower(m[1])), strings.ToLower(m[2]), title})
		}
	}
	return marks
}

// MarkChanges returns the marks that an edit of the verdicts page added and removed.
func MarkChanges(before, after string) (added, removed []Mark) {
	return surplus(Marks(after), Marks(before)), surplus(Marks(before), Marks(after))
}

// surplus returns the marks beyond those that others has too.
func surplus(marks, others []Mark) (extra []Mark) {
	count := map[string]int{}
	for _, m := range others {
		count[m.Line]++
	}
	for _, m := range marks {
		if count[m.Line]--; count[m.Line] < 0 {
			extra = append(extra, m)
		}
	}
	return extra
}
