from dataclasses import replace
from pathlib import Path

import pytest
import torch

from puffwatch_train import training
from puffwatch_train.recipe import Recipe, read_recipe
from puffwatch_train.samples import Corpus, paragraph_corpus, read_paragraphs


@pytest.fixture
def corpus(data):
    return paragraph_corpus(read_paragraphs(data, "train"))


def test_a_stopped_run_resumes_to_the_same_weights(pretrained, corpus, tmp_path, monkeypatch):
    recipe = Recipe("t", "bag-of-words", pretrained, epochs=1)
    whole = training.train(recipe, corpus, tmp_path / "whole").network.state_dict()

    def stop_after_a_checkpoint(steps, *_, **__):
        yield from steps[:2]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(training, "CHECKPOINT_SECONDS", -1)
        patch.setattr(training, "tqdm", stop_after_a_checkpoint)
        with pytest.raises(KeyboardInterrupt):
            training.train(recipe, corpus, tmp_path)
    assert not torch.equal(training.load(tmp_path).network.state_dict()["encoder.bias"], whole["encoder.bias"])
    torch.testing.assert_close(training.train(recipe, corpus, tmp_path).network.state_dict(), whole, rtol=0, atol=0)

    with pytest.raises(ValueError, match="another recipe"):
        training.train(replace(recipe, seed=1), corpus, tmp_path)


def test_a_stride_of_epochs_sees_every_set():
    corpus = Corpus([("a", "b")], [(i,) for i in range(9)])
    seen = [s for epoch in range(3) for batch in corpus.batches(epoch, seed=0, stride=3, size=2) for s in batch]
    assert sorted(seen, key=str) == [*range(9), *"aaabbb"]


def test_the_shipped_recipes_load():
    paths = list((Path(__file__).parents[1] / "recipes").glob("*.toml"))
    assert paths
    assert all(read_recipe(path).name == path.stem for path in paths)


@pytest.mark.parametrize(
    ("line", "message"), [("epoch = 3", "epoch"), ('epochs = "3"', "epochs is '3'"), ("epochs =", "line 4")]
)
def test_a_bad_recipe_names_its_fault(tmp_path, line, message):
    path = tmp_path / "bad.toml"
    path.write_text(f'name = "a"\nencoder = "b"\npretrained = "c"\n{line}\n')
    with pytest.raises(ValueError, match=f"bad.toml: .*{message}"):
        read_recipe(path)
