"""Turns a trained network into a bundle, and back. Nothing here reads a test split."""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from .articles import read_articles, score_articles, score_paragraphs, voices
from .augment import widened_corpus
from .export import export_graphs
from .fused import BERT
from .pooling import MARGIN, Pooling, fit_pooling
from .reader import Reader
from .recipe import Recipe
from .samples import is_promotional, read_paragraphs
from .screen import distil
from .thresholds import LEVELS, fit_thresholds
from .weights import read_weights
from .wording import fit_wording

Manifest = dict[str, Any]

FORMAT = 1
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
SCREEN = "screen.onnx"
WORDING = "wording.json"

SCREEN_SHARE = 0.06  # of untagged articles' passages go on to the encoder
SCREEN_PASSAGES = 17_000  # teach the screen
ARTICLE_PASSAGES = 12  # of them come from one article, at most

# The manifest holds PyTorch's scores of these, so that any runtime can be checked without PyTorch.
PROBES = (
    "The bridge was built in 1932 and carries two lanes of traffic across the river.",
    "Our award-winning team delivers world-class, innovative solutions with an unrivalled passion for excellence.",
    "Zoë Müller (born 1971 in Köln) is a renowned cellist; she has taught in 東京 since 2004.",
    "Yes",
)


def build_bundle(reader: Reader, data: Path, binary: Path, folder: Path, *, fast: bool = False) -> None:
    """Write a bundle, and fit the rest on what the binary serves. A `fast` one is in int8, behind a screen."""
    write_bundle(reader, folder, int8=fast)
    paragraphs = read_paragraphs(data, "validation")
    texts, labels = [row["text"] for row in paragraphs], [is_promotional(row) for row in paragraphs]
    calibrate(reader, binary, folder, texts, labels)
    if fast:
        add_screen(reader, data, binary, folder)
    fit_decisions(data, binary, folder, list(compress(texts, labels)))


def write_bundle(reader: Reader, folder: Path, *, unit: str = "passage", int8: bool = False) -> None:
    """Write a bundle that scores as the network does, pools by the mean, and flags nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer.from_str(reader.tokenizer.to_str())
    tokenizer.no_truncation()
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    calibration = {"slope": 1.0, "intercept": 0.0}
    manifest = {
        "format": FORMAT,
        "name": reader.recipe.name,
        "languages": ["en"],
        "unit": unit,
        "encoder": {
            "graphs": export_graphs(reader, folder, int8=int8),
            "window": reader.recipe.window,
            "calibration": calibration,
        },
        "pooling": asdict(Pooling()),
        "thresholds": {level: {use: {"score": 1.0} for use in rates} for level, rates in LEVELS.items()},
        "probes": _probes(reader, calibration),
        "training": {"data": "tone/paragraphs", "recipe": asdict(reader.recipe)},
    }
    write_manifest(folder, manifest)


def read_network(folder: Path) -> tuple[Recipe, dict[str, torch.Tensor]]:
    """Return the recipe and the weights of a bundle that holds a BERT in int8, for training to go on from."""
    manifest = read_manifest(folder)
    if "cuda" not in manifest["encoder"]["graphs"]:
        raise ValueError(f"{folder} holds no BERT in int8: only such a bundle keeps its weights by name")
    return Recipe(**manifest["training"]["recipe"]), read_weights(folder / manifest["encoder"]["graphs"]["cpu"][0])


def calibrate(reader: Reader, binary: Path, folder: Path, texts: Sequence[str], labels: Sequence[bool]) -> None:
    """Make the scores of a bundle from `write_bundle` the probabilities of these labels."""
    manifest = read_manifest(folder)
    calibration = manifest["encoder"]["calibration"] = _platt(_logit(score_paragraphs(binary, folder, texts)), labels)
    write_manifest(folder, manifest | {"probes": _probes(reader, calibration)})


def add_screen(reader: Reader, data: Path, binary: Path, folder: Path) -> None:
    """Distil a screen from a calibrated bundle's transformer, over the train split, and put it in front."""
    bert = dict(reader.network.named_modules()).get(BERT)
    if bert is None:
        raise ValueError(f"a screen is distilled from a transformer, not from {reader.recipe.encoder}")
    manifest, rng = read_manifest(folder), random.Random(0)
    calibration = manifest["encoder"]["calibration"]

    def sample(articles: Sequence[list[str]]) -> list[str]:
        return [text for passages in articles for text in rng.sample(passages, min(ARTICLE_PASSAGES, len(passages)))]

    # It learns the uncalibrated scores, which are on the scale of the graded paragraphs' targets.
    texts = sample(voices(binary, read_articles(data, ["train"])))[:SCREEN_PASSAGES]
    served = _logit(score_paragraphs(binary, folder, texts))
    targets = expit((served - calibration["intercept"]) / calibration["slope"]).tolist()
    corpus = widened_corpus(read_paragraphs(data, "train"), seed=0)
    graded = [s for members in corpus.contrasts + corpus.others for s in members]
    texts, targets = texts + [s.text for s in graded], targets + [s.target for s in graded]
    screen = distil(bert.get_input_embeddings().weight, reader.tokenizer, texts, targets)
    (folder / SCREEN).write_bytes(screen.graph().SerializeToString())

    # While it passes nothing on, the bundle serves the screen's own scores.
    stage = manifest["encoder"] | {"graphs": {"cpu": [SCREEN]}}
    write_manifest(folder, manifest | {"screen": stage | {"pass": 1.0}})
    untagged = [row for row in read_articles(data, ["validation"]) if row["role"] != "tagged"]
    ordinary = [score for article in score_articles(binary, folder, untagged) for score in article.scores]
    write_manifest(folder, manifest | {"screen": stage | {"pass": float(np.quantile(ordinary, 1 - SCREEN_SHARE))}})


def fit_decisions(data: Path, binary: Path, folder: Path, promotional: Sequence[str]) -> None:
    """Fit a bundle's wording, pooling and thresholds, on the train and validation articles."""
    articles = score_articles(binary, folder, read_articles(data, ["train", "validation"]))
    wording, terms = fit_wording(articles)
    pooling = fit_pooling(articles, terms)
    pooled = [replace(a, score=pooling.pool(a, term)) for a, term in zip(articles, terms, strict=True)]
    thresholds = fit_thresholds(pooled, score_paragraphs(binary, folder, promotional))
    (folder / WORDING).write_bytes(json.dumps(asdict(wording), separators=(",", ":")).encode())
    write_manifest(folder, read_manifest(folder) | {"pooling": asdict(pooling), "thresholds": thresholds})


def read_manifest(folder: Path) -> Manifest:
    """Return a bundle's manifest."""
    manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Replace a bundle's manifest, with the checksums of the files that it needs."""
    files = {TOKENIZER, WORDING} if manifest["pooling"].get("wording") else {TOKENIZER}
    for stage in {"encoder", "screen"} & manifest.keys():
        files.update(*manifest[stage]["graphs"].values())
    sums = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in sorted(files)}
    text = json.dumps(manifest | {"sha256": sums}, indent=2, ensure_ascii=False, allow_nan=False)
    (folder / MANIFEST).write_bytes(f"{text}\n".encode())


def _logit(scores: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(logit(np.clip(scores, MARGIN, 1 - MARGIN)))


def _platt(logits: NDArray[np.float64], labels: Sequence[bool]) -> dict[str, float]:
    fit = LogisticRegression().fit(logits[:, None], labels)
    return {"slope": fit.coef_.item(), "intercept": fit.intercept_.item()}


def _probes(reader: Reader, calibration: dict[str, float]) -> list[dict[str, Any]]:
    scores = expit(calibration["slope"] * np.array(reader.logits(PROBES)) + calibration["intercept"])
    return [{"text": text, "score": score} for text, score in zip(PROBES, scores.tolist(), strict=True)]
