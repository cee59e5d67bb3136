"""The paper's Figure 3: an encoder, a tone head, and an adversary that reads pairs of encodings."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, layer_norm

from .encoders import ENCODERS
from .recipe import Recipe
from .samples import Sample


class Pair(NamedTuple):
    """A question for the adversary about two samples of a batch."""

    first: int
    second: int
    label: float
    weight: float


# The paper's Table 7: the share of pairs, by their number of positives and whether they share an article.
PAIR_SHARES = {(1, True): 1.0, (1, False): 1.0, (0, True): 0.5, (0, False): 0.5, (2, False): 0.5}


def content_pairs(batch: Sequence[Sample]) -> list[Pair]:
    """Ask whether two samples come from different articles.

    Every pair in the batch is asked about, since its encodings are paid for already,
    and weights give each kind of pair its share.
    """
    kinds = {
        (i, j): ((a.target >= 0.5) + (b.target >= 0.5), a.article == b.article)
        for (i, a), (j, b) in permutations(enumerate(batch), 2)
    }
    counts = Counter(kinds.values())
    return [
        Pair(i, j, float(not kind[1]), PAIR_SHARES[kind] / counts[kind])
        for (i, j), kind in kinds.items()
        if kind in PAIR_SHARES
    ]


def time_pairs(batch: Sequence[Sample]) -> list[Pair]:
    """Ask whether the first of two versions of an article is the earlier. Each pair comes in both orders."""
    return [
        Pair(i, j, float(a.time < b.time), 1.0)
        for (i, a), (j, b) in permutations(enumerate(batch), 2)
        if a.article == b.article and a.time is not None and b.time is not None and a.time != b.time
    ]


REGIMES: dict[str, Callable[[Sequence[Sample]], list[Pair]]] = {
    "plain": lambda _: [],
    "content": content_pairs,
    "time": time_pairs,
}


def reverse_gradient(x: Tensor, scale: float) -> Tensor:
    """Return x, such that a gradient flowing back through it is multiplied by -scale."""
    return x.detach() - scale * (x - x.detach())


def _head(inputs: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, 1), nn.Flatten(0))


class Network(nn.Module):
    """Gives a logit for each row of token ids. The adversary takes part in `loss` alone."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        for setting, value, choices in (("encoder", recipe.encoder, ENCODERS), ("regime", recipe.regime, REGIMES)):
            if value not in choices:
                raise ValueError(f"unknown {setting} {value!r}: use one of {', '.join(choices)}")
        self.width = recipe.width
        self.pairs = REGIMES[recipe.regime]
        self.encoder = ENCODERS[recipe.encoder](recipe)
        self.tone = _head(recipe.width, recipe.width)
        self.adversary = _head(3 * recipe.width, recipe.width)

    def encode(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Return encodings of a fixed norm: else growing them would raise the adversary's loss without end."""
        return layer_norm(self.encoder(input_ids, attention_mask), [self.width])

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        logits: Tensor = self.tone(self.encode(input_ids, attention_mask))
        return logits

    def loss(self, encodings: Tensor, batch: Sequence[Sample], reversal: float) -> tuple[Tensor, Tensor]:
        """Return the tone head's loss and the adversary's."""
        targets, weights = encodings.new_tensor([(s.target, s.weight) for s in batch]).T
        tone = binary_cross_entropy_with_logits(self.tone(encodings), targets, weights)
        pairs = self.pairs(batch)
        if not pairs:
            return tone, tone.new_zeros(())
        first, second, labels, weights = encodings.new_tensor(pairs).T
        z = reverse_gradient(encodings, reversal)
        a, b = z[first.long()], z[second.long()]
        # From the concatenation alone, a head needs thousands of steps to learn to compare its halves.
        logits = self.adversary(torch.cat([a, b, (a - b).abs()], dim=1))
        return tone, binary_cross_entropy_with_logits(logits, labels, weights / weights.mean())
