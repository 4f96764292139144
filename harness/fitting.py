"""The protocol for learners whose parameters a task may fit to people's answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

from harness.errors import HarnessError
from harness.learners import Learner, Situation

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# A value for each parameter, by name.
Settings: TypeAlias = Mapping[str, float]


@dataclass(frozen=True)
class Parameter:
    """Fitted between `low` and `high`, on a log scale if `log`. No fit starts from `default`."""

    name: str
    default: float
    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not (0 if self.log else -math.inf) < self.low < self.high < math.inf:
            raise HarnessError(
                f"the parameter {self.name} needs finite bounds with low < high, and above 0 on "
                "a log scale"
            )

    def at(self, position: float) -> float:
        """The value that lies this share of the way from `low` to `high`."""
        if self.log:
            return self.low * math.pow(self.high / self.low, position)
        return self.low + (self.high - self.low) * position


@dataclass(frozen=True)
class People:
    """`scores[person, word, object]`, 0 or more. Someone with no score for a word guesses.

    `shares` is the part of the population that each person stands for; by default, equal parts.
    """

    scores: "NDArray[np.float64]"
    shares: Sequence[float] | None = None


@dataclass(frozen=True)
class Simulation:
    """A learner made ready for some situations. `words` and `objects` label its scores.

    `run(settings, count, seed)` gives `count` independent people if the learner's profile is
    `stochastic`. Otherwise it gives the whole population, whatever the count and the seed.
    """

    words: Sequence[str]
    objects: Sequence[int]
    run: Callable[[Settings, int, int], People]


@runtime_checkable
class FittableLearner(Learner, Protocol):
    @property
    def parameters(self) -> Sequence[Parameter]: ...

    def simulation(self, situations: Sequence[Situation]) -> Simulation:
        """Do here whatever no setting affects: a fit calls `run` thousands of times."""
