// Package report writes what puffwatch found as wikitext, and keeps it on a wiki page.
//
// Text from an article is inert in a report: none of its markup takes effect.
// The same rows always give the same text, so only a changed row causes an
// edit. Nothing outside the report's two markers is ever changed.
package report

import (
	"fmt"
	"strings"

	"github.com/puffwatch/puffwatch/internal/store"
)

// Render returns the report of flags, which come highest score first. It lists
// up to maxRows of them, and says how many it left out.
func Render(flags []store.Flag, maxRows int) string {
	var b strings.Builder
	b.WriteString("__NOINDEX__\n")
	if len(flags) == 0 {
		b.WriteString("No recently edited article reads as promotional.\n")
		return b.String()
	}
	b.WriteString("Recently edited articles that read as promotional and carry no tag. " +
		"The score, from 0 to 1, is a model's estimate: read the passage before you act.\n")
	b.WriteString("{| class=\"wikitable sortable\"\n")
	b.WriteString("! Page !! Score !! class=\"unsortable\" | Edit !! class=\"unsortable\" | Most promotional passage\n")
	for _, f := range flags[:min(len(flags), maxRows)] {
		fmt.Fprintf(&b, "|-\n| %s || %.2f || [[Special:Diff/%d|diff]] || %s\n", link(f.Title), f.Score, f.RevID, inert(excerpt(f.Passage)))
	}
	b.WriteString("|}\n")
	if len(flags) > maxRows {
		fmt.Fprintf(&b, "Left out, with lower scores: %d.\n", len(flags)-maxRows)
	}
	return b.String()
}
