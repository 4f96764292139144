"""The protocol for models that learn words from situations."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Protocol, TypeAlias, runtime_checkable

from harness.errors import HarnessError

# A word, and the id of an object.
Pair: TypeAlias = tuple[str, int]

SOCIAL_CUES = "social cues"
PRETRAINED_VECTORS = "pretrained vectors"


@dataclass(frozen=True)
class Situation:
    """An utterance, and the objects in view as shuffled ids. Either may be empty or repeat.

    `cues` pairs a cue's name, such as `speaker_gaze`, with the object that it points to.
    """

    words: tuple[str, ...]
    objects: tuple[int, ...]
    recording: str = ""
    cues: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Learned:
    """`scores` are 0 or more, and 0 for a pair that is left out.

    `log_score` is the learner's own objective for its lexicon, if it has one.
    """

    scores: Mapping[Pair, float]
    lexicon: Collection[Pair]
    log_score: float | None = None

    def __post_init__(self) -> None:
        for pair, score in self.scores.items():
            if not 0 <= score < math.inf:
                raise HarnessError(f"the learner scored {pair} at {score}; scores are 0 or more")


@runtime_checkable
class Learner(Protocol):
    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        """Learn from nothing: no call may depend on an earlier one."""


@dataclass(frozen=True)
class Profile:
    """What a learner declares in its optional attribute `profile`.

    `tuned_on` names the corpora whose gold chose its settings. It is given cues only if `uses` has
    `SOCIAL_CUES`. A `stochastic` learner is run with several seeds. `gold_tuned` has, by corpus,
    the learner with published settings that were chosen on that corpus's gold.
    """

    tuned_on: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    stochastic: bool = False
    gold_tuned: Mapping[str, Learner] = field(default_factory=dict)

    # The text columns that keep unlike rows from being taken for like ones.
    HEADINGS: ClassVar = ("Uses", "Developed on")

    @classmethod
    def of(cls, learner: Learner) -> "Profile":
        return getattr(learner, "profile", cls())

    @property
    def notes(self) -> dict[str, str]:
        return dict(zip(self.HEADINGS, map(", ".join, (self.uses, self.tuned_on)), strict=True))


@runtime_checkable
class ProbabilisticLearner(Learner, Protocol):
    def log_probability(
        self, situations: Sequence[Situation], objects: Sequence[int], vocabulary_size: int
    ) -> float:
        """For a small corpus, up to a constant that the words and the possible `objects` fix."""
