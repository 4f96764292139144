"""`harness check` passes sound plugins, and names each kind of fault."""

import itertools
import random
import re
from collections import Counter

import numpy as np
import pytest

from harness import (
    Benchmark,
    Column,
    HarnessError,
    Learned,
    Learner,
    Outcome,
    Profile,
    Score,
    ScoreKey,
    Situation,
    Table,
    Task,
    UsageError,
)
from harness.checks import check
from harness.checks.encoder import encoder_checks
from harness.checks.learner import learner_checks
from harness.checks.task import task_checks
from harness.selection import ModelOptions
from support.commands import cli, write_plugin
from support.encoders import Function, noise
from support.own_folders import write_files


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
    return failure_among(encoder_checks(load, whole_sentence=False))


def failure_among(checks):
    for label, attempt in checks:
        try:
            attempt()
        except (HarnessError, IndexError) as error:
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


class Counting:
    def pairs(self, situations, seed):
        return [(w, o) for s in situations for w in s.words for o in s.objects]

    def learn(self, situations, seed):
        counts = Counter(self.pairs(situations, seed))
        return Learned(counts, [pair for pair, _ in counts.most_common(3)])


class Reversed(Counting):
    def pairs(self, situations, seed):
        return [pair[::-1] for pair in super().pairs(situations, seed)]


class Sampling(Counting):
    def pairs(self, situations, seed):
        return random.Random(seed).sample(super().pairs(situations, seed), 20)


class DeclaredSampling(Sampling):
    profile = Profile(stochastic=True)


class Unseeded(Sampling):
    def pairs(self, situations, seed):
        return super().pairs(situations, next(LOADS))


class Remembering(Counting):
    earlier = ()

    def pairs(self, situations, seed):
        self.earlier += tuple(situations)
        return super().pairs(self.earlier, seed)


class FirstObject(Counting):
    def pairs(self, situations, seed):
        return [(word, s.objects[0]) for s in situations for word in s.words]


@pytest.mark.parametrize(
    ("learner", "expected"),
    [
        (Counting, "^None$"),
        (DeclaredSampling, "^None$"),
        (Reversed, "pairs that exist: it gave"),
        (Unseeded, "determinism .* two answers"),
        (Sampling, "determinism .*stochastic=True"),
        (Remembering, "no state between calls"),
        (FirstObject, "empty situations"),
    ],
)
def test_each_fault_of_a_learner_is_named(learner, expected):
    assert re.search(expected, str(failure_among(learner_checks(learner))))


@pytest.mark.parametrize(("shown", "expected"), [("size", "^None$"), ("other", "its table shows")])
def test_a_task_for_learners_is_scored_under_any_protocol(shown, expected):
    def evaluate(learner, seed):
        learned = learner.learn([Situation(("dog",), (1,))], seed)
        return Outcome([Score("size", len(learned.lexicon), protocol="development")])

    table = Table("Sizes", "", (Column("Size", (ScoreKey("sizes", shown),)),))
    task = Task("sizes", "", lambda data: Benchmark(evaluate, "1", table=table), accepts=(Learner,))
    assert re.search(expected, str(failure_among(task_checks(task))))


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("wsd-corpus", "template"),
        ("object-individuation", "builtin data"),
        ("association-frequency", "empty situations"),
    ],
)
def test_shipped_tasks_and_learners_pass(name, verdict, capsys):
    assert check(name, "cpu", ModelOptions())
    assert f"ok   {verdict}" in capsys.readouterr().out


def test_a_path_is_checked_as_data_unless_it_is_a_checkpoint(capsys):
    write_files({"notes.csv": ""})
    for path, advice in [("data", "holds no data"), ("data/notes.csv", "Give the folder")]:
        with pytest.raises(UsageError, match=advice):
            check(path, "cpu", ModelOptions())
    write_files({"model.safetensors": ""})
    assert not check("data", "cpu", ModelOptions())
    assert "FAIL loading" in capsys.readouterr().out
