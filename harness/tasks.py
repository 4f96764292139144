"""What a plugin says about a task, and what a task returns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from harness.encoders import Encoder, Target
from harness.errors import HarnessError
from harness.models import ModelDetails
from harness.tables import Table

Item = Mapping[str, str | int | float]


@dataclass(frozen=True)
class Score:
    """One figure, over `n` items. `low` and `high` bound its interval, where it has one."""

    metric: str
    value: float
    condition: str = ""
    cue: str = ""
    n: int | None = None
    low: float | None = None
    high: float | None = None
    protocol: Literal["blind", "development", "gold-tuned"] = "blind"

    def __post_init__(self) -> None:
        if not math.isfinite(self.value):
            raise HarnessError(f"the score {self.metric} is {self.value}")


@dataclass(frozen=True)
class Outcome:
    """A model's scores, and a row per item. Items are stored, so they hold ids, not sentences."""

    scores: Sequence[Score]
    items: Sequence[Item] = ()

    def __post_init__(self) -> None:
        if not self.scores:
            raise HarnessError("the task gave no score")
        distinct = {(s.metric, s.condition, s.cue, s.protocol) for s in self.scores}
        if len(distinct) < len(self.scores):
            raise HarnessError("the task gave two scores for one metric, condition and cue")


@dataclass(frozen=True)
class Reference:
    """Figures that were not measured here: people's, or a paper's."""

    details: ModelDetails
    source: Literal["human", "published"]
    scores: Sequence[Score]


@dataclass(frozen=True)
class Benchmark:
    """A task on one data set.

    `evaluate` takes the loaded model and the seed. `fingerprint` changes whenever the data does.
    `targets`, if listed, are encoded ahead, together with the other tasks' and with progress.
    """

    evaluate: Callable[[Any, int], Outcome]
    fingerprint: str
    targets: Sequence[Target] = ()
    table: Table | None = None
    references: Sequence[Reference] = ()


@dataclass(frozen=True)
class Task:
    """A description, and the factory `prepare`, which takes one of the names in `data`.

    It runs on the models whose protocol is in `accepts`. Results of different versions never
    share a table.
    """

    name: str
    description: str
    prepare: Callable[[str], Benchmark]
    data: tuple[str, ...] = ("builtin",)
    accepts: tuple[type, ...] = (Encoder,)
    version: str = "1"
