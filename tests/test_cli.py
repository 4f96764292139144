"""Choosing things on the command line, and the exit status."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness import UsageError
from harness.registry import load_registry
from harness.selection import ModelOptions, select_models
from support.commands import cli
from support.encoders import noisy


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--models", "distilgtp2"], "Did you mean distilgpt2"),
        (["--models", "google-bert/bert-base-uncased"], "hf:OWNER/NAME"),
        (["--models", "hf:not a name"], "is not a hub model"),
        (["--models", "folder:nowhere"], "There is no folder nowhere"),
        (["--models", ","], "No model was given"),
        (["--tasks", "wsd-verb"], "Did you mean wsd-verbs"),
        (["--data", "studdy"], "Did you mean study"),
        (["--device", "gpu"], "There is no device 'gpu'"),
        (["--name", "mine"], "describe one model"),
        (["--models", "hf:a/b", "--name", "gpt2"], "'gpt2' is taken"),
        (["--out", __file__], "can't be written"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, advice):
    finished = cli("run", *arguments)
    assert finished.returncode == 2
    assert advice in finished.stderr
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("t5", ["t5-small", "t5-base", "t5-large"]),
        ("gpt2", ["gpt2"]),
        ("gpt2-*l*, gpt2-xl,ctrl,", ["gpt2-large", "gpt2-xl", "ctrl"]),
        (["hf:a/b@v1", "elmo", "hf:a/b@v1"], ["elmo", "hf:a/b@v1"]),
    ],
)
def test_choosing_models(choice, expected):
    offers, _ = select_models(load_registry(print), choice, ModelOptions())
    assert [offer.item.name for offer in offers] == expected


def test_quick_is_two_small_encoders_and_the_learners():
    quick, learners = (
        {offer.item.name for offer in select_models(load_registry(print), group, ModelOptions())[0]}
        for group in ("quick", "learners")
    )
    assert "intentional" in learners
    assert quick == learners | {"distilbert-base-uncased", "distilgpt2"}


@pytest.mark.parametrize("models", [[noisy(), noisy()], noisy("gpt2"), object(), []])
def test_unclear_objects_are_refused(models):
    with pytest.raises(UsageError):
        harness.run(models)


def test_the_listings():
    models = json.loads(cli("list", "models", "--json").stdout)
    studied = [model for model in models if model["million_parameters"]]
    assert (len(studied), len({model["family"] for model in studied})) == (45, 14)
    assert "wsd-plausibility" in cli("list", "tasks").stdout
    assert "harness_tasks.wsd" in cli("list", "plugins").stdout


def test_listing_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "harness", "list", "models"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "pluggy" in imported
    assert not imported & {"torch", "transformers", "pandas", "numpy"}
