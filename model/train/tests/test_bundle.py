import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from puffwatch_train import training
from puffwatch_train.__main__ import main
from puffwatch_train.articles import read_articles, score_articles, score_paragraphs
from puffwatch_train.bundle import read_manifest
from puffwatch_train.measures import operating_point, roc_auc
from puffwatch_train.pooling import Pooling
from puffwatch_train.samples import read_paragraphs
from puffwatch_train.wording import Wording


@pytest.fixture(scope="module", params=["bag-of-words", "transformer", "fast"])
def run(request, tmp_path_factory, pretrained, data, puffwatch):
    """A run's folder, with its bundle, made by the commands that a user would type."""
    run, fast = tmp_path_factory.mktemp("run"), request.param == "fast"
    encoder = "transformer" if fast else request.param
    settings = {"name": "tiny", "encoder": encoder, "pretrained": pretrained, "learning_rate": 0.01, "epochs": 8}
    (run / "recipe.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    served = [f"{run}/bundle", f"--data={data}", f"--puffwatch={puffwatch}"]
    main(["train", f"{run}/recipe.toml", str(run), f"--data={data}"])
    main(["bundle", str(run), *served, *["--fast"] * fast])
    main(["measure", *served, "--split=test", "--record"])
    return run


def test_go_scores_as_pytorch_does(run, data, puffwatch):
    texts = [row["text"] for row in read_paragraphs(data, "validation")]
    manifest = read_manifest(run / "bundle")
    calibration = manifest["encoder"]["calibration"]
    want = expit(calibration["slope"] * np.array(training.load(run).logits(texts)) + calibration["intercept"])
    served = np.array(score_paragraphs(puffwatch, run / "bundle", texts))
    if "screen" in manifest:
        read = served >= manifest["screen"]["pass"]
        assert want[read].mean() > want[~read].mean()
        assert served[read] == pytest.approx(want[read], abs=0.02)
    else:
        assert served == pytest.approx(want, abs=1e-3)


def test_go_pools_as_python_does(run, data, puffwatch):
    pooling = Pooling(**read_manifest(run / "bundle")["pooling"])
    articles = score_articles(puffwatch, run / "bundle", read_articles(data, ["test"]))
    wording = Wording(**json.loads((run / "bundle/wording.json").read_bytes()))
    assert [a.score for a in articles] == pytest.approx([pooling.pool(a, wording.term(a.texts)) for a in articles])


def test_the_manifest_records_what_was_learned(run):
    articles = read_manifest(run / "bundle")["metrics"]["articles"]
    assert (articles["tagged"], articles["matched"], articles["random"]) == (4, 8, 8)
    assert articles["roc_auc"]["value"] > 0.95


def test_a_bundle_holds_no_path_of_the_machine(run):
    for graph in (run / "bundle").glob("*.onnx"):
        assert str(Path(training.__file__).parent).encode() not in graph.read_bytes()


def test_measures():
    assert roc_auc([2, 4], [1, 2, 3, 0])["value"] == pytest.approx(6.5 / 8, abs=1e-3)
    point = operating_point([0.98, 0.985], [i / 100 for i in range(100)], 0.01)
    assert point == pytest.approx({"score": 0.98, "false_alarms": 0.01, "recall": 0.5, "precision": 0.167})
