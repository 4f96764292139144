"""The probabilistic aligner of Fazly, Alishahi & Stevenson (2010)."""

import numpy as np
from numba import njit

from harness import Parameter, People, Settings
from harness_plugins.learners.incremental.base import IncrementalLearner
from harness_plugins.learners.indexed import Floats, IndexedCorpus, Ints


class Fazly(IncrementalLearner):
    """Scores are p(object | word). `smoothing` is the paper's λ, and `meanings` its β."""

    parameters = (
        Parameter("smoothing", 0.01, 1e-6, 10, log=True),
        Parameter("meanings", 100, 1, 1e7, log=True),
    )
    threshold = 0.5

    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        word_count, object_count = corpus.shape
        # The last row is a silent word in every utterance, which takes the objects that go unnamed.
        sums = np.full((word_count + 1, object_count), float(settings["smoothing"]))
        totals = np.full(len(sums), float(settings["smoothing"] * settings["meanings"]))
        _align(*corpus.heard, *corpus.seen, sums, totals, np.empty(len(sums)))
        return People((sums / totals[:, None])[None, :-1])


@njit(cache=True)
def _align(
    word_starts: Ints,
    heard: Ints,
    object_starts: Ints,
    seen: Ints,
    sums: Floats,
    totals: Floats,
    earlier_totals: Floats,
) -> None:
    for trial in range(len(word_starts) - 1):
        words = list(heard[word_starts[trial] : word_starts[trial + 1]])
        words.append(len(sums) - 1)
        # All of a situation's alignments follow what was known before it.
        for word in words:
            earlier_totals[word] = totals[word]
        for shown in seen[object_starts[trial] : object_starts[trial + 1]]:
            claims = 0.0
            for word in words:
                claims += sums[word, shown] / earlier_totals[word]
            for word in words:
                alignment = sums[word, shown] / earlier_totals[word] / claims
                sums[word, shown] += alignment
                totals[word] += alignment
