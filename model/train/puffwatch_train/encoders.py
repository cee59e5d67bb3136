"""The paper's f: token ids to an encoding of `Recipe.width` numbers.

An encoder takes `input_ids` and `attention_mask`, and ignores what the mask hides.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .recipe import Recipe


class BagOfWords(nn.Module):
    """Two layers on the counts of word pieces."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        # Summing a row for each token is a linear layer on the counts.
        self.words = nn.Embedding(AutoConfig.from_pretrained(recipe.pretrained).vocab_size, recipe.width)
        nn.init.normal_(self.words.weight, std=0.01)
        self.word_dropout = nn.Dropout(recipe.dropout)
        self.bias = nn.Parameter(torch.randn(recipe.width) / 2)
        self.output = nn.Sequential(nn.ReLU(), nn.Linear(recipe.width, recipe.width))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        mask = attention_mask.unsqueeze(-1).float()
        bag = (self.words(input_ids) * self.word_dropout(mask)).sum(1) / mask.sum(1).sqrt()
        encoding: Tensor = self.output(bag + self.bias)
        return encoding


class Transformer(nn.Module):
    """A layer on the mean of a pretrained Hugging Face encoder's states."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        # Dropout inside it would slow a CPU, and a few epochs have no need of it.
        self.pretrained = AutoModel.from_pretrained(
            recipe.pretrained, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        for part in [self.pretrained.embeddings, *self.pretrained.encoder.layer[: recipe.frozen_layers]]:
            part.requires_grad_(False)
        self.output = nn.Sequential(
            nn.Dropout(recipe.dropout), nn.Linear(self.pretrained.config.hidden_size, recipe.width)
        )

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        states = self.pretrained(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        mask = attention_mask.unsqueeze(-1).float()
        encoding: Tensor = self.output((states * mask).sum(1) / mask.sum(1))
        return encoding


ENCODERS: dict[str, Callable[[Recipe], nn.Module]] = {"bag-of-words": BagOfWords, "transformer": Transformer}
