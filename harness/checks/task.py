"""What every task must do, tried with an encoder of seeded noise."""

import zlib
from collections.abc import Sequence

import numpy as np

from harness.encoders import Encoder, Target, Vectors
from harness.errors import HarnessError
from harness.tables import ScoreKey
from harness.tasks import Task


class _NoiseEncoder:
    def encode(self, targets: Sequence[Target]) -> Vectors:
        seeds = [zlib.crc32(f"{t.start} {t.end} {t.text}".encode()) for t in targets]
        return np.array([np.random.default_rng(seed).normal(size=16) for seed in seeds])


def check_task(task: Task, data: str) -> str:
    first, second = task.prepare(data), task.prepare(data)
    if first.fingerprint != second.fingerprint:
        raise HarnessError("its fingerprint changes by itself. Make it a hash of the data.")
    if Encoder not in task.accepts:
        return "prepared; not scored, since it takes no encoder"
    outcome = first.evaluate(_NoiseEncoder(), 0)
    if outcome != second.evaluate(_NoiseEncoder(), 0):
        raise HarnessError("two runs differ. Draw random numbers from the seed that it is given.")
    given = {ScoreKey(task.name, s.metric, s.condition, s.cue) for s in outcome.scores}
    for column in filter(None, [first.table.rank_by, *first.table.columns] if first.table else []):
        for key in column.scores:
            if key.task == task.name and key not in given:
                raise HarnessError(f"its table shows {key}, which is not among its scores.")
    return f"{len(outcome.scores)} scores, the same twice"
