"""What every task must do, tried with an encoder of seeded noise and a learner that counts."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from harness.encoders import Encoder, Target, Vectors
from harness.errors import HarnessError
from harness.folders import prepare_folder
from harness.learners import Learned, Learner, ProbabilisticLearner, Profile, Situation
from harness.tasks import Benchmark, OwnData, Task


class _NoiseEncoder:
    def encode(self, targets: Sequence[Target]) -> Vectors:
        seeds = [zlib.crc32(f"{t.start} {t.end} {t.text}".encode()) for t in targets]
        return np.array([np.random.default_rng(seed).normal(size=16) for seed in seeds])


class _CountingLearner:
    # So that a task also gives its spread over seeds.
    profile = Profile(stochastic=True)

    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        counts = Counter((w, o) for s in situations for w in s.words for o in s.objects)
        commonest = {object_: (word, object_) for (word, object_), _ in counts.most_common()[::-1]}
        return Learned(counts, list(commonest.values()), log_score=-len(commonest))

    def log_probability(
        self, situations: Sequence[Situation], objects: Sequence[int], vocabulary_size: int
    ) -> float:
        return -len(self.learn(situations, 0).scores)


_STAND_INS: dict[type, Callable[[], object]] = {
    Learner: _CountingLearner,
    ProbabilisticLearner: _CountingLearner,
    Encoder: _NoiseEncoder,
}


def task_checks(task: Task) -> list[tuple[str, Callable[[], str | None]]]:
    checks: list[tuple[str, Callable[[], str | None]]] = [
        (f"{data} data", partial(_check, task, partial(task.prepare, data))) for data in task.data
    ]
    if task.own_data:
        checks.append(("template", partial(_check_template, task, task.own_data)))
    return checks


def _check_template(task: Task, own_data: OwnData) -> str:
    with TemporaryDirectory() as scratch:
        own_data.write_template(Path(scratch))
        return _check(task, lambda: prepare_folder([task], Path(scratch))[task.name])


def _check(task: Task, prepare: Callable[[], Benchmark]) -> str:
    first, second = prepare(), prepare()
    if first.fingerprint != second.fingerprint:
        raise HarnessError("its fingerprint changes by itself. Make it a hash of the data.")
    stand_ins = dict.fromkeys(make for kind, make in _STAND_INS.items() if kind in task.accepts)
    if not stand_ins:
        return "prepared; not scored, since it takes neither encoders nor learners"
    given = set()
    for make in stand_ins:
        outcome = first.evaluate(make(), 0)
        if outcome != second.evaluate(make(), 0):
            raise HarnessError("two runs differ. Draw random numbers from the seed it is given.")
        given |= {(score.metric, score.condition, score.cue) for score in outcome.scores}
    elsewhere = {(s.metric, s.condition, s.cue) for row in first.references for s in row.scores}
    for column in filter(None, [first.table.rank_by, *first.table.columns] if first.table else []):
        for key in column.scores:
            if (
                key.task == task.name
                and (key.metric, key.condition, key.cue) not in given | elsewhere
            ):
                raise HarnessError(f"its table shows {key}, which is not among its scores.")
    return f"{len(given)} scores, the same twice"
