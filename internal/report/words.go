package report

import "github.com/puffwatch/puffwatch/internal/patrol"

// listWords is what a report says of one list. Like all its wording, it
// describes text and accuses nobody.
type listWords struct {
	Subpage, Name, About, Passage, Notable string
}

var wordsOf = map[patrol.List]listWords{
	patrol.Edits: {
		Subpage: "Edits", Name: "Edits that added promotional text", Passage: "Added text",
		About: "These edits added text that reads as promotional, and it is still in the article.",
	},
	patrol.Articles: {
		Subpage: "Articles", Name: "Untagged promotional articles", Passage: "Most promotional passage", Notable: "new page",
		About: "These pages read as promotional and carry no tag. New pages come first.",
	},
	patrol.Removals: {
		Subpage: "Removed tags", Name: "Tags removed with the text unchanged", Passage: "Most promotional passage", Notable: "removed by the page's creator",
		About: "A tone tag was taken off these articles with no change to their prose. The tag may have been mistaken.",
	},
	patrol.Stale: {
		Subpage: "Stale tags", Name: "Tags that look stale", Passage: "Most promotional passage left",
		About: "These articles carry a tone tag and now read as neutral. Read one through before you remove its tag.",
	},
}

// Describe returns a list's name, what it holds, and what makes a row of it notable.
func Describe(list patrol.List) (name, about, notable string) {
	w := wordsOf[list]
	return w.Name, w.About, w.Notable
}

// Subpage returns the title of the page of one of a report's lists.
func Subpage(title string, list patrol.List) string { return title + "/" + wordsOf[list].Subpage }
