"""A seeded bootstrap over words, paired across all scores, models and runs.

Words are weighted, not drawn (the Bayesian bootstrap), so no condition is ever left empty.
"""

import zlib
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from harness.scores import Ratio, Score

Draws: TypeAlias = NDArray[np.float64]

DRAWS = 2000
# Four words that all agree don't prove that every word would. So a share also counts a part of an
# unseen word at each extreme, as Jeffreys' interval does.
UNSEEN_WORD = 0.5

_TAIL = DRAWS // 40
_POOL = 1 << 17


def with_interval(score: Score) -> Score:
    """The score with the interval that its ratios give."""
    low, high = interval(score.value, score_draws(score))
    return replace(score, low=low, high=high)


def score_draws(score: Score, salt: str = "") -> Draws:
    """The score under each weighting. Scores with unlike `salt` differ on the unseen word."""
    draws = np.full(DRAWS, float(score.value))
    for place, ratio in enumerate(score.ratios):
        if any(ratio.wholes):
            name = f"{salt} {score.condition} {score.cue} {place}"
            draws += _ratio_draws(ratio, name) - ratio.value
    return draws


def interval(value: float, draws: Draws, distance: bool = False) -> tuple[float, float]:
    """The middle 95% of the draws, stretched to hold the value itself.

    Noise can only add to a `distance` that is truly 0, so its interval reaches as far down as up.
    """
    low, high = np.partition(draws, (_TAIL, ~_TAIL))[[_TAIL, ~_TAIL]].tolist()
    if distance:
        low = max(0.0, min(low, 2 * value - high))
    # Rounded, so that the order of a sum on another machine can't show.
    return min(value, round(low, 9)), max(value, round(high, 9))


def _ratio_draws(ratio: Ratio, name: str) -> Draws:
    wholes = np.array(ratio.wholes)
    weights = np.array([_gamma(word, 1.0) for word in ratio.words])
    part, whole = np.array(ratio.parts) @ weights, wholes @ weights
    if ratio.share:
        size = wholes[wholes > 0].mean()
        hit, miss = (size * _gamma(f"{name} {end}", UNSEEN_WORD) for end in ("hit", "miss"))
        part, whole = part + hit, whole + hit + miss
    draws: Draws = ratio.scale * part / whole
    return draws


def _gamma(name: str, shape: float) -> Draws:
    """The same weights for the same name, wherever it occurs."""
    start = zlib.crc32(name.encode()) % _POOL
    return _pool(shape)[start : start + DRAWS]


@cache
def _pool(shape: float) -> Draws:
    # RandomState's streams, unlike Generator's, are the same in every release of numpy.
    return np.random.RandomState(0).standard_gamma(shape, _POOL + DRAWS)
