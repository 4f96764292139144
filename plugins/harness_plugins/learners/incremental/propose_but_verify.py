"""Propose-but-verify, of Trueswell, Medina, Hafri & Gleitman (2013)."""

import numpy as np
from numba import njit

from harness import Parameter, People, Profile, Settings
from harness_plugins.learners.incremental.base import TUNED_ON, IncrementalLearner
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints


class ProposeButVerify(IncrementalLearner):
    """A word's one guess scores 1, and 1 more for each time in a row that it was confirmed.

    A new guess is recalled with probability `recall`. Confirmation closes the share `boost` of the
    gap from there to certainty.
    """

    parameters = (Parameter("recall", 1, 0, 1), Parameter("boost", 0.5, 0, 1))
    threshold = 2
    profile = Profile(tuned_on=TUNED_ON, stochastic=True)

    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        scores = np.zeros((count, *corpus.shape))
        recall = float(settings["recall"])
        confirmed_recall = recall + settings["boost"] * (1 - recall)
        _verify(*corpus.heard, *corpus.seen, scores, recall, confirmed_recall, seed)
        return People(scores)


@njit(cache=True)
def _verify(
    word_starts: Ints,
    heard: Ints,
    object_starts: Ints,
    seen: Ints,
    people: Floats,
    recall: float,
    confirmed_recall: float,
    seed: int,
) -> None:
    np.random.seed(seed)
    guesses = np.empty(people.shape[1], np.int64)
    for person in range(len(people)):
        scores = people[person]
        guesses.fill(0)
        for trial in range(len(word_starts) - 1):
            objects = seen[object_starts[trial] : object_starts[trial + 1]]
            for word in heard[word_starts[trial] : word_starts[trial + 1]]:
                guess, present = guesses[word], False
                for shown in objects:
                    present |= shown == guess
                streak = scores[word, guess]
                chance = recall if streak == 1 else confirmed_recall
                if not (present and streak > 0 and np.random.random() < chance):
                    scores[word, guess] = 0
                    guesses[word] = objects[int(np.random.random() * len(objects))]
                scores[word, guesses[word]] += 1
