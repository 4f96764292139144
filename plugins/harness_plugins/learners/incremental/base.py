"""Makes one update rule serve both `learn` and fitting."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from harness import (
    HarnessError,
    Learned,
    Parameter,
    People,
    Profile,
    Settings,
    Simulation,
    Situation,
)
from harness_plugins.learners.indexed import Floats, IndexedCorpus, without_repeats

# benchmarks/tuning_incremental.py chooses the defaults and thresholds on these corpora.
TUNED_ON = ("builtin", "simulator")


class IncrementalLearner(ABC):
    """A pair enters the lexicon if its `confidence` is above `threshold`."""

    parameters: tuple[Parameter, ...]
    threshold: float
    profile = Profile(tuned_on=TUNED_ON)

    def __init__(self, threshold: float | None = None, **settings: float) -> None:
        self.settings = {parameter.name: parameter.default for parameter in self.parameters}
        if unknown := settings.keys() - self.settings.keys():
            raise HarnessError(f"the learner has no parameter {min(unknown)}")
        self.settings |= settings
        if threshold is not None:
            self.threshold = threshold

    @abstractmethod
    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        """People after the last situation. `learn` reports the first of them."""

    def confidence(self, scores: Floats) -> Floats:
        return scores

    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        corpus = _indexed(situations)
        scores = self.train(corpus, self.settings, 1, seed % 2**32).scores[0]
        # Smoothing scores every word with every object, which are far too many pairs to list.
        met = corpus.cooccurrences() > 0
        return corpus.learned(scores * met, met & (self.confidence(scores) > self.threshold))

    def simulation(self, situations: Sequence[Situation]) -> Simulation:
        corpus = _indexed(situations)
        return Simulation(corpus.words, corpus.objects, partial(self.train, corpus))


def _indexed(situations: Sequence[Situation]) -> IndexedCorpus:
    """These models take a situation as two sets, and learn nothing if either is empty."""
    return IndexedCorpus.of([without_repeats(s) for s in situations if s.words and s.objects])
