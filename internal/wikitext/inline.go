package wikitext

import (
	"html"
	"strings"
)

var (
	specials    = setOf("'<&[]{}_" + seam + fence)
	capitals    = setOf(uppercase)
	entityBytes = setOf(lowercase + uppercase + digits + "#")
	urlEnds     = setOf(blank + `[]<>"` + fence)
	braces      = setOf("{}")
)

// inline reads text[i:end], the rest of a line. It returns where the line
// ended, which is past end if an HTML tag ran over.
func (l *layout) inline(i, end int) int {
	text := l.text[:end]
	elided, lastBracket, inLink := i+elision(text[i:]), i+strings.LastIndexByte(text[i:], ']'), false
	for i < len(text) {
		if text[i] == '<' {
			if next := l.element(i); next > i {
				if i = next; i > len(text) {
					text = l.text[:lineBreak.find(l.text, i)]
					elided, lastBracket = i+elision(text[i:]), i+strings.LastIndexByte(text[i:], ']')
				}
				continue
			}
		}
		size, shown := token(text[i:])
		switch {
		case i == elided:
			shown += "'"
		case text[i] == '[' && i < lastBracket && isURL(text[i+1:]):
			size, shown, inLink = urlEnds.find(text, i+1)-i, hole, true
			size = blanks.skip(text, i+size) - i
			if text[i+size] != ']' {
				shown = ""
			}
		case text[i] == ']' && inLink:
			size, shown, inLink = 1, "", false
		}
		l.cover(i, i+size)
		l.say(shown)
		i += size
	}
	l.say(" ")
	return len(text)
}

// token returns the size of the first piece of s, and what it shows.
func token(s string) (size int, shown string) {
	switch s[0] {
	case seam[0], fence[0]:
		return 1, ""
	case '\'':
		n := runLength(s, 0)
		return n, s[:n-emphasis(n)]
	case '&':
		if n := entityBytes.skip(s, 1); n < len(s) && s[n] == ';' {
			// UnescapeString also decodes a mere prefix, as in "&notable;".
			if shown = html.UnescapeString(s[:n+1]); shown == ";" || !strings.HasSuffix(shown, ";") {
				return n + 1, strings.ReplaceAll(shown, hole, "")
			}
		}
	case '_': // a switch, like __NOTOC__
		if strings.HasPrefix(s, "__") {
			if n := capitals.skip(s, 2); n > 4 && strings.HasPrefix(s[n:], "__") {
				return n + 2, ""
			}
		}
	case '{':
		if strings.HasPrefix(s, "{{") {
			return brokenTemplate(s), hole
		}
	case '[', ']', '}':
		if len(s) > 1 && s[1] == s[0] { // unpaired
			return 2, ""
		}
	}
	size = specials.find(s, 1)
	return size, s[:size]
}

// brokenTemplate returns the size of the unclosed template that opens s:
// "{{name}", "{{name|and the rest of the line", or else only the braces.
func brokenTemplate(s string) int {
	open := runLength(s, 0)
	end := braces.find(s, open)
	switch {
	case strings.HasPrefix(s[end:], "}"):
		return end + 1
	case strings.Contains(s[:end], "|"):
		return end
	}
	return open
}

// emphasis returns how many of a run of n apostrophes are markup.
func emphasis(n int) int {
	switch n {
	case 1:
		return 0
	case 4:
		return 3
	}
	return min(n, 5)
}

// elision finds the bold mark in a line that is really an apostrophe and an
// italic mark, as in a possessive after a title. There is one when both kinds
// of mark are odd in number; MediaWiki prefers it after a one-letter word, then
// after any word. The result is the mark's offset, or -1.
func elision(line string) int {
	at, rank, italic, bold := -1, 0, false, false
	for i := 0; ; {
		n := strings.Index(line[i:], "''")
		if n < 0 {
			break
		}
		i += n
		n = runLength(line, i)
		italic = italic != (emphasis(n) != 3)
		bold = bold != (emphasis(n) != 2)
		if emphasis(n) == 3 {
			r := 2
			if before := line[:i+n-3]; strings.HasSuffix(before, " ") {
				r = 1
			} else if len(before) > 1 && before[len(before)-2] == ' ' {
				r = 3
			}
			if r > rank {
				at, rank = i, r
			}
		}
		i += n
	}
	if !italic || !bold {
		return -1
	}
	return at
}

func isURL(s string) bool {
	for _, scheme := range [...]string{"http://", "https://", "//", "ftp://", "mailto:", "irc://", "news:"} {
		if _, ok := cutPrefixFold(s, scheme); ok {
			return true
		}
	}
	return false
}
