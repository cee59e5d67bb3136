package bot

import "context"

// noteCoverage records whether the model in service reads a site's language,
// so that no report passes off empty lists as good news.
func (b *Bot) noteCoverage(ctx context.Context, s *site) error {
	judge, done := b.models.Borrow()
	unscored := !judge.Model().Covers(s.Language)
	done()
	if was := s.unscored.Swap(unscored); unscored && !was {
		s.log.Warn("the model does not cover this language: tags and sets are harvested, and nothing is scored", "language", s.Language)
	}
	return b.store.SetUnscored(ctx, s.ID, unscored)
}
