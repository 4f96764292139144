"""Situations as arrays of row and column numbers, for matrices and compiled loops."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from harness import Learned, Pair, Situation

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

T = TypeVar("T", bound=Hashable)


class Ragged(NamedTuple):
    """Row `i` is `values[starts[i] : starts[i + 1]]`."""

    starts: Ints
    values: Ints

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @property
    def rows(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(len(self.starts) - 1), self.lengths)


@dataclass(frozen=True)
class IndexedCorpus:
    """Words and objects are numbered as they first occur, so ids can't sway a result.

    `heard` and `seen` have a row for each situation, with repeats kept.
    """

    words: list[str]
    objects: list[int]
    heard: Ragged
    seen: Ragged

    @classmethod
    def of(cls, situations: Sequence[Situation]) -> Self:
        words, heard = _numbered(situation.words for situation in situations)
        objects, seen = _numbered(situation.objects for situation in situations)
        return cls(words, objects, heard, seen)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.words), len(self.objects)

    def meetings(self) -> tuple[Ints, Ints]:
        """Each word token with each object token of its situation, as places in their values."""
        situations = self.heard.rows
        sizes = self.seen.lengths[situations]
        tokens = np.repeat(np.arange(len(situations)), sizes)
        shifts = self.seen.starts[situations] - (np.cumsum(sizes) - sizes)
        return tokens, np.arange(len(tokens)) + shifts[tokens]

    def cooccurrences(self) -> Floats:
        """Counts of tokens, with a row per word and a column per object."""
        tokens, places = self.meetings()
        counts = np.zeros(self.shape)
        np.add.at(counts, (self.heard.values[tokens], self.seen.values[places]), 1)
        return counts

    def pairs(self, chosen: Flags) -> list[Pair]:
        return [(self.words[w], self.objects[o]) for w, o in np.argwhere(chosen).tolist()]

    def learned(self, scores: Floats, lexicon: Flags, log_score: float | None = None) -> Learned:
        scored = scores != 0
        by_pair = dict(zip(self.pairs(scored), scores[scored].tolist(), strict=True))
        return Learned(by_pair, self.pairs(lexicon), log_score)


def without_repeats(situation: Situation) -> Situation:
    words, objects = dict.fromkeys(situation.words), dict.fromkeys(situation.objects)
    return replace(situation, words=tuple(words), objects=tuple(objects))


def normalised(counts: Floats, axis: int) -> Floats:
    """Rows (axis 1) or columns (axis 0) that sum to 1, or stay 0."""
    totals = counts.sum(axis=axis, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)


def _numbered(rows: Iterable[Sequence[T]]) -> tuple[list[T], Ragged]:
    numbers: dict[T, int] = {}
    starts, values = [0], []
    for row in rows:
        values += [numbers.setdefault(name, len(numbers)) for name in row]
        starts.append(len(values))
    return list(numbers), Ragged(np.array(starts, np.int64), np.array(values, np.int64))
