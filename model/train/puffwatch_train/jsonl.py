"""Reads JSON Lines."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    """Return the rows of a JSON Lines file, which is gzipped if its name says so."""
    return list(stream_rows(path))


def stream_rows(path: Path) -> Iterator[Row]:
    """Yield the rows that `read_rows` returns, one at a time."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield dict(json.loads(line.decode("utf-8-sig")))
            except (TypeError, ValueError) as err:
                raise ValueError(f"{path}:{number}: want a JSON object a line, in UTF-8: {err}") from err
