"""`harness check` passes sound plugins, and names each kind of fault."""

import itertools
import re

import numpy as np
import pytest

from harness import HarnessError
from harness.checks import check
from harness.checks.encoder import encoder_checks
from harness.selection import ModelOptions
from support.commands import cli, write_plugin
from support.encoders import Function, noise


def word_at(target, offset=0):
    words = target.text.split()
    return words[(len(target.text[: target.start].split()) + offset) % len(words)]


def contextual(target, offset=0):
    return noise(word_at(target, offset)) + 0.1 * noise(f"{target.start} {target.text}")


class Padded:
    def encode(self, targets):
        longest = max(len(target.text) for target in targets)
        return np.array([contextual(target) + longest * 1e-3 for target in targets])


def first_failure(load):
    for label, attempt in encoder_checks(load, whole_sentence=False):
        try:
            attempt()
        except HarnessError as error:
            return f"{label}: {error}"
    return None


LOADS = itertools.count()


@pytest.mark.parametrize(
    ("load", "expected"),
    [
        (lambda: Function(lambda t: 1.0), "shape and finiteness: .* one row per target"),
        (lambda: Function(lambda t: [np.inf]), "shape and finiteness: .* infinity"),
        (lambda: Function(lambda t: noise(str(next(LOADS)))), r"determinism: .*\.eval"),
        (lambda: Function(lambda t, n=next(LOADS): noise(str(n))), "determinism: a second load"),  # noqa: B008
        (Padded, "batch invariance: .* padding"),
        (lambda: Function(lambda t: noise(t.text)), "alignment: .* whole_sentence"),
        (lambda: Function(lambda t: noise(t.word + t.text)), "alignment: .* not by searching"),
        (lambda: Function(lambda t: contextual(t, -1)), "alignment: .* word before"),
        (lambda: Function(lambda t: contextual(t, 1)), "alignment: .* word after"),
    ],
)
def test_each_fault_is_named(load, expected):
    assert re.search(expected, first_failure(load))


@pytest.mark.parametrize(
    "function",
    [contextual, lambda t: noise(t.word), lambda t: contextual(t, -1) + contextual(t, 1)],
)
def test_sound_encoders_pass(function):
    assert first_failure(lambda: Function(function)) is None


@pytest.mark.parametrize("kind", ["bert", "gpt", "elmo", "transfo-xl"])
def test_the_engine_passes(kind, toy, capsys):
    assert check(str(toy(kind)), "cpu", ModelOptions())
    assert capsys.readouterr().out.count(": ok ") == 4


def test_the_command_fails_a_bad_model_and_a_bad_task():
    path = write_plugin(
        "bad",
        """
        import random

        def prepare(data):
            return Benchmark(lambda encoder, seed: Outcome([Score("x", random.random())]), "data")

        @hookimpl
        def harness_models():
            return [Model("bad", lambda context: object())]

        @hookimpl
        def harness_tasks():
            return [Task("dice", "", prepare)]
        """,
    )
    for name, advice in [("bad", "lacks the methods of Encoder"), ("dice", "two runs differ")]:
        finished = cli("check", name, "--device", "cpu", PYTHONPATH=path)
        assert finished.returncode == 1
        assert advice in finished.stdout
