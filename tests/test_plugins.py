"""Third parties' plugins, sound and broken, in real processes."""

import pytest

from support.commands import cli, measured_models, page, read_csv, write_plugin

MODEL = """
@hookimpl
def harness_models():
    return [Model({name!r}, lambda context: noisy(salt={salt!r}), {more})]
"""
TASK = """
def prepare(data):
    return Benchmark(lambda encoder, seed: Outcome([Score("width", {value})]), "data")

@hookimpl
def harness_tasks():
    return [Task("mine", "My <task>", prepare)]
"""


def model(name="mine", salt="", more="fingerprint='v1'"):
    return MODEL.format(name=name, salt=salt, more=more)


def run(path, models, tasks="wsd-verbs"):
    options = ("--data", "builtin", "--device", "cpu")
    return cli("run", "--models", models, "--tasks", tasks, *options, PYTHONPATH=path)


@pytest.mark.parametrize(
    ("source", "report"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("raise SystemExit(3)", "SystemExit"),
        (model().replace("harness_models", "harness_model"), "harness_model is no hook"),
        (model().replace("@hookimpl", ""), "lacks the decorator"),
        ("@hookimpl\ndef harness_models(): return ['a']", "must return lists of Model"),
        ("@hookimpl\ndef harness_tasks(): yield 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_broken_plugin_is_named_and_all_else_works(source, report):
    path = write_plugin("broken", source)
    assert cli("--help", PYTHONPATH=path).returncode == 0
    finished = run(path, "frequent-sense")
    assert finished.returncode == 0
    assert "The plugin broken (broken) was skipped" in finished.stderr
    assert report in finished.stderr


def test_two_plugins_with_one_entry_point_name_both_load():
    write_plugin("first", model("a"), entry_point="same")
    finished = run(write_plugin("second", model("b"), entry_point="same"), "a,b")
    assert "share an entry-point name" in finished.stderr
    assert measured_models() == {"a", "b"}


def test_a_name_that_two_plugins_claim_is_refused():
    path = write_plugin("rival", model("bag-of-words"))
    refused = run(path, "bag-of-words")
    assert refused.returncode == 2
    assert "rival (rival)" in refused.stderr
    assert run(path, "frequent-sense").returncode == 0


def test_a_plugin_edited_without_a_new_version_is_recomputed():
    path = write_plugin("mine", model())
    run(path, "mine")
    first = read_csv("results/items.csv")
    assert "0 computed, 1 reused" in run(path, "mine").stderr
    write_plugin("mine", model(salt="edited"))
    assert "1 computed, 0 reused" in run(path, "mine").stderr
    assert not first.equals(read_csv("results/items.csv"))


def test_a_plugin_that_does_not_identify_its_weights_is_never_reused():
    path = write_plugin("mine", model(more=""))
    run(path, "mine")
    assert "1 computed, 0 reused" in run(path, "mine").stderr


def test_a_task_gets_a_table_and_an_edit_retires_its_results():
    write_plugin("models", model("a"))
    write_plugin("more_models", model("b"))
    path = write_plugin("task", TASK.format(value=1))
    assert run(path, "a,b,frequent-sense", "mine").returncode == 0
    assert "## mine (builtin data)\n\nMy &lt;task&gt;" in page()
    assert "| **b** | measured | 1.000 |" in page()
    assert "Not applicable: frequent-sense in mine" in page()
    write_plugin("task", TASK.format(value=22))
    run(path, "a", "mine")
    assert read_csv("results/scores.csv")[["model", "value"]].values.tolist() == [["a", 22]]


def test_a_score_that_is_no_number_is_never_written():
    path = write_plugin("both", model() + TASK.format(value="float('nan')"))
    assert run(path, "mine", "mine").returncode == 1
    assert measured_models() == set()


def test_a_score_may_be_a_numpy_number():
    path = write_plugin("both", model() + TASK.format(value="np.float32(0.5), n=np.int64(3)"))
    assert run(path, "mine", "mine").returncode == 0
    assert read_csv("results/scores.csv")[["value", "n"]].values.tolist() == [[0.5, 3]]


def test_a_model_with_a_bad_description_fails_alone():
    finished = run(write_plugin("mine", model(more="pretraining_gb='lots'")), "mine,bag-of-words")
    assert finished.returncode == 1
    assert "pretraining_gb" in finished.stderr
    assert measured_models() == {"bag-of-words"}
