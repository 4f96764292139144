"""What a task returns: figures, and the items behind them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from harness.errors import HarnessError

Item = Mapping[str, str | int | float]
ScoringProtocol = Literal["blind", "development", "gold-tuned"]


@dataclass(frozen=True)
class Ratio:
    """`scale` × the sum of `parts` / the sum of `wholes`, with one of each for every word.

    The bootstrap resamples `words`, which may be any clusters of items. A `share` has each part
    between 0 and its whole.
    """

    words: tuple[str, ...]
    parts: tuple[float, ...]
    wholes: tuple[float, ...]
    scale: float = 1.0
    share: bool = True

    def __post_init__(self) -> None:
        if not len(self.words) == len(self.parts) == len(self.wholes):
            raise HarnessError("a ratio needs one part and one whole for each word")

    @property
    def value(self) -> float:
        """0 where there is nothing to divide by, as for the precision of an empty lexicon."""
        whole = math.fsum(self.wholes)
        return self.scale * math.fsum(self.parts) / whole if whole else 0.0


@dataclass(frozen=True)
class Score:
    """One figure, over `n` items. `low` and `high` bound its 95% interval, where it has one.

    The figure moves as the sum of its `ratios` does when words are resampled. Rank ranges and
    paired differences need them.
    """

    metric: str
    value: float
    condition: str = ""
    cue: str = ""
    n: int | None = None
    low: float | None = None
    high: float | None = None
    protocol: ScoringProtocol = "blind"
    ratios: tuple[Ratio, ...] = ()

    def __post_init__(self) -> None:
        if not math.isfinite(self.value):
            raise HarnessError(f"the score {self.metric} is {self.value}")


@dataclass(frozen=True)
class Outcome:
    """A model's scores, and a row per item. Items are stored, so they hold ids, not sentences.

    `notes` fills the table's text columns, by heading.
    """

    scores: Sequence[Score]
    items: Sequence[Item] = ()
    notes: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.scores:
            raise HarnessError("the task gave no score")
        distinct = {(s.metric, s.condition, s.cue, s.protocol) for s in self.scores}
        if len(distinct) < len(self.scores):
            raise HarnessError("the task gave two scores for one metric, condition and cue")
