"""Turns a trained network into a bundle. Nothing here reads a test split."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from .articles import Article, score_articles
from .export import export_graphs
from .measures import clean_point, operating_point
from .pooling import Pooling, fit_pooling
from .reader import Reader
from .samples import is_promotional, read_paragraphs

Manifest = dict[str, Any]

FORMAT = 1
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"

# The share of untagged articles, and of their passages, that each caution level flags.
FALSE_ALARMS = {
    "careful": {"article": 0.0025, "edit": 0.001},
    "balanced": {"article": 0.01, "edit": 0.003},
    "eager": {"article": 0.03, "edit": 0.01},
}

# The share of tagged articles that each level would say read clean.
FALSE_CLEANS = {"careful": 0.05, "balanced": 0.1, "eager": 0.2}

# The manifest holds PyTorch's scores of these, so that any runtime can be checked without PyTorch.
PROBES = (
    "The bridge was built in 1932 and carries two lanes of traffic across the river.",
    "Our award-winning team delivers world-class, innovative solutions with an unrivalled passion for excellence.",
    "Zoë Müller (born 1971 in Köln) is a renowned cellist; she has taught in 東京 since 2004.",
    "Yes",
)


def build_bundle(reader: Reader, data: Path, binary: Path, folder: Path) -> None:
    """Write a bundle, with its calibration, pooling and thresholds fitted."""
    paragraphs = read_paragraphs(data, "validation")
    logits = np.array(reader.logits([row["text"] for row in paragraphs]))
    labels = [is_promotional(row) for row in paragraphs]
    platt = LogisticRegression().fit(logits[:, None], labels)
    slope, intercept = platt.coef_.item(), platt.intercept_.item()

    manifest = _write_draft(reader, folder, slope, intercept)
    articles = score_articles(binary, folder, data, ["train", "validation"])
    pooling = fit_pooling(articles)
    promotional = list(compress(expit(slope * logits + intercept), labels))
    write_manifest(
        folder, manifest | {"pooling": asdict(pooling), "thresholds": _thresholds(pooling, articles, promotional)}
    )


def read_manifest(folder: Path) -> Manifest:
    """Return a bundle's manifest."""
    manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Replace a bundle's manifest."""
    text = json.dumps(manifest, indent=2, ensure_ascii=False, allow_nan=False)
    (folder / MANIFEST).write_bytes(f"{text}\n".encode())


def _write_draft(reader: Reader, folder: Path, slope: float, intercept: float) -> Manifest:
    """Write a bundle that is good for scoring passages, from which the rest is fitted."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer.from_str(reader.tokenizer.to_str())
    tokenizer.no_truncation()
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    graphs = export_graphs(reader, folder)
    files = sorted({TOKENIZER}.union(*graphs.values()))
    probes = expit(slope * np.array(reader.logits(PROBES)) + intercept)
    manifest = {
        "format": FORMAT,
        "name": reader.recipe.name,
        "languages": ["en"],
        "unit": "passage",
        "encoder": {
            "graphs": graphs,
            "window": reader.recipe.window,
            "calibration": {"slope": slope, "intercept": intercept},
        },
        "pooling": asdict(Pooling()),
        "thresholds": {level: {use: {"score": 1.0} for use in ("article", "edit", "clean")} for level in FALSE_ALARMS},
        "probes": [{"text": text, "score": score} for text, score in zip(PROBES, probes.tolist(), strict=True)],
        "training": {"data": "tone/paragraphs", "recipe": asdict(reader.recipe)},
        "sha256": {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in files},
    }
    write_manifest(folder, manifest)
    return manifest


def _thresholds(pooling: Pooling, articles: Sequence[Article], promotional: Sequence[float]) -> dict[str, Any]:
    tagged = [a for a in articles if a.role == "tagged"]
    untagged = [a for a in articles if a.role != "tagged"]
    scores = {
        "article": ([pooling.pool(a) for a in tagged], [pooling.pool(a) for a in untagged]),
        "edit": (promotional, [score for a in untagged for score in a.scores]),
    }
    return {
        level: {use: operating_point(*scores[use], rate) for use, rate in rates.items()}
        | {"clean": clean_point(*scores["article"], FALSE_CLEANS[level])}
        for level, rates in FALSE_ALARMS.items()
    }
