package textdiff

import (
	"iter"
	"strings"

	"github.com/rivo/uniseg"
)

// Sentences yields the byte offset and text of each sentence, by Unicode's
// rules and without the space after it.
func Sentences(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for rest, state := text, -1; rest != ""; {
			start := len(text) - len(rest)
			var sentence string
			sentence, rest, state = uniseg.FirstSentenceInString(rest, state)
			if sentence = strings.TrimRight(sentence, " \n"); sentence != "" && !yield(start, sentence) {
				return
			}
		}
	}
}

// SentencesOf lists the sentences of some passages.
func SentencesOf(passages ...string) (sentences []string) {
	for _, passage := range passages {
		for _, sentence := range Sentences(passage) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}
