"""Whole articles with their editors' tags, scored by the puffwatch binary."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .jsonl import Row, read_rows


@dataclass(frozen=True)
class Article:
    """An article's part in a comparison, and what a bundle made of it."""

    role: str  # tagged; matched, an untagged one of like source and length; or random
    score: float
    lengths: list[int]  # of its passages, in characters
    scores: list[float]  # of its passages


def score_rows(binary: Path, bundle: Path, rows: Sequence[Row]) -> list[Row]:
    """Return what `puffwatch score` makes of rows of {id, text, form}."""
    result = subprocess.run(
        [binary.absolute(), "score", "--model", bundle, "--jsonl", "-"],
        input="".join(json.dumps(row) + "\n" for row in rows).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [json.loads(line) for line in result.stdout.splitlines()]


def score_articles(binary: Path, bundle: Path, data: Path, splits: Sequence[str]) -> list[Article]:
    """Score the untagged titles of the splits, and the first version of each tagged one."""
    versions: dict[str, Row] = {}
    for split in splits:
        for row in read_rows(data / "articles" / f"{split}.jsonl.gz"):
            if row["role"] != "same-title":
                versions.setdefault(row["title" if row["role"] == "tagged" else "id"], row)
    rows = list(versions.values())
    return [
        Article(
            row["role"],
            result["score"],
            [len(p["text"]) for p in result["passages"]],
            [p["score"] for p in result["passages"]],
        )
        for row, result in zip(rows, score_rows(binary, bundle, rows), strict=True)
    ]
