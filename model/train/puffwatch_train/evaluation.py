"""Measures a bundle as it is served: through the puffwatch binary."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .articles import score_articles, score_rows
from .jsonl import Row
from .measures import operating_point, roc_auc
from .samples import is_promotional, read_paragraphs

# Published with the corpus, for its test split: TF-IDF of words and word pairs, logistic
# regression, passages pooled by their mean. The keys name what each was trained on.
TFIDF_BASELINES = {
    "articles": {"roc_auc": 0.77, "recall_at_1_percent": 0.13},
    "neutrality pairs": {"roc_auc": 0.45, "recall_at_1_percent": 0.03},
    "paragraphs": {"roc_auc": 0.66, "recall_at_1_percent": 0.10},
    "articles and paragraphs": {"roc_auc": 0.77, "recall_at_1_percent": 0.15},
}


def measure(binary: Path, bundle: Path, data: Path, split: str) -> dict[str, Any]:
    """Return a bundle's figures on a split of the articles, and on the validation paragraphs."""
    articles = score_articles(binary, bundle, data, [split])
    tagged, matched, random = (
        [a.score for a in articles if a.role == role] for role in ("tagged", "matched", "random")
    )
    figures: dict[str, Any] = {
        "split": split,
        "tagged": len(tagged),
        "matched": len(matched),
        "random": len(random),
        "roc_auc": roc_auc(tagged, matched),
        "recall_at_1_percent": operating_point(tagged, matched + random, 0.01)["recall"],
    }
    if split == "test":
        figures["tfidf_baselines"] = TFIDF_BASELINES

    paragraphs = read_paragraphs(data, "validation")
    promotional = _paragraph_scores(binary, bundle, [row for row in paragraphs if is_promotional(row)])
    neutral = _paragraph_scores(binary, bundle, [row for row in paragraphs if row["score"] == 0])
    return {"articles": figures, "paragraphs": {"split": "validation", "roc_auc": roc_auc(promotional, neutral)}}


def _paragraph_scores(binary: Path, bundle: Path, paragraphs: Sequence[Row]) -> list[float]:
    results = score_rows(binary, bundle, [row | {"form": "plain"} for row in paragraphs])
    return [max((p["score"] for p in result["passages"]), default=0.0) for result in results]
