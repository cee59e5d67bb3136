"""Bundles a network that was trained on whole articles."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from ..articles import plain_rows, score_articles
from ..bundle import calibrate, read_manifest, write_bundle, write_manifest
from ..reader import Reader
from ..thresholds import fit_thresholds
from .sets import Versions, paired_trial


def build_document_bundle(
    reader: Reader, sets: Sequence[Versions], binary: Path, folder: Path, languages: Sequence[str] = ("en",)
) -> None:
    """Write a bundle that reads a document whole, with its calibration and thresholds from the validation sets."""
    trial = paired_trial(sets, "validation")
    write_bundle(reader, folder, unit="document")
    write_manifest(folder, read_manifest(folder) | {"languages": list(languages)})
    calibrate(reader, binary, folder, trial.texts, trial.labels)
    manifest = read_manifest(folder)
    if manifest["encoder"]["calibration"]["slope"] <= 0:
        raise ValueError("the network is no better than chance on the validation sets: train it on more")
    roles = ("tagged" if label else "matched" for label in trial.labels)
    rows = [row | {"role": role} for row, role in zip(plain_rows(trial.texts), roles, strict=True)]
    articles = score_articles(binary, folder, rows)
    manifest["thresholds"] = fit_thresholds(articles, [a.score for a in compress(articles, trial.labels)])
    manifest["training"]["data"] = "sample sets"
    write_manifest(folder, manifest)
