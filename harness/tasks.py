"""What a plugin says about a task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from harness.encoders import Encoder, Target
from harness.learners import Learner
from harness.models import ModelDetails
from harness.scores import Outcome, Score
from harness.tables import Table


@dataclass(frozen=True)
class Reference:
    """Figures that were not measured here: people's, or a paper's."""

    details: ModelDetails
    source: Literal["human", "published"]
    scores: Sequence[Score]
    notes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Benchmark:
    """A task on one data set.

    `evaluate` takes the loaded model and the seed. `fingerprint` changes whenever the data does.
    `targets`, if listed, are encoded ahead, together with the other tasks' and with progress.
    `texts` has each item's wording by its id, for local views: it is never stored.
    `contents` are plain lines on what was read from a user's folder, for `harness check`.

    `settings` has the variants that it offers, by name. Each takes a value and a seed, and returns
    the benchmark to run in this one's place, or raises `NotApplicableError`.
    """

    evaluate: Callable[[Any, int], Outcome]
    fingerprint: str
    targets: Sequence[Target] = ()
    table: Table | None = None
    references: Sequence[Reference] = ()
    texts: Mapping[str | int, str] = field(default_factory=dict)
    contents: Sequence[str] = ()
    settings: Mapping[str, Callable[[str, int], "Benchmark"]] = field(default_factory=dict)


@dataclass(frozen=True)
class OwnData:
    """How a task takes a user's folder.

    `prepare` returns None where the folder holds nothing for the task, and raises `UsageError`
    with a line for each fault. `write_template` adds a small working example to an empty folder.
    """

    prepare: Callable[[Path], Benchmark | None]
    write_template: Callable[[Path], None]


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
    own_data: OwnData | None = None

    def takes(self, protocol: type) -> bool:
        """A learner with further abilities is still a `Learner`."""
        return protocol in self.accepts or (Learner in self.accepts and Learner in protocol.__mro__)
