"""Whole articles with their editors' tags, read and scored by the puffwatch binary."""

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
    texts: list[str]  # what the model read of its passages
    scores: list[float]  # of its passages

    @property
    def lengths(self) -> list[int]:
        """Return the length of each passage, in characters."""
        return [len(text) for text in self.texts]


def score_rows(binary: Path, bundle: Path, rows: Sequence[Row]) -> list[Row]:
    """Return what `puffwatch score` makes of rows of {id, text, form}."""
    return _run(binary, ["score", "--model", str(bundle), "--language", _language(bundle)], rows)


def text_rows(binary: Path, rows: Sequence[Row], language: str = "en") -> list[Row]:
    """Return what `puffwatch text` makes of rows of {id, text, form}."""
    return _run(binary, ["text", "--language", language], rows)


def plain_rows(texts: Sequence[str]) -> list[Row]:
    """Return plain texts as rows for the binary."""
    return [{"id": str(i), "text": text, "form": "plain"} for i, text in enumerate(texts)]


def score_paragraphs(binary: Path, bundle: Path, texts: Sequence[str]) -> list[float]:
    """Return each plain text's highest passage score."""
    results = score_rows(binary, bundle, plain_rows(texts))
    return [max((p["score"] for p in result["passages"]), default=0.0) for result in results]


def voices(binary: Path, rows: Sequence[Row]) -> list[list[str]]:
    """Return what a model reads of each row: its passages, less their quotations and titles."""
    return [[p["voice"] for p in result["passages"] if p["voice"]] for result in text_rows(binary, rows)]


def read_articles(data: Path, splits: Sequence[str]) -> list[Row]:
    """Return the untagged titles of the splits, and the first version of each tagged one."""
    versions: dict[str, Row] = {}
    for split in splits:
        for row in read_rows(data / "articles" / f"{split}.jsonl.gz"):
            if row["role"] != "same-title":
                versions.setdefault(row["title" if row["role"] == "tagged" else "id"], row)
    return list(versions.values())


def score_articles(binary: Path, bundle: Path, rows: Sequence[Row]) -> list[Article]:
    """Score rows of {id, text, form, role}."""
    articles, parsed = [], text_rows(binary, rows, _language(bundle))
    for row, read, scored in zip(rows, parsed, score_rows(binary, bundle, rows), strict=True):
        voice = {p["text"]: p["voice"] for p in read["passages"] if p["voice"]}
        texts = [voice.get(p["text"], p["text"]) for p in scored["passages"]]  # a document is read whole
        scores = [p["score"] for p in scored["passages"]]
        articles.append(Article(row["role"], scored["score"], texts, scores))
    return articles


def _language(bundle: Path) -> str:
    """Return a bundle's first language, whose quotation marks decide what it reads."""
    return str(json.loads((bundle / "manifest.json").read_bytes())["languages"][0])


def _run(binary: Path, command: Sequence[str], rows: Sequence[Row]) -> list[Row]:
    result = subprocess.run(
        [binary.absolute(), *command, "--jsonl", "-"],
        input="".join(json.dumps(row) + "\n" for row in rows).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [json.loads(line) for line in result.stdout.splitlines()]
