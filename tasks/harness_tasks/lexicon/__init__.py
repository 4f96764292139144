"""Lexicon learning: two corpora, two phenomena, and the encoders' readout with no encoder."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from harness import (
    Benchmark,
    Encoder,
    Learner,
    LoadContext,
    Model,
    OwnData,
    ProbabilisticLearner,
    Task,
    hookimpl,
)
from harness_tasks.lexicon.corpus import Corpus

# Raise it with any change that can move a score: older results then leave the tables.
VERSION = "1"


def _corpus(data: str) -> Corpus:
    from harness_tasks.lexicon.builtin_data import load_builtin
    from harness_tasks.lexicon.study_data import load_rollins

    return {"builtin": load_builtin, "study": load_rollins}[data]()


def _lexicon(corpus: Corpus, task: str = "lexicon") -> Benchmark:
    from harness_tasks.lexicon.benchmark import build_benchmark

    return build_benchmark(task, corpus)


def _own_lexicon(folder: Path) -> Benchmark | None:
    from harness_tasks.lexicon.own_data import contents, load_folder

    corpus = load_folder(folder)
    return replace(_lexicon(corpus), contents=contents(corpus)) if corpus else None


def _write_template(folder: Path) -> None:
    from harness_tasks.lexicon.own_data import write_template

    write_template(folder)


def _fernald_morikawa(data: str) -> Benchmark:
    from harness_tasks.lexicon.study_data import load_fernald_morikawa

    return _lexicon(load_fernald_morikawa(), "lexicon-fm")


def _exclusivity(corpus: Corpus) -> Benchmark:
    from harness_tasks.lexicon.exclusivity import build_benchmark

    return build_benchmark(corpus)


def _individuation(data: str) -> Benchmark:
    from harness_tasks.lexicon.individuation import build_benchmark

    return build_benchmark()


def _readout_without_vectors(context: LoadContext) -> Learner:
    from harness_tasks.lexicon.readout import Readout

    return Readout(None)


@hookimpl
def harness_tasks() -> list[Task]:
    corpus: Callable[[str], Corpus] = cache(_corpus)
    task = partial(Task, data=("builtin", "study"), version=VERSION)
    return [
        task(
            "lexicon",
            "Which word names which object? (Frank, Goodman & Tenenbaum 2009, Rollins corpus)",
            lambda data: _lexicon(corpus(data)),
            accepts=(Learner, Encoder),
            own_data=OwnData(_own_lexicon, _write_template),
        ),
        task(
            "lexicon-fm",
            "The same on the larger Fernald–Morikawa corpus",
            _fernald_morikawa,
            data=("study",),
            accepts=(Learner, Encoder),
        ),
        task(
            "mutual-exclusivity",
            "Does a new word go to the new object, and is one trial enough?",
            lambda data: _exclusivity(corpus(data)),
            accepts=(Learner,),
        ),
        task(
            "object-individuation",
            "Do two words mean two objects? (Xu 2002)",
            _individuation,
            accepts=(ProbabilisticLearner,),
        ),
    ]


@hookimpl
def harness_models() -> list[Model]:
    return [
        Model(
            "readout-without-vectors",
            _readout_without_vectors,
            family="co-occurrence",
            fingerprint="no weights",
            groups=("quick", "learners"),
            protocol=Learner,
        )
    ]
