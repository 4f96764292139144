"""Pursuit, of Stevens, Gleitman, Trueswell & Yang (2017)."""

import numpy as np
from numba import njit

from harness import Parameter, People, Profile, Settings
from harness_plugins.learners.incremental.base import TUNED_ON, IncrementalLearner
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints


class Pursuit(IncrementalLearner):
    """Scores are the smoothed p(object | word). `rate` is the paper's γ.

    `smoothing` is its λ / γ. At low rates only that ratio matters, so λ itself can't be fitted.
    """

    parameters = (
        Parameter("rate", 0.02, 1e-6, 1),
        Parameter("smoothing", 0.05, 1e-3, 10, log=True),
    )
    threshold = 0.65
    profile = Profile(tuned_on=TUNED_ON, stochastic=True)

    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        scores = np.zeros((count, *corpus.shape))
        _pursue(*corpus.heard, *corpus.seen, scores, float(settings["rate"]), seed)
        scores += settings["smoothing"] * settings["rate"]
        scores /= scores.sum(axis=2, keepdims=True)
        return People(scores)


@njit(cache=True)
def _pursue(
    word_starts: Ints,
    heard: Ints,
    object_starts: Ints,
    seen: Ints,
    people: Floats,
    rate: float,
    seed: int,
) -> None:
    np.random.seed(seed)
    for person in range(len(people)):
        strengths, known_words = people[person], 0
        for trial in range(len(word_starts) - 1):
            objects = seen[object_starts[trial] : object_starts[trial + 1]]
            for word in heard[word_starts[trial] : word_starts[trial + 1]]:
                # Words are numbered as they first occur.
                if word == known_words:
                    choice = _least_claimed(strengths, known_words, objects)
                    known_words += 1
                else:
                    choice, present = _strongest(strengths, word), False
                    for shown in objects:
                        present |= shown == choice
                    if not present:
                        strengths[word, choice] *= 1 - rate
                        choice = objects[int(np.random.random() * len(objects))]
                strengths[word, choice] += rate * (1 - strengths[word, choice])


@njit(cache=True)
def _strongest(strengths: Floats, word: int) -> int:
    best, ties = 0, 1
    for other in range(1, strengths.shape[1]):
        if strengths[word, other] > strengths[word, best]:
            best, ties = other, 1
        elif strengths[word, other] == strengths[word, best] > 0:
            ties += 1
            if np.random.random() * ties < 1:
                best = other
    return best


@njit(cache=True)
def _least_claimed(strengths: Floats, known_words: int, objects: Ints) -> int:
    """An object's claim is its strongest association with any word. Ties fall at random."""
    best, least, ties = 0, np.inf, 0
    for shown in objects:
        claim = 0.0
        for word in range(known_words):
            claim = max(claim, strengths[word, shown])
        if claim < least:
            least, ties = claim, 0
        if claim == least:
            ties += 1
            if np.random.random() * ties < 1:
                best = shown
    return best
