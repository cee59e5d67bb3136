"""Learns what tagged articles' words have in common, beyond tone. model/wording.go applies it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from .articles import Article

# Pronouns and capitalized words get no weight, so that no name, gender or nationality can move the term.
PRONOUNS = frozenset({"he", "she", "his", "her", "hers", "him", "himself", "herself"})
MIN_ARTICLES = 3  # that a word must be in
SHRINKAGE = 3.0
FOLDS = 20
CEILING_SHARE = 0.2  # of tagged articles reach the ceiling


@dataclass(frozen=True)
class Wording:
    """A bundle's wording.json."""

    read: int = 500
    prior: int = 50
    ceiling: float = 0.0
    weights: dict[str, float] = field(default_factory=dict)

    def words(self, texts: Iterable[str]) -> set[str]:
        """Return the distinct words among the first `read`."""
        return set(islice((word for text in texts for word in re.findall(r"[^\W\d_]+", text)), self.read))

    def term(self, texts: Iterable[str]) -> float:
        """Return how like a tagged article's these texts' words are."""
        weights = [self.weights[word] for word in self.words(texts) if word in self.weights]
        return min(self.ceiling, float(sum(weights) / np.sqrt(len(weights) + self.prior)))


def fit_wording(articles: Sequence[Article]) -> tuple[Wording, NDArray[np.float64]]:
    """Fit the weights on tagged and matched articles, and return each article's term under weights that never saw it.

    The weights tell their own training articles apart almost perfectly: whatever is fitted on top needs those terms.
    """
    rule = Wording()
    compared = np.array([a.role != "random" for a in articles])
    tagged = np.array([a.role == "tagged" for a in articles])[compared]
    bags = [[w for w in rule.words(a.texts) if w.islower() and w not in PRONOUNS] for a in articles]
    counter = CountVectorizer(analyzer=list, min_df=MIN_ARTICLES, dtype=float)
    counts = counter.fit_transform([bag for bag, kept in zip(bags, compared, strict=True) if kept])
    rarity = np.log(len(tagged) / counts.sum(0).A1) + 0.5
    rarity /= np.sqrt(np.average(rarity**2, weights=counts.sum(0).A1))
    features = counts.multiply(rarity).multiply(1 / np.sqrt(counts.sum(1) + rule.prior)).tocsr()

    # With no intercept, a term of zero is the usual one, and a text of few words stays near it.
    ridge, target = Ridge(SHRINKAGE, fit_intercept=False), (tagged - tagged.mean()) / tagged.std()
    unseen = cross_val_predict(ridge, features, target, cv=KFold(min(FOLDS, len(target)), shuffle=True, random_state=0))
    weights = (ridge.fit(features, target).coef_ * rarity).round(4).tolist()
    rule = replace(
        rule,
        ceiling=float(np.quantile(unseen[tagged], 1 - CEILING_SHARE)),
        weights=dict(zip(counter.get_feature_names_out(), weights, strict=True)),
    )
    terms = np.array([rule.term(a.texts) for a in articles])
    terms[compared] = np.minimum(unseen, rule.ceiling)
    return rule, terms
