package edits

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/puffwatch/puffwatch/internal/textdiff"
)

// Errors are the faults, of those that the corpus's annotators flagged, that show
// without knowing the language. Bad grammar and spelling do not.
type Errors struct {
	WholeSentence bool `json:"whole_sentence"` // the phrase is a sentence, or ends one and starts another
	Fragment      bool `json:"fragment"`       // without the phrase there is no sentence
	Spam          bool `json:"spam"`
}

const (
	minWords = 3  // of a sentence
	maxWord  = 40 // letters: German compounds come close
)

func errorsOf(short, phrase string) Errors {
	return Errors{WholeSentence: holdsSentence(phrase), Fragment: !isSentence(short), Spam: isSpam(phrase)}
}

func words(text string) []string {
	return slices.DeleteFunc(slices.Collect(segments(text)), func(s string) bool { return !strings.ContainsFunc(s, isWordRune) })
}

// isSentence reports whether a text has the shape of a sentence.
func isSentence(text string) bool {
	list := words(text)
	if len(list) < minWords || !isPaired(text) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text, func(r rune) bool {
		return r == ' ' || unicode.In(r, unicode.Quotation_Mark, unicode.Pe)
	}))
	uncapitalised := unicode.IsLower(first) && list[0] == strings.ToLower(list[0]) // unlike iPod
	return unicode.Is(unicode.Sentence_Terminal, last) && !uncapitalised && !unicode.Is(unicode.Terminal_Punctuation, first)
}

// stop is the end of a sentence and the start of another that Unicode's rules
// join: the second has no capital, or no space before it.
var stop = regexp.MustCompile(`(^|\p{Ll}{5})[.!?]+ ?\pL+ \pL+ \pL+`)

func holdsSentence(phrase string) bool {
	phrase = strings.TrimSpace(phrase)
	return stop.MatchString(phrase) || isSentence(phrase) && textdiff.EndsSentence(phrase)
}

// junk is an address, exclamations, or broken markup.
var junk = regexp.MustCompile(`(?i)://|\bwww\.|\w@\w+\.\w|[!?！]{2}|\[\[|]]|\{\{|}}|</?[a-z]|==|\|`)

// isSpam reports whether a phrase is junk, shouts, stutters, or was typed by a fist.
func isSpam(phrase string) bool {
	list, shouted := words(phrase), 0
	for i, word := range list {
		if utf8.RuneCountInString(word) > maxWord || stutters(word) || i >= 2 && word == list[i-1] && word == list[i-2] {
			return true
		}
		if word == strings.ToUpper(word) && word != strings.ToLower(word) {
			shouted++
		}
	}
	listed := strings.Count(phrase, ",") >= shouted-1 // as abbreviations are
	return junk.MatchString(phrase) || shouted >= minWords && 4*shouted >= 3*len(list) && !listed
}

// stutters reports whether a word has one letter four times in a row.
func stutters(word string) bool {
	var previous rune
	run := 0
	for _, r := range word {
		if r != previous || !unicode.IsLetter(r) {
			previous, run = r, 0
		}
		if run++; run == 4 {
			return true
		}
	}
	return false
}
