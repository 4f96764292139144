"""What is reused, what is recomputed, and what survives."""

import json
import shutil
import signal
import subprocess
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import LocalWeights, Model, UsageError
from harness_tasks.wsd import builtin_data
from support.commands import (
    HARNESS,
    ROOT,
    cli,
    environment,
    measured_models,
    page,
    write_plugin,
)
from support.encoders import Function, noise, noisy


def run(*models, tasks="wsd-*", **options):
    return harness.run(models, tasks, "builtin", quiet=True, **options)


def counts(finished):
    return finished.computed, finished.reused


def result_files():
    return sorted(Path("results/records/results").iterdir())


def test_a_model_is_loaded_once_and_each_target_encoded_once():
    encoder, loads = noisy(), []
    run(Model("m", lambda context: loads.append(context) or encoder), seed=7, device="cpu")
    assert [(context.seed, context.device) for context in loads] == [(7, "cpu")]
    assert len(encoder.seen) == len(set(encoder.seen)) == 832 + 351


def test_one_model_is_in_memory_at_a_time():
    alive, alive_at_load = weakref.WeakSet(), []

    def load(context):
        alive_at_load.append(len(alive))
        encoder = Function(lambda target: noise(target.text) * (len(alive_at_load) % 2))
        encoder.cycle = encoder
        alive.add(encoder)
        return encoder

    assert run(*(Model(name, load) for name in "abc")).computed == 6
    assert alive_at_load == [0, 0, 0]


def test_the_same_identity_is_reused_and_gives_the_same_files():
    run(noisy(fingerprint="v1"))
    files = {path: path.read_bytes() for path in Path("results").glob("*.*")}
    again = noisy(fingerprint="v1")
    assert counts(run(again)) == (0, 3)
    assert again.seen == []
    assert {path: path.read_bytes() for path in files} == files


def test_another_setting_is_recomputed_and_the_first_is_kept():
    first = run(noisy(fingerprint="v1"))
    assert counts(run(noisy(fingerprint="v1"), seed=1)) == (3, 0)
    changed = run(noisy(fingerprint="v2", salt="x"))
    assert counts(changed) == (3, 0)
    assert not changed.items.equals(first.items)
    back = run(noisy(fingerprint="v1"))
    assert counts(back) == (0, 3)
    assert back.items.equals(first.items)


def test_two_objects_of_one_name_are_both_computed():
    first, second = run(noisy()), run(noisy(salt="x"))
    assert counts(second) == (3, 0)
    assert len(second.items) == 351
    assert not second.items.equals(first.items)


def test_weights_alone_do_not_identify_code_from_a_notebook():
    Path("weights").mkdir()
    model = Model("m", lambda context: noisy(), weights=LocalWeights("weights"))
    run(model)
    assert counts(run(model)) == (3, 0)
    run(replace(model, fingerprint="v1"))
    assert counts(run(replace(model, fingerprint="v1"))) == (0, 3)


def test_a_row_never_mixes_two_states_of_a_model():
    run(noisy(fingerprint="v1"))
    later = run(noisy(fingerprint="v2"), tasks="wsd-verbs")
    assert set(later.scores["task"]) == {"wsd-verbs"}
    assert later.tables.popitem()[1]["rank"].isna().all()
    assert "Out of date: noisy in wsd-coherent, wsd-plausibility on builtin data" in page()


def test_similar_names_keep_separate_results():
    names = [
        "a/model",
        "b/model",
        "a-model",
        "A/Model",
        "model-2.5-3B",
        "model-2.5-7B",
        "../x" * 99,
    ]
    finished = run(*(noisy(name, "v1", salt=name) for name in names), tasks="wsd-verbs")
    assert finished.items.groupby("model")["cos_dominant"].sum().nunique() == len(names)
    assert len({path.name.lower() for path in result_files()}) == len(names)


def test_an_edited_stimulus_is_recomputed_and_never_ranked_with_the_old(monkeypatch):
    folder = shutil.copytree(builtin_data.FOLDER, Path("data"))
    monkeypatch.setattr(builtin_data, "FOLDER", folder)
    run(noisy("a", "v1"), noisy("b", "v1"))
    stories = folder / "stories.csv"
    stories.write_text(stories.read_text().replace("a dark cave", "a deep cave", 1))
    finished = run(noisy("a", "v1"))
    assert counts(finished) == (1, 2)
    assert set(finished.scores.query("task == 'wsd-coherent'")["model"]) == {"a"}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda n: np.full((n, 4), np.nan), "NaN or infinity for s"),
        (lambda n: np.zeros((n, 4)), "a vector of zeros for s"),
        (lambda n: np.ones((n + 1, 4)), "the shape"),
        (lambda n: np.ones(n), "the shape"),
        (lambda n: np.ones((n, 2, 4)), "the shape"),
        (lambda n: np.ones((n, 0)), "the shape"),
        (lambda n: np.ones((n, n)), "always of one width"),
        (lambda n: [[1.0] * (i + 1) for i in range(n)], "not an array"),
        (lambda n: np.full((n, 4), "a"), "not real numbers"),
        (lambda n: None, "the shape"),
        (lambda n: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_bad_answer_fails_its_job_alone(answer, cause):
    class Bad:
        def encode(self, targets):
            return answer(len(targets))

    finished = run(Bad(), noisy(), tasks="wsd-verbs")
    assert not finished.ok
    assert [(p.model, p.status) for p in finished.problems] == [("Bad", "failed")]
    assert cause in finished.problems[0].cause
    assert measured_models() == {"noisy"}


def test_an_encoder_may_reuse_its_buffer():
    class Thrifty:
        buffer = np.zeros((64, 16))

        def encode(self, targets):
            self.buffer[: len(targets)] = noisy().encode(targets)
            return self.buffer[: len(targets)]

    items = run(Thrifty(), noisy()).items.groupby("model")["cos_dominant"].apply(list)
    assert items["Thrifty"] == items["noisy"]


def test_a_solved_problem_leaves_the_leaderboard():
    run(Function(lambda target: [0], "m"))
    assert "Failed: m" in page()
    run(noisy("m"))
    assert "Not run" not in page()


def test_a_result_file_says_how_it_was_made():
    run(noisy(), tasks="wsd-verbs", device="cpu")
    (record,) = (json.loads(path.read_bytes()) for path in result_files())
    assert (record["format_version"], record["device"], record["dtype"]) == (2, "cpu", "float64")
    assert record["model"]["libraries"]["numpy"] == np.__version__
    assert record["seconds"] > 0
    assert len(record["items"]) == 117


@pytest.mark.parametrize("damage", [b"", b'{"format_version": 1}', b"[]", b"\xff"])
def test_a_damaged_result_is_recomputed(damage, capsys):
    run(noisy(fingerprint="v1"))
    result_files()[0].write_bytes(damage)
    assert counts(run(noisy(fingerprint="v1"))) == (1, 2)
    assert "is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("version", [1, 2])
def test_stored_results_of_each_format_open_whole(version):
    stored = ROOT / f"tests/stored/format-{version}"
    shutil.copytree(stored / "records", "results/records")
    finished = run(noisy(), tasks="wsd-verbs")
    assert len(finished.items.query("model == 'bag-of-words'")) == 78
    old_lines = (stored / "scores.csv").read_text().splitlines()
    assert set(old_lines) < set(Path("results/scores.csv").read_text().splitlines())


def test_a_newer_format_is_refused_by_name():
    run(noisy())
    newer = result_files()[0]
    newer.write_text('{"format_version": 3}')
    with pytest.raises(UsageError, match=f"{newer.name} has result format 3"):
        run(noisy())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_keeps_what_it_finished(stop):
    path = write_plugin(
        "slow",
        """
        import os, time

        def load(context):
            print("waiting", flush=True)
            time.sleep(float(os.environ["WAIT"]))
            return noisy()

        @hookimpl
        def harness_models():
            return [Model("slow", load, fingerprint="v1")]
        """,
    )
    command = [
        "run",
        "--models",
        "bag-of-words,slow",
        "--tasks",
        "wsd-*",
        "--data",
        "builtin",
        "--device",
        "cpu",
    ]
    with subprocess.Popen(
        [*HARNESS, *command],
        env=environment(PYTHONPATH=path, WAIT=60),
        stdout=subprocess.PIPE,
        # A test run started in the background would pass on its ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == b"waiting\n"
        process.send_signal(stop)
    assert process.returncode in (130, -signal.SIGKILL)
    assert measured_models() == {"bag-of-words"}
    assert "3 computed, 3 reused" in cli(*command, PYTHONPATH=path, WAIT=0).stderr
