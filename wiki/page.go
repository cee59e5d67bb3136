package wiki

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Page is a page as it stood when it was read: the base of an edit.
// One that does not exist has only a Title and a Namespace.
type Page struct {
	Revision
	Exists bool

	readAt time.Time // by the wiki's clock
}

// Page returns the current text of the page with the given title. It does not
// follow redirects. A title that no page of this wiki could have is an error.
func (c *Client) Page(ctx context.Context, title string) (Page, error) {
	page, err := readPage(title, func(params url.Values) (*response, error) { return c.query(ctx, params) })
	if err != nil {
		return Page{}, fmt.Errorf("read page %q: %w", title, err)
	}
	return page, nil
}

func readPage(title string, query func(url.Values) (*response, error)) (Page, error) {
	if !oneTitle(title) {
		return Page{}, &Error{Code: "invalidtitle", Info: "The title is empty, or holds |, # or a control character."}
	}
	params := revisionQuery("titles", title, true)
	params.Set("curtimestamp", "1")
	r, err := query(params)
	if err != nil {
		return Page{}, err
	}
	if len(r.Query.Pages) == 0 {
		return Page{}, &Error{Code: "invalidtitle", Info: "The title names no page of this wiki."}
	}
	switch p := r.Query.Pages[0]; {
	case p.Invalid:
		return Page{}, &Error{Code: "invalidtitle", Info: p.InvalidReason}
	case p.NS < 0:
		return Page{}, &Error{Code: "invalidtitle", Info: "Special and Media pages have no text."}
	case p.Missing:
		return Page{Revision: Revision{Namespace: p.NS, Title: p.Title}, readAt: r.CurTimestamp}, nil
	case len(p.Revisions) == 0:
		return Page{}, errNoRevision
	default:
		return Page{Revision: newRevision(p, p.Revisions[0], true), Exists: true, readAt: r.CurTimestamp}, nil
	}
}

// oneTitle reports whether the API would take title whole. It splits a list at
// | or U+001F, and drops what follows a #.
func oneTitle(title string) bool {
	return strings.TrimSpace(title) != "" && !strings.ContainsAny(title, "|#") && !strings.ContainsFunc(title, unicode.IsControl)
}

// Edit replaces the text of base, which came from [Client.Page], or creates the
// page if it did not exist. It reports whether that made a new revision.
//
// An edit made after base was read is never lost, even one by the same account:
// MediaWiki merges the two if they touch different lines, and otherwise the
// error is [ErrConflict]. When a response is lost, Edit looks at the page before
// it sends the text again.
func (c *Client) Edit(ctx context.Context, base Page, text, summary string) (changed bool, err error) {
	if base.Hidden {
		return false, fmt.Errorf("edit %q: its current text is hidden or missing", base.Title)
	}
	e := edit{base: base, text: normalize(text), summary: summary}
	err = c.retry(ctx, func() error {
		return c.asUser(ctx, func(s *session) error {
			changed, err = c.tryEdit(ctx, s, &e)
			return err
		})
	})
	switch code(err) {
	case "editconflict", "articleexists", "pagedeleted", "missingtitle", "nosuchrevid":
		err = fmt.Errorf("%w (%w)", ErrConflict, err)
	}
	if err != nil {
		return false, fmt.Errorf("edit %q: %w", base.Title, err)
	}
	return changed, nil
}

type edit struct {
	base          Page
	text, summary string
	sent          bool // an earlier attempt may have been saved
}

func (c *Client) tryEdit(ctx context.Context, s *session, e *edit) (changed bool, err error) {
	if e.sent {
		now, err := readPage(e.base.Title, func(params url.Values) (*response, error) { return c.queryAs(ctx, s, params) })
		switch {
		case err != nil:
			return false, err
		case now.ID == e.base.ID:
		case now.User == s.user && now.Text == strings.TrimRight(e.text, " \t\r\n"):
			return true, nil
		default:
			return false, ErrConflict
		}
	}

	r, err := c.queryAs(ctx, s, url.Values{"meta": {"tokens"}})
	if err != nil {
		return false, err
	}
	e.sent = true
	r, err = c.send(ctx, s, e.params(r.Query.Tokens.CSRFToken))
	switch {
	case err != nil:
		return false, err
	case r.Edit == nil:
		return false, errors.New("the response holds no result")
	case r.Edit.Captcha != nil:
		return false, &Error{Code: "captcha", Info: "The wiki wants a CAPTCHA solved. Have the account confirmed, or flagged as a bot."}
	case r.Edit.Result != "Success":
		return false, &Error{Code: r.Edit.Result, Info: "An extension of the wiki stopped the edit."}
	}
	return !r.Edit.NoChange, nil
}

func (e *edit) params(token string) url.Values {
	params := url.Values{
		"action":  {"edit"},
		"title":   {e.base.Title},
		"text":    {e.text},
		"md5":     {fmt.Sprintf("%x", md5.Sum([]byte(e.text)))},
		"summary": {e.summary},
		"bot":     {"1"},
		"token":   {token},
	}
	if !e.base.readAt.IsZero() {
		params.Set("starttimestamp", e.base.readAt.Format(time.RFC3339))
	}
	if e.base.Exists {
		// No basetimestamp: with it, MediaWiki ignores a conflict with oneself.
		params.Set("baserevid", strconv.FormatInt(e.base.ID, 10))
		params.Set("nocreate", "1")
	} else {
		params.Set("createonly", "1")
	}
	return params
}

// normalize does to text what MediaWiki does to every parameter, before it
// checks a checksum or looks up a title.
func normalize(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}
