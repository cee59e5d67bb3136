"""Sets the caution levels."""

from collections.abc import Sequence
from typing import Any

from .articles import Article
from .measures import clean_point, operating_point

# For each level: the share of untagged articles that it flags; the share of their passages,
# of which about 0.8% are promotional in truth; and the share of tagged articles that read clean,
# which is high because many tags outlive the prose that earned them, or never were about tone.
LEVELS = {
    "careful": {"article": 0.0025, "edit": 0.0025, "clean": 0.1},
    "balanced": {"article": 0.01, "edit": 0.0075, "clean": 0.25},
    "eager": {"article": 0.03, "edit": 0.02, "clean": 0.4},
}


def fit_thresholds(articles: Sequence[Article], promotional: Sequence[float]) -> dict[str, Any]:
    """Return the manifest's `thresholds`, from pooled articles and the scores of promotional paragraphs."""
    tagged = [a.score for a in articles if a.role == "tagged" and a.texts]
    untagged = [a.score for a in articles if a.role != "tagged" and a.texts]
    passages = [score for a in articles if a.role != "tagged" for score in a.scores]
    return {
        level: {
            "article": operating_point(tagged, untagged, rates["article"]),
            "edit": operating_point(promotional, passages, rates["edit"]),
            "clean": clean_point(tagged, untagged, rates["clean"]),
        }
        for level, rates in LEVELS.items()
    }
