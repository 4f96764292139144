"""Object individuation (Xu 2002): do two words lead a learner to expect two objects?"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from harness import (
    Benchmark,
    Column,
    HarnessError,
    ModelDetails,
    Outcome,
    ProbabilisticLearner,
    Profile,
    Reference,
    Score,
    ScoreKey,
    ScoringProtocol,
    Situation,
    Table,
)
from harness_tasks.lexicon.blinding import settings_on

TASK = "object-individuation"
CORPUS = "xu-2002"
REPEATS = 7
VOCABULARY = 9

_WORDS = {"two-words": ("duck", "ball"), "one-word": ("toy", "toy")}
_OBJECTS = {"one-object": (0, 0), "two-objects": (0, 1)}
# For each word condition and then each number of objects, as in Frank's materials.
_LOOKING_SECONDS = (8.6, 7.3, 5.4, 7.8)
_INFANTS = 12

_CAPTION = """\
Two objects come out in turn from behind a screen, with two words or with one. Then it drops.
Infants in Xu (2002) **look longer when the number of objects differs from the number of words**.
Each pair of figures is for one object / two objects: seconds of looking for the infants, and
surprisal for a learner. It is child-like if the first is higher with two words, and the second
with one. Only learners that give a corpus a probability take part."""


def _columns(label: str, metric: str, digits: int) -> Iterator[Column]:
    for words in _WORDS:
        keys = tuple(ScoreKey(TASK, metric, words, objects) for objects in _OBJECTS)
        yield Column(f"{label}, {words.replace('-', ' ')}", keys, digits=digits)


_TABLE = Table(
    "Object individuation",
    _CAPTION,
    (*_columns("Looking", "looking_seconds", 1), *_columns("Surprisal", "surprisal", 3)),
    legend="Pairs: one object / two objects revealed.",
    notes=Profile.HEADINGS,
    order=40,
)


def build_benchmark() -> Benchmark:
    cells = zip(product(_WORDS, _OBJECTS), _LOOKING_SECONDS, strict=True)
    looking = [Score("looking_seconds", seconds, *cell, n=_INFANTS) for cell, seconds in cells]
    infants = Reference(ModelDetails("Children"), "human", looking)
    return Benchmark(_evaluate, CORPUS, table=_TABLE, references=[infants])


def _evaluate(learner: ProbabilisticLearner, seed: int) -> Outcome:
    scores: list[Score] = []
    for protocol, own in settings_on(learner, CORPUS):
        if not isinstance(own, ProbabilisticLearner):
            raise HarnessError(f"its settings for {CORPUS} give a corpus no probability")
        scores += _surprisals(own, protocol)
    return Outcome(scores, notes=Profile.of(learner).notes)


def _surprisals(learner: ProbabilisticLearner, protocol: ScoringProtocol) -> Iterator[Score]:
    for condition, words in _WORDS.items():
        logs = {
            cue: learner.log_probability(
                [Situation((w,), (o,)) for w, o in zip(words, objects, strict=True)] * REPEATS,
                objects=(0, 1),
                vocabulary_size=VOCABULARY,
            )
            for cue, objects in _OBJECTS.items()
        }
        total = float(np.logaddexp.reduce(list(logs.values())))
        for cue, log in logs.items():
            yield Score("surprisal", total - log, condition, cue, protocol=protocol)
