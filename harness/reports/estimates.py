"""A table's figure with its uncertainty, and the paired difference between two."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from harness.bootstrap import Draws, interval, score_draws
from harness.scores import Score
from harness.tables import Column


@dataclass(frozen=True)
class Estimate:
    """`draws` has the figure under each weighting of the words, if its scores allow that."""

    value: float
    bounds: tuple[float, float] | None = None
    draws: Draws | None = None
    is_distance: bool = False

    @property
    def excludes_zero(self) -> bool:
        return self.bounds is not None and not self.bounds[0] <= 0 <= self.bounds[1]

    def bounds_text(self, digits: int) -> str:
        return "[{:z.{d}f}, {:z.{d}f}]".format(*self.bounds, d=digits) if self.bounds else ""


def column_value(column: Column, scores: Sequence[Score]) -> float:
    absolute = column.combine == "mean-absolute"
    return fmean(abs(score.value) if absolute else score.value for score in scores)


def combined(column: Column, scores: Sequence[Score], subject: str) -> Estimate:
    """The column's one figure for the row `subject`."""
    value, absolute = column_value(column, scores), column.combine == "mean-absolute"
    draws = bounds = None
    if all(score.ratios for score in scores):
        each = np.array([score_draws(score, subject) for score in scores])
        draws = (abs(each) if absolute else each).mean(axis=0)
        bounds = interval(value, draws, distance=absolute)
    first = scores[0]
    if len(scores) == 1 and not absolute and first.low is not None and first.high is not None:
        bounds = first.low, first.high
    return Estimate(value, bounds, draws, absolute)


def mean_of(seeds: Sequence[Estimate]) -> Estimate:
    if len(seeds) == 1:
        return seeds[0]
    value, each = fmean(seed.value for seed in seeds), [seed.draws for seed in seeds]
    if any(draws is None for draws in each):
        return Estimate(value)
    draws, is_distance = np.array(each).mean(axis=0), seeds[0].is_distance
    return Estimate(value, interval(value, draws, is_distance), draws, is_distance)


def difference(first: Estimate, second: Estimate) -> Estimate:
    gap = first.value - second.value
    if first.draws is None or second.draws is None:
        return Estimate(gap)
    return Estimate(gap, interval(gap, first.draws - second.draws))
