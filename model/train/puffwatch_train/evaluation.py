"""Measures a bundle as it is served: through the puffwatch binary."""

from pathlib import Path
from typing import Any

from .articles import plain_rows, read_articles, score_articles, score_paragraphs, score_rows
from .measures import operating_point, roc_auc, share
from .samples import is_promotional, read_paragraphs
from .written import read_pages


def measure(binary: Path, bundle: Path, data: Path, split: str) -> dict[str, Any]:
    """Return a bundle's figures on a split of the articles, the validation paragraphs and the written pages."""
    articles = score_articles(binary, bundle, read_articles(data, [split]))
    tagged, matched, random = (
        [a.score for a in articles if a.role == role] for role in ("tagged", "matched", "random")
    )
    threshold = operating_point(tagged, matched + random, 0.01)["score"]

    paragraphs = read_paragraphs(data, "validation")
    promotional = score_paragraphs(binary, bundle, [row["text"] for row in paragraphs if is_promotional(row)])
    neutral = score_paragraphs(binary, bundle, [row["text"] for row in paragraphs if row["score"] == 0])
    return {
        "articles": {
            "split": split,
            "tagged": len(tagged),
            "matched": len(matched),
            "random": len(random),
            "roc_auc": roc_auc(tagged, matched),
            "recall_at_1_percent": share([score >= threshold for score in tagged]),
        },
        "paragraphs": {"split": "validation", "roc_auc": roc_auc(promotional, neutral)},
        "model_written_flagged": {
            kind: share([row["flagged"] for row in score_rows(binary, bundle, plain_rows(read_pages(kind)))])
            for kind in ("adverts", "neutral")
        },
    }
