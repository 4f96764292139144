"""A sense-tagged corpus, and the stories that are tested against it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from harness import Target
from harness_tasks.wsd.design import Cell

# Each sense's examples. A repeated sentence counts each time.
Corpus = Mapping[str, Sequence[Target]]


class Trial(Protocol):
    """A target, and the senses to choose from."""

    @property
    def target(self) -> Target: ...

    @property
    def senses(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Story:
    item: int | str
    word: str
    cell: Cell
    dominant_sense: str
    subordinate_sense: str
    target: Target

    @property
    def senses(self) -> tuple[str, str]:
        return self.dominant_sense, self.subordinate_sense


@dataclass(frozen=True)
class SenseData:
    corpus: Corpus
    stories: Sequence[Story]
    # The percentage of dominant choices in each cell, if children heard these stories.
    children: Mapping[Cell, float] | None


@runtime_checkable
class SenseScorer(Protocol):
    """A baseline that reads the corpus's labels, which an encoder never sees."""

    def score_senses(self, corpus: Corpus, trial: Trial) -> list[float]:
        """The evidence for each of `trial.senses`. The highest is chosen."""
