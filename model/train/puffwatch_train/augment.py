"""Widens the graded paragraphs to what the product reads: single sentences, short adverts and either gender."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from .jsonl import Row
from .samples import Corpus, Sample, SampleSet, paragraph_corpus
from .written import written_sets

WRITTEN_REPEATS = 4
SWAPPED_SHARE = 0.3
SENTENCE_TARGET = 0.8  # below a paragraph's, since the choice of sentence can be wrong
OTHER_GENDER = {"he": "she", "she": "he", "his": "her", "her": "his", "him": "her", "himself": "herself"}


def widened_corpus(rows: Sequence[Row], seed: int) -> Corpus:
    """Return the paragraphs, with every other rewrite traded for a pair of sentences, and the written sets."""
    rng = random.Random(seed)
    corpus = paragraph_corpus(rows)
    contrasts = corpus.contrasts[::2] + [(s[0], *sentence_pair(s[0], s[1])) for s in corpus.contrasts[1::2]]
    others = [(*s, *_neutral_sentence(s[0], rng)) for s in corpus.others]
    contrasts, others = ([_swap(s) if rng.random() < SWAPPED_SHARE else s for s in x] for x in (contrasts, others))
    return Corpus(contrasts + [s for _ in range(WRITTEN_REPEATS) for s in written_sets(rng)], others)


def sentences(text: str) -> list[str]:
    """Cut a text into sentences, roughly."""
    return re.split(r"(?<=[a-z)…]{2}[.!?]) (?=[A-Z])", text)


def sentence_pair(a: Sample, b: Sample) -> SampleSet:
    """Return the promotional text's sentence that the neutral one changes most, and its counterpart there."""
    neutral, promotional = sorted((a, b), key=lambda sample: sample.target)
    loud = max(sentences(promotional.text), key=lambda s: len(_words(s) - _words(neutral.text)))
    plain = max(sentences(neutral.text), key=lambda s: len(_words(s) & _words(loud)))
    return replace(promotional, text=loud, target=SENTENCE_TARGET), replace(neutral, text=plain)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _neutral_sentence(sample: Sample, rng: random.Random) -> SampleSet:
    parts = sentences(sample.text)
    return (replace(sample, text=rng.choice(parts)),) if sample.target == 0 and len(parts) > 2 else ()


def _swap(samples: SampleSet) -> SampleSet:
    def other(word: re.Match[str]) -> str:
        return OTHER_GENDER.get(word[0].lower(), word[0])  # the tokenizer ignores case

    return tuple(replace(s, text=re.sub(r"\w+", other, s.text)) for s in samples)
