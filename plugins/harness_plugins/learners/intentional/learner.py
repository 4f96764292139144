"""The intentional model as a learner."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from scipy.special import expit, logsumexp

from harness import HarnessError, Learned, Pair, Profile, Situation
from harness_plugins.learners.intentional.evidence import Evidence
from harness_plugins.learners.intentional.hypothesis import Hypothesis, Settings
from harness_plugins.learners.intentional.likelihood import MOST_SUBSETS
from harness_plugins.learners.intentional.search import GAMMAS, KAPPAS, climb, climb_settings

# Fixed on builtin and the simulator. See benchmarks/tuning.py.
BLIND = Settings(alpha=7, gamma=0.05, kappa=0.2)
BLIND_ONE_PARAMETER = replace(BLIND, alpha=10)
# The paper's. Its word list for Rollins has three words that never occur.
ROLLINS = Settings(alpha=7, gamma=0.1, kappa=0.05, vocabulary=419)
XU = Settings(alpha=1, gamma=0.2, kappa=0.01)

# A corpus's probability is a sum over all lexicons, which double with each possible pair.
MOST_PAIRS = 12


@dataclass(frozen=True)
class Intentional:
    """With `fits_itself`, γ and κ are chosen by score, and only α is a parameter."""

    settings: Settings
    fits_itself: bool = False
    profile: Profile = field(default_factory=Profile)

    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        """A pair's score is the probability of its link, given the rest of the lexicon."""
        evidence, random = Evidence(situations), np.random.default_rng(seed)
        found = Hypothesis(evidence, self.settings)
        if self.fits_itself:
            found = climb_settings(found, random)
        gains = climb(found, random)
        scores, pairs = np.zeros(found.links.shape), tuple(evidence.pairs.T)
        scores[pairs] = expit(np.where(found.links[pairs], -gains, gains))
        return evidence.corpus.learned(scores, found.links, found.score)

    def log_score(self, situations: Sequence[Situation], lexicon: Collection[Pair]) -> float:
        """Any lexicon's score. Its objects need not be seen."""
        evidence = Evidence([*situations, *(Situation((), (thing,)) for _, thing in lexicon)])
        words, objects = evidence.corpus.words, evidence.corpus.objects
        links = np.zeros(evidence.corpus.shape, bool)
        for word, thing in lexicon:
            if word not in words:
                raise HarnessError(f"the lexicon's word '{word}' never occurs")
            links[words.index(word), objects.index(thing)] = True
        score = Hypothesis(evidence, self.settings, links).score
        if score == -math.inf:
            raise HarnessError(
                "the lexicon ties so many objects of one situation together by shared words that "
                f"they have over {MOST_SUBSETS} subsets"
            )
        return score

    def log_probability(
        self, situations: Sequence[Situation], objects: Sequence[int], vocabulary_size: int
    ) -> float:
        evidence = Evidence([*situations, Situation((), tuple(objects))])
        shape = evidence.corpus.shape
        if math.prod(shape) > MOST_PAIRS:
            raise HarnessError(f"all lexicons can be summed for at most {MOST_PAIRS} pairs")
        own = replace(self.settings, vocabulary=vocabulary_size)
        grid = [replace(own, gamma=g, kappa=k) for g, k in product(GAMMAS, KAPPAS)]
        lexicons = np.array(list(product((False, True), repeat=math.prod(shape))))
        totals = [
            logsumexp([Hypothesis(evidence, s, links.reshape(shape)).score for links in lexicons])
            for s in (grid if self.fits_itself else [own])
        ]
        return float(max(totals)) - math.log(len(lexicons))


def default_learner(fits_itself: bool) -> Intentional:
    published = {"rollins": Intentional(ROLLINS, fits_itself)}
    if not fits_itself:
        published["xu-2002"] = Intentional(XU)
    profile = Profile(tuned_on=("builtin", "simulator"), stochastic=True, gold_tuned=published)
    return Intentional(BLIND_ONE_PARAMETER if fits_itself else BLIND, fits_itself, profile)
