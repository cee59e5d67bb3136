"""Reads JSON Lines."""

import gzip
import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    """Return the rows of a JSON Lines file, which is gzipped if its name says so."""
    rows = []
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    rows.append(dict(json.loads(line.decode("utf-8-sig"))))
            except (TypeError, ValueError) as err:
                raise ValueError(f"{path}:{number}: want a JSON object a line, in UTF-8: {err}") from err
    return rows
