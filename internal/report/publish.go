package report

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/puffwatch/puffwatch/wiki"
)

const (
	beginMarker = "<!-- puffwatch:begin (the bot rewrites everything from here to its end marker) -->"
	endMarker   = "<!-- puffwatch:end -->"

	editAttempts = 3
)

// ErrSwitchedOff means that the report's Run page does not read true.
var ErrSwitchedOff = errors.New("posting is switched off")

// Publish puts body between the markers of the page with the given title, if
// the page's Run subpage reads true. It reports whether that took an edit.
func Publish(ctx context.Context, c *wiki.Client, title, body string) (changed bool, err error) {
	for range editAttempts {
		if changed, err = publish(ctx, c, title, body); !errors.Is(err, wiki.ErrConflict) {
			break
		}
	}
	return changed, err
}

func publish(ctx context.Context, c *wiki.Client, title, body string) (bool, error) {
	if err := CheckSwitch(ctx, c, title); err != nil {
		return false, err
	}
	page, err := c.Page(ctx, title)
	if err != nil {
		return false, err
	}
	text := splice(page.Text, body)
	if text == page.Text {
		return false, nil
	}
	return c.Edit(ctx, page, text, "Update the promotional tone report")
}

// CheckSwitch returns [ErrSwitchedOff] unless the report's Run page reads true.
func CheckSwitch(ctx context.Context, c *wiki.Client, title string) error {
	run, err := c.Page(ctx, title+"/Run")
	if err != nil {
		return err
	}
	if run.Namespace == 0 { // as when its prefix is mistyped
		return fmt.Errorf("%q is an article, and puffwatch edits none: put report_page in a namespace such as User", title)
	}
	if !strings.EqualFold(strings.TrimSpace(run.Text), "true") {
		return fmt.Errorf("%w: to switch it on, make %q read true", ErrSwitchedOff, run.Title)
	}
	return nil
}

// splice puts body between the markers of a page, or after its text if it lacks
// a pair. The pair is the last begin marker and the first end marker after it,
// so one that lost its partner never costs anyone's text.
func splice(page, body string) string {
	block := beginMarker + "\n" + body + endMarker
	if begin := strings.LastIndex(page, beginMarker); begin >= 0 {
		if _, after, ok := strings.Cut(page[begin:], endMarker); ok {
			return page[:begin] + block + after
		}
	}
	if page == "" {
		return block
	}
	return page + "\n\n" + block
}
