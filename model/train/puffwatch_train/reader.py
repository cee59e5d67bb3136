"""Feeds text to a network."""

from collections.abc import Sequence
from functools import cache, lru_cache

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from .network import Network
from .recipe import Recipe

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@cache
def _tokenizer(pretrained: str, window: int) -> Tokenizer:
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(pretrained).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(window)
    return tokenizer


@lru_cache(maxsize=1 << 16)  # cutting an article into tokens costs more than a small encoder's reading it
def _ids(tokenizer: Tokenizer, text: str) -> Tensor:
    return torch.tensor(tokenizer.encode(text).ids)


class Reader:
    """A new network and its tokenizer, on a GPU where there is one."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.device = DEVICE
        self.network = Network(recipe).to(self.device)
        self.tokenizer = _tokenizer(recipe.pretrained, recipe.window)

    def encode(self, texts: Sequence[str]) -> Tensor:
        """Return the encoding of each text's first window. Texts of like length are padded together."""
        rows = [_ids(self.tokenizer, text) for text in texts]
        order = sorted(range(len(rows)), key=lambda i: -len(rows[i]))
        encodings, start = [], 0
        while start < len(order):
            size = max(1, self.recipe.chunk_tokens // len(rows[order[start]]))
            chunk = [rows[i] for i in order[start : start + size]]
            ids = pad_sequence(chunk, batch_first=True)
            mask = pad_sequence([torch.ones_like(row) for row in chunk], batch_first=True)
            encodings.append(self.network.encode(ids.to(self.device), mask.to(self.device)))
            start += size
        return torch.cat(encodings)[torch.tensor(order).argsort()]

    @torch.no_grad()
    def logits(self, texts: Sequence[str]) -> list[float]:
        """Return the uncalibrated logit of each text's first window."""
        self.network.eval()
        logits: list[float] = self.network.tone(self.encode(texts)).tolist()
        return logits
