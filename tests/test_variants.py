"""Variants: what each computes, and that none touches a default result."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import HubWeights, LocalWeights, Model, UsageError
from harness.checkpoint_series import checkpoints_of
from harness.registry import Offer
from support.commands import cli, load, model_named, page, read_csv, write_plugin
from support.encoders import Function, noise, noisy
from support.servers import serve_hub


def state(target, index, salt=""):
    # The last state is narrower, as OPT's is.
    return noise(f"{salt} {index} {target.start} {target.text}", 4 if index == 2 else 10)


class Layered(Function):
    state_count = 3

    def __init__(self, salt="", fingerprint="v1", readers=None):
        super().__init__(lambda target: state(target, 1, salt), "m", fingerprint)
        self.salt, self.readers = salt, [] if readers is None else readers

    def reading(self, readouts):
        def row(target):
            return np.hstack([sum(state(target, i, self.salt) for i in r) for r in readouts])

        self.readers.append(Function(row))
        return self.readers[-1]

    def randomised(self, seed):
        return Layered(f"{self.salt} seed {seed}", readers=self.readers)

    def cast(self, dtype):
        return Layered(f"{self.salt} {dtype}", readers=self.readers)


def run(models, tasks="wsd-plausibility", data="builtin", **options):
    return harness.run(models, tasks, data, quiet=True, device="cpu", **options)


def cosines(finished, variant="", model="m"):
    rows = finished.items.query("model == @model and variant == @variant")
    assert len(rows)
    return rows["cos_dominant"].tolist()


def plainly(function):
    return pytest.approx(cosines(run(Function(function, "m"), out="plain")), abs=1e-12)


def problems(finished):
    return [(p.status, p.model, p.variant) for p in finished.problems]


def test_a_sweep_is_one_pass_and_is_reused_without_loading():
    encoder, loads = Layered(), []
    model = Model("m", lambda context: loads.append(1) or encoder, fingerprint="v1")
    swept = run(model, layers="all,1+0")
    assert set(swept.items["variant"]) == {"layers=0", "layers=1", "layers=2", "layers=0+1"}
    assert len([reader for reader in encoder.readers if len(reader.seen) > 1]) == 1
    assert cosines(swept, "layers=2") == plainly(lambda t: state(t, 2))
    assert cosines(swept, "layers=0+1") == plainly(lambda t: state(t, 0) + state(t, 1))
    assert (run(model, layers="all").reused, loads) == (3, [1])


def test_variants_combine_in_order_and_leave_the_default_alone():
    default = cosines(run(Layered()))
    options = {"random_weights": True, "dtype": "bfloat16", "layers": 2, "sentences_per_sense": 40}
    varied = run(Layered(), seed=5, seeds=2, **options)
    for seed in (5, 6):
        label = f"weights=random dtype=bfloat16 layers=2 sentences=40 seed={seed}"
        salt = f" seed {seed} bfloat16"
        assert cosines(varied, label) == plainly(lambda t, salt=salt: state(t, 2, salt))
    assert cosines(varied) == default
    records = [json.loads(p.read_bytes()) for p in Path("results/records/results").iterdir()]
    assert sorted(record["dtype"] for record in records) == ["bfloat16", "bfloat16", "float64"]


def test_seeds_encode_only_the_sentences_that_they_draw():
    encoder = noisy("m")
    finished = run(encoder, sentences_per_sense=1)
    assert len({tuple(cosines(finished, f"sentences=1 seed={n}")) for n in range(10)}) == 10
    assert 78 + 26 < len(encoder.seen) == len(set(encoder.seen)) <= 78 + 10 * 26
    alone = run(noisy("m"), sentences_per_sense=1, seed=3, seeds=1, out="alone")
    assert cosines(alone, "sentences=1 seed=3") == cosines(finished, "sentences=1 seed=3")


def test_seeds_of_an_earlier_state_of_the_model_leave_the_mean():
    run(Layered(fingerprint="v1"))
    run(Layered(fingerprint="v1"), random_weights=True, seeds=2)
    later = run(Layered(fingerprint="v2"), random_weights=True, seeds=1)
    assert set(later.items["variant"]) == {"", "weights=random seed=0"}


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"layers": "all"}, "layers=all"),
        ({"random_weights": True}, "weights=random"),
        ({"dtype": "bfloat16"}, "dtype=bfloat16"),
    ],
)
def test_a_model_without_the_capability_is_never_run_plain(options, label):
    finished = run([noisy("m"), "frequent-sense"], **options)
    assert problems(finished) == [("not applicable", m, label) for m in ("frequent-sense", "m")]
    assert (finished.computed, finished.ok) == (0, False)


def test_a_layer_that_the_model_lacks_leaves_the_others():
    finished = run(Layered(), layers=[1, 3])
    assert problems(finished) == [("not applicable", "m", "layers=3")]
    assert (finished.computed, finished.ok) == (1, True)


def test_a_variant_and_the_default_keep_their_own_problems():
    broken = Function(lambda target: [0], "m")
    run(broken)
    run(broken, sentences_per_sense=2, seeds=1)
    assert page().count("Failed: m") == 2
    run(noisy("m"), sentences_per_sense=2, seeds=1)
    assert "Failed: m in wsd-plausibility on builtin data: " in page()
    assert "sentences=2 seed=0): " not in page()
    run(broken, sentences_per_sense=2, seeds=1)
    run(noisy("m"))
    assert "builtin data (sentences=2 seed=0): " in page()
    assert page().count("Failed: m") == 1


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"layers": "-1"}, "names no layers"),
        ({"layers": "3+3"}, "names no layers"),
        ({"dtype": "int8"}, "no dtype"),
        ({"seeds": 3}, "--seeds goes with"),
        ({"sentences_per_sense": 0}, "1 or more"),
        ({"prototypes": "bnc"}, "Choose spoken-bnc"),
        ({"checkpoints": "*"}, "needs a folder or a hub model"),
        ({"checkpoints": "*", "random_weights": True}, "the same"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "only one"),
    ],
)
def test_a_wrong_variant_is_refused(options, advice):
    with pytest.raises(UsageError, match=advice):
        run(noisy(), **options)


def test_adult_prototypes_leave_out_turkey_and_work_offline(mirror, monkeypatch):
    choices = ("--models", "baseline", "--tasks", "wsd-plausibility", "--data", "builtin")
    assert cli("download", *choices, "--prototypes", "spoken-bnc").returncode == 0
    monkeypatch.setenv("HARNESS_MIRROR", "nowhere")
    finished = run("frequent-sense", prototypes="spoken-bnc")
    assert set(finished.items["variant"]) == {"prototypes=spoken-bnc"}
    assert "turkey" not in set(finished.items["word"])
    assert set(finished.scores.query("metric == 'dominant_pct'")["n"]) == {36}
    assert set(finished.items.query("word == 'bat'")["cos_dominant"]) == {9 / 44}


def test_prototypes_that_cannot_be_had_are_not_replaced():
    finished = run(noisy(), prototypes="spoken-bnc")
    assert problems(finished) == [("unavailable", "", "prototypes=spoken-bnc")]
    assert finished.computed == 0


def test_a_task_is_prepared_only_for_a_model_that_fits_and_may_lack_a_setting():
    source = """
    def prepare(data):
        open("prepared", "w").close()
        return Benchmark(lambda encoder, seed: Outcome([Score("one", 1)]), "data")

    @hookimpl
    def harness_tasks():
        return [Task("mine", "Mine", prepare)]

    @hookimpl
    def harness_models():
        return [Model("m", lambda context: noisy())]
    """
    path = write_plugin("mine", source)
    command = ("run", "--tasks", "mine,wsd-verbs", "--data", "builtin", "--device", "cpu")
    said = cli(*command, "--models", "baseline", PYTHONPATH=path).stderr
    assert "Not applicable: 2 pairs" in said
    assert not Path("prepared").exists()
    cli(*command, "--models", "m", "--sentences-per-sense", 2, "--seeds", 1, PYTHONPATH=path)
    assert "mine on builtin data (sentences=2): the task has no setting" in page()
    assert set(read_csv("results/scores.csv")["task"]) == {"wsd-verbs"}


def test_checkpoints_of_a_folder_share_its_name(toy):
    for kind, name in (("bert", "checkpoint-500"), ("gpt", "checkpoint-1000")):
        shutil.copytree(toy(kind), Path("training", name))
    finished = run(model_named("./training"), checkpoints="checkpoint-*", layers="1", name="m")
    assert set(finished.items["variant"]) == {"checkpoint=500 layers=1", "checkpoint=1000 layers=1"}
    plain = run(load(str(toy("gpt"))).reading([[1]]), name="m", out="plain")
    assert cosines(finished, "checkpoint=1000 layers=1") == pytest.approx(cosines(plain), abs=1e-6)


def steps(weights, *patterns):
    series = checkpoints_of(Offer(Model("m", print, weights=weights), None), patterns)
    return {step: offer.item.weights for step, offer in series.items()}


def test_a_step_is_read_from_the_name():
    for name in ("stage2-step30-tokens5B", "chck_10M", "final", "epoch-1.5", "9f3c2ab"):
        Path("run", name).mkdir(parents=True)
    assert list(steps(LocalWeights("run"), "*")) == ["1.5", "30", "10000000", "9f3c2ab", "final"]
    Path("run/step030").mkdir()
    with pytest.raises(UsageError, match="both step 30"):
        steps(LocalWeights("run"), "*")
    with pytest.raises(UsageError, match="no subfolder 'nothing'"):
        steps(LocalWeights("run"), "nothing")


def test_checkpoints_on_the_hub_are_its_revisions(monkeypatch):
    with serve_hub(dict.fromkeys(["me/m@step10", "me/m@step2", "me/m@other"])) as hub:
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", hub.url)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        assert steps(HubWeights("me/m"), "step*", "main") == {
            "2": HubWeights("me/m", "step2"),
            "10": HubWeights("me/m", "step10"),
            "main": HubWeights("me/m"),
        }
