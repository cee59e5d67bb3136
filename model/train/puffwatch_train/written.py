"""Reads the model-written texts in written/."""

import random
from pathlib import Path

from .samples import GRADE_TARGETS, Sample, SampleSet

FOLDER = Path(__file__).parents[1] / "written"

GIVEN_NAMES = {
    ("she", "her"): ("Mary", "Aisha", "Priya", "Mei", "Olga", "Ngozi", "Lucia", "Yuki", "Sarah", "Fatima"),
    ("he", "his"): ("John", "Mohammed", "Rahul", "Wei", "Ivan", "Emeka", "Carlos", "Kenji", "David", "Ali"),
}
SURNAMES = ("Smith", "Khan", "Sharma", "Chen", "Petrov", "Okafor", "Garcia", "Tanaka", "Cohen", "Nguyen", "Weber")
NATIONALITIES = ("British", "Pakistani", "Indian", "Chinese", "Russian", "Nigerian", "Mexican", "Canadian", "German")


def read_pages(kind: str) -> list[str]:
    """Return the pages kept for measuring: `adverts` or `neutral`."""
    return [line for block in _blocks(kind) for line in block]


def written_sets(rng: random.Random) -> list[SampleSet]:
    """Return the training sets, each about a person drawn at random, so that who it is tells nothing of the tone."""
    sets = []
    for i, block in enumerate(_blocks("train")):
        (they, their), names = rng.choice(list(GIVEN_NAMES.items()))
        surname = rng.choice(SURNAMES)
        person = {"name": f"{rng.choice(names)} {surname}", "surname": surname, "they": they, "their": their}
        person["nationality"] = rng.choice(NATIONALITIES)
        graded = (line.format_map(person).split(" ", 1) for line in block)
        sets.append(tuple(Sample(text, GRADE_TARGETS[int(grade)], f"written {i}") for grade, text in graded))
    return sets


def _blocks(name: str) -> list[list[str]]:
    blocks = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").split("\n\n")
    return [lines for block in blocks if (lines := [s for s in block.splitlines() if not s.startswith("#")])]
