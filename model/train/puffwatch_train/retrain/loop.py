"""The steps of `make retrain`."""

import fcntl
import logging
from pathlib import Path

from .candidate import build_candidate
from .comparison import comparable, compare, score
from .evidence import read_store
from .service import PREVIOUS, Service, promote

log = logging.getLogger(__name__)

MOST_PAGES = 1000  # of the test split: enough to see a gain of 0.01, in minutes


def retrain(binary: Path, service: Service, wiki: str, epochs: int) -> str:
    """Train a candidate, promote it if it is better, and return an account of that."""
    evidence = read_store(binary, ["--data-dir", str(service.data_dir), "--wiki", wiki])
    held_out = evidence.of_split("test").sample(MOST_PAGES)
    kinds = comparable(held_out)
    work = service.data_dir / "retrain"
    work.mkdir(exist_ok=True)
    with (work / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as err:
            raise ValueError(f"another retraining is using {work}: wait for it") from err
        old = service.bundle
        log.info("scoring %d held-out pages with %s", len(held_out.pages()), old)
        old_scores = score(binary, old, kinds)
        candidate = build_candidate(binary, old, evidence, epochs, work)
        log.info("scoring them with the candidate")
        changes, objection = compare(kinds, old_scores, score(binary, candidate, kinds))
        if objection:
            outcome = f"Not promoted: {objection}. {old} stays in service; the candidate is in {candidate}."
        else:
            promote(candidate, service)
            outcome = (
                f'Promoted. With model.dir = "{service.folder.resolve()}" in its config file, send the daemon SIGHUP.\n'
                f"To go back, rename {PREVIOUS} to manifest.json there, and send it again."
            )
    header = f"{f'{len(held_out.pages())} held-out pages':24} in service  candidate   gain, 95% interval"
    return "\n".join([header, *map(str, changes), "", outcome])
