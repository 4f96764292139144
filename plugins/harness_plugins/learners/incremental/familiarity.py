"""The familiarity and uncertainty model of Kachergis, Yu & Shiffrin (2012)."""

import math

import numpy as np
from numba import njit

from harness import Parameter, People, Profile, Settings
from harness_plugins.learners.incremental.base import TUNED_ON, IncrementalLearner
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints, normalised

START = 0.01
# Decay is applied by making later additions larger. At this size, everything is scaled back down,
# though never to 0, from which an association could not grow.
_RESCALE_AT = 1e50
_FLOOR = 1e-200


def _parameters(uncertainty: float, decay: float) -> tuple[Parameter, ...]:
    return (
        Parameter("attention", 1, 0.01, 3, log=True),
        Parameter("uncertainty", uncertainty, 0, 40),
        Parameter("decay", decay, 0, 0.1),
    )


class FamiliarityUncertainty(IncrementalLearner):
    """Scores are associations. The parameters are the paper's χ, λ (for nats) and 1 − α."""

    parameters = _parameters(uncertainty=0, decay=0.003)
    threshold = 0.2

    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        sampling = self.profile.stochastic
        associations = np.zeros((count if sampling else 1, *corpus.shape))
        weights = np.empty([rows.lengths.max(initial=0) for rows in (corpus.heard, corpus.seen)])
        _train(
            *corpus.heard,
            *corpus.seen,
            associations,
            weights,
            float(settings["attention"]),
            float(settings["uncertainty"]),
            1.0 - settings["decay"],
            sampling,
            seed,
        )
        return People(associations)

    def confidence(self, scores: Floats) -> Floats:
        """The geometric mean of a pair's share of its word's associations and of its object's."""
        shares: Floats = np.sqrt(normalised(scores, 0) * normalised(scores, 1))
        return shares


class Sampling(FamiliarityUncertainty):
    """Each word draws one object, and only the drawn pairs share the attention."""

    parameters = _parameters(uncertainty=1, decay=0)
    profile = Profile(tuned_on=TUNED_ON, stochastic=True)


@njit(cache=True)
def _train(
    word_starts: Ints,
    heard: Ints,
    object_starts: Ints,
    seen: Ints,
    people: Floats,
    weights: Floats,
    attention: float,
    uncertainty: float,
    retention: float,
    sampling: bool,
    seed: int,
) -> None:
    np.random.seed(seed)
    _, word_count, object_count = people.shape
    # Σa and Σa·ln(a), for each word and then each object, give an entropy without a pass over it.
    sums = np.empty((word_count + object_count, 2))
    terms = np.empty((word_count, object_count))
    pulls = np.empty(word_count + object_count)
    for person in range(len(people)):
        strengths = people[person]
        sums.fill(0)
        terms.fill(0)
        unit, known_words, known_objects = 1.0, 0, 0
        for trial in range(len(word_starts) - 1):
            words = heard[word_starts[trial] : word_starts[trial + 1]]
            objects = seen[object_starts[trial] : object_starts[trial + 1]]
            start = START * unit
            start_log = math.log(start)
            # Words and objects are numbered as they first occur.
            for word in words:
                if word == known_words:
                    known_words += 1
                    for other in range(known_objects):
                        _set(strengths, terms, sums, word, other, start, start_log)
            for shown in objects:
                if shown == known_objects:
                    known_objects += 1
                    for other in range(known_words):
                        _set(strengths, terms, sums, other, shown, start, start_log)

            _pull(sums, words, 0, uncertainty, pulls)
            _pull(sums, objects, word_count, uncertainty, pulls)
            total = 0.0
            for i, word in enumerate(words):
                row = 0.0
                for j, shown in enumerate(objects):
                    weights[i, j] = strengths[word, shown] * pulls[word_count + shown]
                    row += weights[i, j]
                left = row * np.random.random() if sampling else 0.0
                for j in range(len(objects)):
                    skipped = sampling and not 0 <= left < weights[i, j]
                    left -= weights[i, j]
                    weights[i, j] *= 0.0 if skipped else pulls[word]
                    total += weights[i, j]

            unit /= retention
            for i, word in enumerate(words):
                for j, shown in enumerate(objects):
                    if weights[i, j] > 0:
                        grown = strengths[word, shown] + unit * attention * (weights[i, j] / total)
                        _set(strengths, terms, sums, word, shown, grown, math.log(grown))

            if unit > _RESCALE_AT or trial == len(word_starts) - 2:
                sums.fill(0)
                terms.fill(0)
                for word in range(known_words):
                    for shown in range(known_objects):
                        scaled = max(strengths[word, shown] / unit, _FLOOR)
                        strengths[word, shown] = 0
                        scaled_log = math.log(scaled) if unit > _RESCALE_AT else 0.0
                        _set(strengths, terms, sums, word, shown, scaled, scaled_log)
                unit = 1.0


@njit(cache=True)
def _set(
    strengths: Floats, terms: Floats, sums: Floats, word: int, shown: int, value: float, log: float
) -> None:
    for place in (word, len(strengths) + shown):
        sums[place, 0] += value - strengths[word, shown]
        sums[place, 1] += value * log - terms[word, shown]
    strengths[word, shown], terms[word, shown] = value, value * log


@njit(cache=True)
def _pull(sums: Floats, present: Ints, offset: int, uncertainty: float, pulls: Floats) -> None:
    """exp(λ · entropy), over that of the most uncertain one present so that it can't overflow."""
    highest = -math.inf
    for member in present:
        place = offset + member
        pulls[place] = math.log(sums[place, 0]) - sums[place, 1] / sums[place, 0]
        highest = max(highest, pulls[place])
    for member in present:
        pulls[offset + member] = math.exp(uncertainty * (pulls[offset + member] - highest))
