package wikitext

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sanitize prepares a source for layout without moving a byte. A lone carriage
// return becomes a line feed, and the bytes that expansion uses as marks become
// invalid UTF-8, which fold drops.
func sanitize(src string) string {
	if !strings.Contains(src, "\r") && !strings.Contains(src, seam) && !strings.Contains(src, hole) && !strings.Contains(src, fence) {
		return src
	}
	b := []byte(src)
	for i, c := range b {
		switch {
		case c == '\r' && !strings.HasPrefix(src[i+1:], "\n"):
			b[i] = '\n'
		case c == seam[0], c == hole[0], c == fence[0]:
			b[i] = 0xff
		}
	}
	return string(b)
}

// fold trims s and makes one space of each run of white space. It drops
// invalid UTF-8, and the invisible characters that do not shape a word.
func fold(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	spaced := false
	for i := 0; i < len(s); {
		size := foldedPrefix(s[i:])
		if size == 0 {
			var r rune
			r, size = utf8.DecodeRuneInString(s[i:])
			if unicode.IsSpace(r) || isInvisible(r) {
				spaced = spaced || unicode.IsSpace(r)
				i += size
				continue
			}
		}
		if spaced && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(s[i : i+size])
		spaced, i = false, i+size
	}
	return b.String()
}

// foldedPrefix returns how much of s is ASCII words with single spaces between.
func foldedPrefix(s string) int {
	graphic := func(i int) bool { return i < len(s) && '!' <= s[i] && s[i] <= '~' }
	i := 0
	for graphic(i) || i > 0 && graphic(i+1) && s[i] == ' ' {
		i++
	}
	return i
}

func isInvisible(r rune) bool {
	const nonJoiner, joiner = '\u200c', '\u200d'
	return r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Cf, r) && r != nonJoiner && r != joiner
}

// loose is what may be left dangling beside a hole.
const loose = " \t\r\u00a0,;:" + hole

var enclosures = [...][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}, {"“", "”"}}

// mend closes the holes in a passage, with the punctuation that they strand:
// "Oslo (•; •), a city" becomes "Oslo, a city". It overwrites s.
func mend(s []byte) string {
	out := s[:0]
	for {
		before, after, found := bytes.Cut(s, []byte(hole))
		if out = append(out, before...); !found {
			return string(out)
		}
		out, s = closeHole(out, after)
	}
}

// closeHole trims both sides of a hole, and puts on the left what must still part them.
func closeHole(left, right []byte) (_, _ []byte) {
	l, r := bytes.TrimRight(left, loose), bytes.TrimLeft(right, loose)
	gap := string(left[len(l):]) + string(right[:len(right)-len(r)])
	for _, pair := range enclosures {
		inner, opens := bytes.CutSuffix(l, []byte(pair[0]))
		rest, closes := bytes.CutPrefix(r, []byte(pair[1]))
		switch {
		case opens && closes: // the pair is now a hole itself
			r[len(pair[1])-1] = hole[0]
			return inner, r[len(r)-len(rest)-1:]
		case opens || closes:
			return l, r
		}
	}
	if len(l) == 0 || bytes.HasPrefix(r, []byte(".")) && (len(r) == 1 || !alphanumerics[r[1]]) {
		return l, r
	}
	if i := strings.IndexAny(gap, ",;:"); i >= 0 {
		l = append(l, gap[i])
	}
	if strings.ContainsAny(gap, " \t\r\u00a0") {
		l = append(l, ' ')
	}
	return l, r
}
