"""Learns the rule that pools passages into an article's score. model/pool.go applies it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from .articles import Article

MARGIN = 1e-6  # keeps a logit finite
SHRINKAGE = 0.01  # of the weights, which a couple of hundred tagged articles must settle
LEAST_PEAK = 0.55  # so that one promotional section flags a long article; the tags alone would ask for less


@dataclass(frozen=True)
class Pooling:
    """The manifest's `pooling`. The default is the mean, weighted by length."""

    bias: float = 0.0
    whole: float = 1.0
    lead: float = 0.0
    peak: float = 0.0
    length: float = 0.0
    wording: float = 0.0
    span: int = 700
    prior_length: int = 0
    prior_score: float = 0.0

    def features(self, article: Article, wording: float) -> NDArray[np.float64]:
        """Return what `bias`, `whole`, `lead`, `peak`, `length` and `wording` multiply."""
        lengths = np.cumsum([0, *article.lengths])
        masses = np.cumsum([0, *np.multiply(article.lengths, article.scores)])

        def mean(start: int, end: int) -> float:
            mass = masses[end] - masses[start] + self.prior_length * self.prior_score
            return float(mass / (lengths[end] - lengths[start] + self.prior_length))

        whole = mean(0, -1)
        ends = np.searchsorted(lengths, lengths + self.span)
        spans = [mean(start, end) for start, end in enumerate(ends) if end < len(lengths)] or [whole]
        means = logit(np.clip([whole, spans[0], max(spans)], MARGIN, 1 - MARGIN))
        return np.array([1, *means, np.log(max(1, lengths[-1] / self.span)), wording])

    def pool(self, article: Article, wording: float) -> float:
        """Return an article's score, given its wording term."""
        if not article.lengths:
            return 0.0
        weights = [self.bias, self.whole, self.lead, self.peak, self.length, self.wording]
        return float(expit(self.features(article, wording) @ weights))


def fit_pooling(articles: Sequence[Article], wordings: Iterable[float], prior_length: int = 100) -> Pooling:
    """Fit the rule to tell tagged articles from matched ones, as if they were equally common.

    Random articles are left out, lest the rule learn that tagged ones are shorter. A higher
    passage score never lowers the result, and length never raises it.
    """
    pairs = [(a, term) for a, term in zip(articles, wordings, strict=True) if a.role != "random" and a.texts]
    compared = [a for a, _ in pairs]
    usual = np.median([np.average(a.scores, weights=a.lengths) for a in compared if a.role == "matched"])
    rule = Pooling(prior_length=prior_length, prior_score=float(usual))
    features = np.array([rule.features(a, term) for a, term in pairs])
    tagged = np.array([a.role == "tagged" for a in compared])

    def loss(weights: NDArray[np.float64]) -> float:
        logits = features @ weights
        errors = np.logaddexp(0, -logits[tagged]).mean() + np.logaddexp(0, logits[~tagged]).mean()
        return float(errors + SHRINKAGE * weights[1:] @ weights[1:])

    bounds = [(None, None), (0, None), (0, None), (LEAST_PEAK, None), (None, 0), (0, None)]
    bias, whole, lead, peak, length, wording = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x.tolist()
    return replace(rule, bias=bias, whole=whole, lead=lead, peak=peak, length=length, wording=wording)
