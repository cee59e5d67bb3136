package wikitext

import "strings"

// A layout cuts an expansion into passages, line by line.
type layout struct {
	outline
	expansion

	words      []byte // of the passage being read, with its holes
	start, end int    // of that passage in the expansion; end is 0 until it begins
	listed     bool   // on a list item's line
	items      int    // HTML list items open
	quotes     int    // block quotations open
	tables     int    // wikitext tables open
	muted      string // the name of the HTML element being dropped
	mutes      int    // elements of that name open
}

const filler = blank + seam + hole

var (
	fillers   = setOf(filler)
	indents   = setOf(filler + ":")
	bullets   = setOf("*#:;")
	lineBreak = setOf("\n")
)

func (p *Parser) layOut(x expansion) []Passage {
	l := layout{outline: outline{closing: p.closing}, expansion: x}
	for i := 0; i < len(l.text); i++ {
		i = l.line(i)
	}
	l.flush()
	return l.passages
}

// line reads the line that starts at from, and returns the offset of its end.
func (l *layout) line(from int) int {
	end := lineBreak.find(l.text, from)
	text := l.text[:end]
	i := fillers.skip(text, from)
	line := strings.TrimRight(text[i:], filler)
	if level, title := heading(line); level > 0 {
		l.heading(level, title)
		return end
	}
	switch {
	case strings.HasPrefix(text[indents.skip(text, i):], "{|"):
		l.flush()
		l.tables++
	case strings.HasPrefix(line, "|}"):
		l.flush()
		if l.tables = max(l.tables-1, 0); l.tables == 0 {
			return l.inline(i+len("|}"), end)
		}
	case l.tables > 0:
	case line == "":
		if raw := text[from:]; !strings.Contains(raw, seam) || strings.Contains(raw, hole) {
			l.flush()
		}
	case line[0] == '|' || line[0] == '!': // a row of a table that a template opened
		l.flush()
	case strings.HasPrefix(line, "----"):
		l.flush()
		return l.inline(i+runLength(text, i), end)
	case bullets[line[0]]:
		l.flush()
		l.listed = true
		end = l.inline(bullets.skip(text, i), end)
		l.flush()
		l.listed = false
	default:
		return l.inline(from, end)
	}
	return end
}

// heading starts a section. It also closes whatever was left open, so that one
// missing "|}" or "</blockquote>" costs no more than a section.
func (l *layout) heading(level int, title string) {
	l.flush()
	l.items, l.quotes, l.tables, l.mutes = 0, 0, 0, 0
	l.enter(level, headingText(title))
}

// headingText strips a heading's markup.
func headingText(title string) string {
	l := layout{expansion: expansion{title, []origin{{copied: true}}}}
	l.inline(0, len(title))
	var parts []string
	for _, p := range l.passages {
		parts = append(parts, p.Text)
	}
	return fold(strings.Join(append(parts, mend(l.words)), " "))
}

// cover extends the passage over text[from:to], less the filler at either end.
func (l *layout) cover(from, to int) {
	if l.mutes > 0 {
		return
	}
	if from = fillers.skip(l.text[:to], from); from == to {
		return
	}
	if l.end == 0 {
		l.start = from
	}
	for l.end = to; fillers[l.text[l.end-1]]; {
		l.end--
	}
}

func (l *layout) say(s string) {
	if l.mutes == 0 {
		l.words = append(l.words, s...)
	}
}

// flush ends the passage.
func (l *layout) flush() {
	if l.end > 0 && l.dropped == 0 {
		p := Passage{Text: fold(mend(l.words)), Quoted: l.quotes > 0, Listed: l.listed || l.items > 0}
		p.Start, _ = l.source(l.start)
		_, p.End = l.source(l.end - 1)
		if n := len(l.passages); n > 0 { // two passages may come from one construct
			p.Start = max(p.Start, l.passages[n-1].End)
		}
		p.End = max(p.Start, p.End)
		l.add(p)
	}
	l.words, l.end = l.words[:0], 0
}
