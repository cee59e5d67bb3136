from collections import Counter

import pytest
import torch

from puffwatch_train.network import content_pairs
from puffwatch_train.reader import Reader
from puffwatch_train.recipe import Recipe
from puffwatch_train.samples import Sample

BATCH = [
    Sample("the finest river", 1, "a"),
    Sample("the river", 0, "a"),
    Sample("a road was built", 0, "a"),
    Sample("a superb school", 1, "b"),
    Sample("a school", 0, "b"),
]


def test_pairs_have_the_shares_of_table_7():
    shares = Counter()
    for pair in content_pairs(BATCH):
        shares[BATCH[pair.first].target + BATCH[pair.second].target, pair.label] += pair.weight
    assert shares == pytest.approx({(1, 0): 1, (1, 1): 1, (0, 0): 0.5, (0, 1): 0.5, (2, 1): 0.5})


def test_reversal_negates_and_scales_the_encoders_gradient_alone(pretrained):
    torch.manual_seed(0)
    network = Reader(Recipe("t", "bag-of-words", pretrained, width=4)).network.double()
    z = torch.randn(len(BATCH), 4, dtype=torch.double, requires_grad=True)
    weight = network.adversary[0].weight

    def loss(z, reversal):
        return network.loss(z, BATCH, reversal)[1]

    direction = torch.randn_like(z)
    slope = (loss(z + 1e-6 * direction, 1) - loss(z - 1e-6 * direction, 1)).item() / 2e-6
    to_encoder, to_adversary = torch.autograd.grad(loss(z, 0.25), [z, weight])
    assert (to_encoder * direction).sum().item() == pytest.approx(-0.25 * slope, rel=1e-4)
    assert torch.equal(to_adversary, torch.autograd.grad(loss(z, 1), weight)[0])


@pytest.mark.parametrize("encoder", ["bag-of-words", "transformer"])
def test_padding_changes_no_score(pretrained, encoder):
    reader = Reader(Recipe("t", encoder, pretrained))
    texts = [sample.text for sample in BATCH]
    assert reader.logits(texts) == pytest.approx([reader.logits([text])[0] for text in texts], abs=1e-5)


def test_an_unknown_encoder_is_named(pretrained):
    with pytest.raises(ValueError, match="unknown encoder 'lstm': use one of bag-of-words"):
        Reader(Recipe("t", "lstm", pretrained))
