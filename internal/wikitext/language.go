package wikitext

import (
	"bytes"
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

//go:embed languages/*.toml
var languageFiles embed.FS

// language is the content of a file in languages/. en.toml explains each key.
type language struct {
	Redirects  []string
	Closing    []string
	Hatnote    *regexp.Regexp
	No         []string
	Months     []string
	Quotes     []quoteStyle
	Scopes     map[Scope][]string
	Namespaces struct{ Template, Hidden []string }
	Tags       map[Kind]map[Scope][]string
	Wrappers   struct {
		Names      []string
		Parameters map[string]Kind
	}
	Text    []textTemplate
	Convert struct {
		Names         []string
		Ranges, Units map[string]string
	}
}

// wrapper is the Tag of a template that holds other tags.
var wrapper Tag

// A Parser reads the pages of one wiki. It is immutable, and safe for concurrent use.
type Parser struct {
	lang    *language
	tags    map[string]Tag           // by canonical template name
	closing map[string]bool          // by headingKey
	hidden  map[string]bool          // lower-case namespaces whose links show no text
	shown   map[string]*textTemplate // by canonical template name

	quoteBytes *byteSet // the first byte of each quotation mark
}

// New returns the parser for a language code, such as "en".
func New(code string) (*Parser, error) {
	data, err := languageFiles.ReadFile("languages/" + code + ".toml")
	if err != nil {
		return nil, fmt.Errorf("unknown language %q: use one of %s", code, strings.Join(languages(), ", "))
	}
	lang := new(language)
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(lang); err != nil {
		return nil, fmt.Errorf("read languages/%s.toml: %w", code, err)
	}
	return index(lang), nil
}

// index arranges a language for look-up.
func index(lang *language) *Parser {
	p := &Parser{
		lang: lang, tags: map[string]Tag{}, closing: map[string]bool{}, hidden: map[string]bool{},
		shown: map[string]*textTemplate{}, quoteBytes: new(byteSet),
	}
	for kind, scopes := range lang.Tags {
		for scope, names := range scopes {
			for _, name := range names {
				p.tags[name] = Tag{kind, scope}
			}
		}
	}
	for _, name := range lang.Wrappers.Names {
		p.tags[name] = wrapper
	}
	for _, title := range lang.Closing {
		p.closing[headingKey(title)] = true
	}
	for _, namespace := range lang.Namespaces.Hidden {
		p.hidden[strings.ToLower(namespace)] = true
	}
	for i, t := range lang.Text {
		for _, name := range t.Names {
			p.shown[name] = &lang.Text[i]
		}
	}
	for _, style := range lang.Quotes {
		for _, mark := range style.Open + style.Close {
			p.quoteBytes[string(mark)[0]] = true
		}
	}
	return p
}

func languages() (codes []string) {
	files, _ := languageFiles.ReadDir("languages") // embedded: it cannot fail
	for _, file := range files {
		codes = append(codes, strings.TrimSuffix(file.Name(), ".toml"))
	}
	return codes
}

// Templates returns, sorted, the name of every template that is a tag or wraps tags.
func (p *Parser) Templates() []string {
	return slices.Sorted(maps.Keys(p.tags))
}

// WithRedirects returns a parser that also knows a wiki's other names for the
// templates. Each key is a name from [Parser.Templates], and its values are the
// other names of the same page, without namespace.
//
// A known name keeps its meaning. A new one takes that of its key. Among
// several keys, the one whose scope it mentions ("Ad section") wins, then the
// widest scope, then the first in order.
func (p *Parser) WithRedirects(redirects map[string][]string) *Parser {
	q := *p
	q.tags = maps.Clone(p.tags)
	for _, key := range p.Templates() {
		for _, name := range redirects[key] {
			name = upperFirst(cleanTitle(name))
			if _, known := p.tags[name]; known || name == "" {
				continue
			}
			if held, ok := q.tags[name]; !ok || p.fit(name, p.tags[key].Scope) > p.fit(name, held.Scope) {
				q.tags[name] = p.tags[key]
			}
		}
	}
	return &q
}

// fit ranks the scopes that a new name might have.
func (p *Parser) fit(name string, scope Scope) int {
	widening := []Scope{Inline, Section, Article}
	if p.mentions(name, scope) {
		return len(widening)
	}
	return slices.Index(widening, scope)
}
