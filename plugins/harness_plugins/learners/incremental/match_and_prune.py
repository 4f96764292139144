"""This project's model of adults: match words to objects one to one, and prune what is absent."""

import numpy as np
from numba import njit

from harness import Parameter, People, Profile, Settings
from harness_plugins.learners.incremental.base import TUNED_ON, IncrementalLearner
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints

# How often words and objects compete in turn on a trial.
ROUNDS = 2


class MatchAndPrune(IncrementalLearner):
    """A pair's pull is (1 + its association) ** `sharpness`, at study and at test.

    Scores are a word's share of the pull on an object, so an object that has a name is a poor
    choice for other words. The share `lapse` of all answers are guesses.
    """

    parameters = (
        Parameter("rate", 3, 0.01, 100, log=True),
        Parameter("pruning", 0.3, 0, 1),
        Parameter("sharpness", 8, 0.3, 20, log=True),
        Parameter("curiosity", 0, 0.1, 20, log=True),
        Parameter("lapse", 0, 0, 1),
    )
    threshold = 0.2
    # Its structure was chosen by its fit to that task's adults.
    profile = Profile(tuned_on=(*TUNED_ON, "cross-situational"))

    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        # The second person is the one who guesses.
        scores = np.zeros((2, *corpus.shape))
        at_study = (float(settings[n]) for n in ("rate", "pruning", "sharpness", "curiosity"))
        _study(*corpus.heard, *corpus.seen, scores[0], *at_study)
        pulls = (1 + scores[0]) ** settings["sharpness"]
        scores[0] = pulls / pulls.sum(axis=0)
        return People(scores, (1 - settings["lapse"], settings["lapse"]))


@njit(cache=True)
def _study(
    word_starts: Ints,
    heard: Ints,
    object_starts: Ints,
    seen: Ints,
    associations: Floats,
    rate: float,
    pruning: float,
    sharpness: float,
    curiosity: float,
) -> None:
    matches = np.empty(associations.shape)
    attention = np.empty(associations.shape[0])
    kept = np.empty(associations.shape[1])
    for trial in range(len(word_starts) - 1):
        words = heard[word_starts[trial] : word_starts[trial + 1]]
        objects = seen[object_starts[trial] : object_starts[trial + 1]]
        for word in words:
            for shown in objects:
                matches[word, shown] = (1 + associations[word, shown]) ** sharpness
        _share_words(matches, words, objects)
        for _ in range(ROUNDS):
            # An object takes at most one word, and need not take any.
            for shown in objects:
                claims = 0.0
                for word in words:
                    claims += matches[word, shown]
                for word in words:
                    matches[word, shown] /= max(claims, 1.0)
            _share_words(matches, words, objects)
        # Attention goes to the words about which least is known.
        demand = 0.0
        for word in words:
            attention[word] = (1 + associations[word].sum()) ** -curiosity
            demand += attention[word]
        for word in words:
            gain = rate * len(words) / len(objects) * attention[word] / demand
            kept.fill(1 - pruning)
            for shown in objects:
                kept[shown] = 1
                associations[word, shown] += gain * matches[word, shown]
            for other in range(len(kept)):
                associations[word, other] *= kept[other]


@njit(cache=True)
def _share_words(matches: Floats, words: Ints, objects: Ints) -> None:
    """Each word's matches come to sum to 1."""
    for word in words:
        total = 0.0
        for shown in objects:
            total += matches[word, shown]
        for shown in objects:
            matches[word, shown] /= total
