package history

import "time"

// A revision is reverted when one of the next RevertRadius, within
// RevertWindow, restores content identical to a revision before it.
const (
	RevertRadius = 15
	RevertWindow = 7 * 24 * time.Hour
)

// Reverted returns the ids of the reverted revisions in a page's history,
// which is given oldest first.
//
// A restore goes back to the latest revision with the same content, so a null
// revision reverts nothing, and nor does a restore revert its own earlier copy.
func Reverted(revs []Revision) map[int64]bool {
	reverted := map[int64]bool{}
	latest := map[string]int{}
	for j, rev := range revs {
		if rev.Digest == "" {
			continue
		}
		if restored, ok := latest[rev.Digest]; ok {
			for _, undone := range revs[max(restored+1, j-RevertRadius):j] {
				if rev.Time.Sub(undone.Time) <= RevertWindow {
					reverted[undone.ID] = true
				}
			}
		}
		latest[rev.Digest] = j
	}
	return reverted
}
