"""Learners that score each pair by one statistic, and cut at a share of the highest score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from harness import Learned, Profile, Situation
from harness_plugins.learners.indexed import Floats, IndexedCorpus, normalised
from harness_plugins.learners.translation import object_given_word, word_given_object

Measure = Callable[[IndexedCorpus], Floats]


def _mutual_information(corpus: IndexedCorpus) -> Floats:
    frequencies = np.outer(np.bincount(corpus.heard.values), np.bincount(corpus.seen.values))
    return corpus.cooccurrences() / frequencies


MEASURES: dict[str, Measure] = {
    "association-frequency": IndexedCorpus.cooccurrences,
    "object-given-word": lambda corpus: normalised(corpus.cooccurrences(), axis=1),
    "word-given-object": lambda corpus: normalised(corpus.cooccurrences(), axis=0),
    "mutual-information": _mutual_information,
    "ibm1-object-given-word": object_given_word,
    "ibm1-word-given-object": word_given_object,
}


@dataclass(frozen=True)
class Thresholded:
    measure: Measure
    cut: float
    profile = Profile(tuned_on=("builtin", "simulator"))

    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        corpus = IndexedCorpus.of(situations)
        scores = self.measure(corpus)
        return corpus.learned(scores, scores / (scores.max(initial=0) or 1) > self.cut)
