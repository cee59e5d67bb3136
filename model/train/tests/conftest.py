import gzip
import json
import os
import random
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

ROOT = Path(__file__).parents[3]
PLAIN = "the river town was built in has a station school road and north county opened".split()  # noqa: SIM905
PUFFERY = ["stunning", "legendary", "finest", "superb"]

torch.set_num_threads(1)


@pytest.fixture(scope="session")
def pretrained(tmp_path_factory):
    """A tiny BERT of random weights, as a Hugging Face folder."""
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *PLAIN, *PUFFERY]
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(words), hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def puffwatch():
    binary = Path(os.environ.get("PUFFWATCH", ROOT / "bin/puffwatch"))
    if not binary.exists():
        stop = pytest.fail if os.environ.get("PUFFWATCH_TEST_STRICT") else pytest.skip
        stop("needs the puffwatch binary: run make build")
    return binary


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A made-up corpus, in which four words are all that is promotional."""
    folder = tmp_path_factory.mktemp("data")
    rng = random.Random(0)

    def paragraph(promotional):
        return " ".join(rng.choices(PLAIN, k=rng.randint(5, 30)) + rng.choices(PUFFERY, k=4 * promotional))

    def write(name, rows):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))

    write(
        "tone/paragraphs.jsonl.gz",
        [
            {"id": i, "title": f"{split} {i // 4}", "split": split, "text": paragraph(i % 2), "score": i % 2 * 2}
            | ({"neutral": paragraph(False)} if i % 4 == 1 else {})
            for split in ("train", "validation")
            for i in range(120)
        ],
    )
    for split in ("train", "validation", "test"):
        write(
            f"articles/{split}.jsonl.gz",
            [
                {
                    "id": f"{split} {i}",
                    "title": f"{split} {i // 8} {role}",
                    "role": role,
                    "text": "\n\n".join(paragraph(role == "tagged") for _ in range(1 + i)),
                }
                for i, role in enumerate(["tagged", "matched", "random", "same-title"] * 8)
            ],
        )
    return folder
