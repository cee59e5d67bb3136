package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// file is the part of tokenizer.json that decides ids. Its truncation and
// padding are left to the caller.
type file struct {
	AddedTokens []addedToken `json:"added_tokens"`
	Normalizer  struct {
		Type         string `json:"type"`
		Clean        bool   `json:"clean_text"`
		SplitHan     bool   `json:"handle_chinese_chars"`
		StripAccents *bool  `json:"strip_accents"` // null follows Lowercase
		Lowercase    bool   `json:"lowercase"`
	} `json:"normalizer"`
	PreTokenizer struct {
		Type string `json:"type"`
	} `json:"pre_tokenizer"`
	Model struct {
		Type    string          `json:"type"`
		Unknown string          `json:"unk_token"`
		Prefix  string          `json:"continuing_subword_prefix"`
		MaxWord int             `json:"max_input_chars_per_word"`
		Vocab   json.RawMessage `json:"vocab"` // its shape depends on Type
	} `json:"model"`
}

type addedToken struct {
	ID         int64  `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"`
	Normalized bool   `json:"normalized"`
}

// Parse reads a tokenizer.json.
func Parse(data []byte) (*Tokenizer, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("not a Hugging Face tokenizer: %w", err)
	}
	if err := f.supported(); err != nil {
		return nil, fmt.Errorf("%w: use a model with BERT's WordPiece tokenizer", err)
	}
	var vocab map[string]int64
	if err := json.Unmarshal(f.Model.Vocab, &vocab); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	for _, piece := range []string{f.Model.Unknown, "[CLS]", "[SEP]"} {
		if _, ok := vocab[piece]; !ok {
			return nil, fmt.Errorf("vocabulary lacks %q", piece)
		}
	}
	t := &Tokenizer{
		First:      vocab["[CLS]"],
		Last:       vocab["[SEP]"],
		normalizer: f.normalizer(),
		heads:      vocab,
		tails:      map[string]int64{},
		reserved:   f.AddedTokens,
		unknown:    vocab[f.Model.Unknown],
		maxWord:    f.Model.MaxWord,
	}
	for piece, id := range vocab {
		t.maxPiece = max(t.maxPiece, len(piece))
		if tail, ok := strings.CutPrefix(piece, f.Model.Prefix); ok {
			t.tails[tail] = id
		}
	}
	slices.SortFunc(t.reserved, func(a, b addedToken) int { return cmp.Compare(len(b.Content), len(a.Content)) })
	for _, token := range t.reserved {
		t.opens[token.Content[0]] = true
	}
	return t, nil
}

func (f *file) supported() error {
	switch {
	case f.Model.Type != "WordPiece" && (f.Model.Type != "" || f.Model.MaxWord == 0): // early files name no type
		return fmt.Errorf("unsupported tokenizer model %q", f.Model.Type)
	case f.Normalizer.Type != "BertNormalizer":
		return fmt.Errorf("unsupported normalizer %q", f.Normalizer.Type)
	case f.PreTokenizer.Type != "BertPreTokenizer":
		return fmt.Errorf("unsupported pre-tokenizer %q", f.PreTokenizer.Type)
	case f.Model.MaxWord < 1:
		return errors.New("max_input_chars_per_word is not positive")
	}
	for _, token := range f.AddedTokens {
		if token.Content == "" || token.SingleWord || token.Normalized {
			return fmt.Errorf("unsupported added token %q", token.Content)
		}
	}
	return nil
}

func (f *file) normalizer() normalizer {
	n := normalizer{
		clean:        f.Normalizer.Clean,
		splitHan:     f.Normalizer.SplitHan,
		stripAccents: *cmp.Or(f.Normalizer.StripAccents, &f.Normalizer.Lowercase),
		lowercase:    f.Normalizer.Lowercase,
	}
	n.tabulate()
	return n
}
