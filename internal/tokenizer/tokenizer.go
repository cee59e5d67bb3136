// Package tokenizer cuts text into BERT's word pieces.
//
// It reads a Hugging Face tokenizer.json and gives the ids that Hugging Face's
// library gives, in time linear in the text. A file that describes any other
// kind of tokenizer is refused.
package tokenizer

import (
	"strings"
	"unicode/utf8"
)

// A Token is a word piece and the bytes of the text that it came from.
type Token struct {
	ID         int64
	Start, End int
}

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// First and Last are the ids that frame a model's input: [CLS] and [SEP].
	First, Last int64

	normalizer
	heads    map[string]int64 // pieces that begin a word
	tails    map[string]int64 // pieces that continue one, without their prefix
	reserved []addedToken     // such as [MASK], matched before anything else
	opens    [256]bool        // the first bytes of reserved tokens
	unknown  int64
	maxPiece int // in bytes
	maxWord  int // in characters; a longer word is unknown
}

// Encode returns the tokens of text, without First and Last.
func (t *Tokenizer) Encode(text string) []Token {
	e := encoder{Tokenizer: t, tokens: make([]Token, 0, len(text)/4+1)}
	var folded []byte
	for start, end := 0, 0; start < len(text); start = end {
		if token, ok := t.reservedAt(text[start:]); ok {
			end = start + len(token.Content)
			e.endWord()
			e.tokens = append(e.tokens, Token{token.ID, start, end})
			continue
		}
		if c := text[start]; c < utf8.RuneSelf {
			end = start + 1
			e.add(rune(t.ascii[c].folded), t.ascii[c].class, start, end)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[start:])
		end = start + size
		folded = t.fold(folded[:0], r)
		for _, r := range string(folded) {
			e.add(r, t.classify(r), start, end)
		}
	}
	e.endWord()
	return e.tokens
}

func (t *Tokenizer) reservedAt(text string) (addedToken, bool) {
	if t.opens[text[0]] {
		for _, token := range t.reserved {
			if strings.HasPrefix(text, token.Content) {
				return token, true
			}
		}
	}
	return addedToken{}, false
}

// An encoder gathers normalized characters into words, and words into tokens.
type encoder struct {
	*Tokenizer
	tokens []Token
	word   []byte
	chars  []char // those of word
}

// A char is a character of a word: where it begins in the word, and its bytes in the text.
type char struct{ offset, start, end int }

func (e *encoder) add(r rune, c class, start, end int) {
	switch c {
	case letter:
		e.extendWord(r, start, end)
	case space:
		e.endWord()
	case solitary:
		e.endWord()
		e.extendWord(r, start, end)
		e.endWord()
	case dropped:
	}
}

func (e *encoder) extendWord(r rune, start, end int) {
	if len(e.chars) > e.maxWord { // unknown already, so only its end matters
		e.chars[len(e.chars)-1].end = end
		return
	}
	e.chars = append(e.chars, char{len(e.word), start, end})
	e.word = utf8.AppendRune(e.word, r)
}

// endWord emits the word's pieces, or one unknown token if pieces cannot spell it.
func (e *encoder) endWord() {
	before := len(e.tokens)
	if len(e.chars) > e.maxWord || !e.spell() {
		e.tokens = append(e.tokens[:before], Token{e.unknown, e.chars[0].start, e.chars[len(e.chars)-1].end})
	}
	e.word, e.chars = e.word[:0], e.chars[:0]
}

// spell emits the longest piece that fits, again and again, until the word is spent.
func (e *encoder) spell() bool {
	pieces := e.heads
	for rest := e.chars; len(rest) > 0; pieces = e.tails {
		id, n := e.longest(pieces, rest)
		if n == 0 {
			return false
		}
		e.tokens = append(e.tokens, Token{id, rest[0].start, rest[n-1].end})
		rest = rest[n:]
	}
	return true
}

// longest finds the longest piece that begins rest, and how many characters it covers.
func (e *encoder) longest(pieces map[string]int64, rest []char) (id int64, n int) {
	from, to := rest[0].offset, len(e.word)
	for n := len(rest); n > 0; n-- {
		if to-from <= e.maxPiece {
			if id, ok := pieces[string(e.word[from:to])]; ok {
				return id, n
			}
		}
		to = rest[n-1].offset
	}
	return 0, 0
}
