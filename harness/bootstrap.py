"""A seeded bootstrap over words, paired across all scores, models and runs.

Words are weighted, not drawn (the Bayesian bootstrap), so no condition is ever left empty.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from harness.scores import Ratio, Score

Draws: TypeAlias = NDArray[np.float64]

DRAWS = 2000
# Four words that all agree don't prove that every word would. So a share also counts this much of
# an unseen word at each extreme, as Jeffreys' interval does.
UNSEEN_WORD = 0.5


def with_interval(score: Score) -> Score:
    """The score with the interval that its ratios give."""
    low, high = interval(score.value, score_draws(score))
    return replace(score, low=low, high=high)


def score_draws(score: Score, salt: str = "") -> Draws:
    """The score under each weighting. Models with unlike `salt` differ on the unseen words."""
    return score.value + sum(
        (
            _ratio_draws(ratio, f"{salt} {score.condition} {place}") - ratio.value
            for place, ratio in enumerate(score.ratios)
        ),
        np.zeros(DRAWS),
    )


def interval(value: float, draws: Draws) -> tuple[float, float]:
    """The middle 95% of the draws, stretched to hold the value itself."""
    ordered = np.sort(draws)
    tail = DRAWS // 40
    return min(value, round(ordered[tail], 9).item()), max(value, round(ordered[~tail], 9).item())


def _ratio_draws(ratio: Ratio, salt: str) -> Draws:
    wholes = np.array(ratio.wholes)
    if not wholes.any():
        return np.zeros(DRAWS)
    weights = _weights(ratio.words)
    part, whole = np.array(ratio.parts) @ weights, wholes @ weights
    if ratio.share:
        size = wholes[wholes > 0].mean()
        hit, miss = (size * _gamma(f"{salt} {end}", UNSEEN_WORD) for end in ("hit", "miss"))
        part, whole = part + hit, whole + hit + miss
    draws: Draws = ratio.scale * part / whole
    return draws


def _weights(words: Sequence[str]) -> Draws:
    return np.array([_gamma(word, 1.0) for word in words])


@lru_cache(4096)
def _gamma(name: str, shape: float) -> Draws:
    # RandomState's streams, unlike Generator's, are the same in every release of numpy.
    return np.random.RandomState(zlib.crc32(name.encode())).standard_gamma(shape, DRAWS)
