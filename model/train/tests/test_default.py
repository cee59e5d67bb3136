import json
import random

import numpy as np
import pytest

from puffwatch_train.__main__ import main
from puffwatch_train.articles import Article
from puffwatch_train.augment import sentence_pair
from puffwatch_train.samples import Sample
from puffwatch_train.wording import fit_wording
from puffwatch_train.written import read_pages, written_sets


def test_a_sentence_pair_is_where_the_rewrite_differs():
    loud = Sample("It opened in May. Its stunning, peerless hall seats many. It is closed on Sundays.", 0.9, "Hall")
    plain = Sample("It opened in May. It is closed on Sundays. Its hall seats many.", 0.05, "Hall")
    assert [s.text for s in sentence_pair(plain, loud)] == [
        "Its stunning, peerless hall seats many.",
        "Its hall seats many.",
    ]


def test_pages_for_measuring_share_no_long_phrase_with_training():
    def phrases(texts):
        return {tuple(words[i : i + 10]) for words in map(str.split, texts) for i in range(len(words) - 9)}

    trained = [s.text for members in written_sets(random.Random(0)) for s in members]
    assert not phrases(trained) & phrases(read_pages("adverts") + read_pages("neutral"))
    assert not any("{" in text or text.startswith("#") for text in trained)


def test_wording_ignores_who_it_is_and_is_not_judged_on_what_it_saw():
    rng = random.Random(0)
    words = [a + b for a in "abcdefghijklmnop" for b in "qrstuvwxyz"]
    roles = ["tagged", "matched"] * 40
    texts = [" ".join([*rng.sample(words, 20), "Apache she" * (role == "tagged")]) for role in roles]
    wording, terms = fit_wording([Article(role, 0, [text], [0]) for role, text in zip(roles, texts, strict=True)])
    seen = np.array([wording.term([text]) for text in texts])
    assert wording.weights.keys() <= set(words)
    assert terms[::2].mean() - terms[1::2].mean() < (seen[::2].mean() - seen[1::2].mean()) / 2


def test_polish_and_probe(tmp_path, pretrained, data, puffwatch, capsys):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f'name = "tiny"\nencoder = "bag-of-words"\npretrained = {json.dumps(pretrained)}\nepochs = 1\n')
    first, second = str(tmp_path / "first"), str(tmp_path / "second")
    main(["train", str(recipe), first, f"--data={data}"])
    main(["polish", str(recipe), second, f"--start={first}", f"--data={data}", f"--puffwatch={puffwatch}"])
    main(["probe", second, f"--data={data}"])
    assert json.loads(capsys.readouterr().out)["value"] == pytest.approx(0.5, abs=0.25)  # this corpus has no topics
