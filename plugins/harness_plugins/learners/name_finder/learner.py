"""Weighs the clues twice, and keeps the pairs that give the best expected F."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from harness import PRETRAINED_VECTORS, SOCIAL_CUES, Encoder, Learned, Profile, Situation
from harness_plugins.learners.indexed import Flags, Floats, Ints
from harness_plugins.learners.name_finder.candidates import total
from harness_plugins.learners.name_finder.clues import Clues, Evidence
from harness_plugins.learners.name_finder.weights import FITTED, Weights


@dataclass(frozen=True)
class NameFinder:
    uses_cues: bool = False
    encoder: Encoder | None = None
    weights: Weights = FITTED

    @property
    def profile(self) -> Profile:
        used = (self.uses_cues, self.encoder is not None)
        return Profile(
            tuned_on=("builtin", "simulator", "fernald-morikawa"),
            uses=tuple(compress((SOCIAL_CUES, PRETRAINED_VECTORS), used)),
        )

    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        if not any(situation.words and situation.objects for situation in situations):
            return Learned({}, [])
        evidence = Evidence(
            situations if self.uses_cues else [replace(s, cues=()) for s in situations]
        )
        words, pairs = evidence.candidates.word, evidence.candidates.pairs
        first = beliefs(evidence.first_clues, self.weights.first, words)
        weights = self.weights.second if self.encoder is None else self.weights.second_with_vectors
        second = beliefs(evidence.second_clues(first, self.encoder), weights, words)
        scores = dict(zip(pairs, second.tolist(), strict=True))
        return Learned(scores, list(compress(pairs, best_expected_f(second))))


def beliefs(clues: Clues, weights: Mapping[str, float], words: Ints) -> Floats:
    """Each pair's probability. A word names one of the objects that it has met, or none."""
    odds = np.exp(np.sum([weight * clues[name] for name, weight in weights.items()], axis=0))
    return np.asarray(odds / (1 + total(words, odds))[words])


def best_expected_f(probabilities: Floats) -> Flags:
    """A pair raises 2 E[hits] / (kept + E[true pairs]) if its probability is above half of it."""
    hits = np.cumsum(np.sort(probabilities)[::-1])
    half_f = hits / (np.arange(1, len(hits) + 1) + hits[-1])
    return np.asarray(probabilities > half_f.max())
